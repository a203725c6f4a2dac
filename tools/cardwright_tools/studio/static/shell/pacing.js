/**
 * Gives a function that runs `work`, one run at a time. Calls during a run make one more.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}

/**
 * Gives a function that runs `work` once its calls have stopped for a while.
 * @param {number} milliseconds
 * @param {() => unknown} work
 * @param {AbortSignal} until
 */
export function afterQuiet(milliseconds, work, until) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => until.aborted || work(), milliseconds);
  };
}
