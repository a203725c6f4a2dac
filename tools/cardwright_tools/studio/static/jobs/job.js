/** Follows work that the server does in the background. */

import { asFault, post } from "../shell/api.js";
import { h } from "../shell/dom.js";

/**
 * @typedef {object} Job
 * @property {number} job
 * @property {number} version
 * @property {"running" | "done" | "failed" | "cancelled"} status
 * @property {string} [stage]
 * @property {number} [done]
 * @property {number} [total]
 * @property {any} [result] The best so far.
 * @property {import("../shell/api.js").Fault["details"]} [fault]
 * @property {boolean} [is_stale] The set has changed since it began.
 */

/**
 * Shows each state of a job until its last, or until the signal.
 * @param {Job} job
 * @param {AbortSignal} until
 * @param {(job: Job) => void} show
 */
export async function follow(job, until, show) {
  let shown = -1;
  while (!until.aborted) {
    if (job.version !== shown) show(job);
    shown = job.version;
    if (job.status !== "running") return;
    job = await post("job/news", { job: job.job, version: shown }).catch((error) => ({
      ...job,
      version: shown + 1,
      status: "failed",
      fault: asFault(error).details,
    }));
  }
}

/** @param {Job} job */
export function cancel({ job }) {
  return post("job/cancel", { job }).catch(asFault);
}

/** A stage and a bar, which are updated in place so that a button beside them keeps the focus. */
export class Progress {
  #stage = h("span", { class: "faint" });
  #bar = h("progress", { "aria-label": "Progress" });
  element = h("div", { class: "progress grow" }, this.#stage, this.#bar);

  /** @param {Partial<Job>} job */
  show({ stage, done, total }) {
    this.#stage.textContent = `${stage ?? "Starting"}…`;
    if (total) this.#bar.value = (done ?? 0) / total;
    else this.#bar.removeAttribute("value");
  }
}
