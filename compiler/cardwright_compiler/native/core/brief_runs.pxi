# Runs that are over before a thread could be started for them. Nothing interrupts one, so it gives up at
# the first sign of being long, and the caller plays it all in the usual way.

cdef enum:
    TURNS_OF_A_BRIEF_BATTLE = 1 << 20

cdef double SECONDS_BEFORE_A_FORECAST = 1e-4


ctypedef struct BriefRun:
    int32_t policies[MOST_PLAYERS]
    int32_t players, tally_size
    uint64_t *tally


cdef int begin_brief_run(BriefRun *run, codes, int tally_size, Store store) except -1:
    memset(run, 0, sizeof(BriefRun))
    for code in codes[:MOST_PLAYERS]:
        if code != RANDOM and code != STANDARD:
            raise ValueError("A brief run plays by RANDOM and STANDARD alone.")
        run.policies[run.players] = code
        run.players += 1
    run.tally_size, run.tally = tally_size, <uint64_t *>store.zeroed(sizeof(uint64_t) * tally_size)
    return 0


cdef list tally_of(const BriefRun *run):
    return [run.tally[place] for place in range(run.tally_size)]


cdef double play_briefly(
    const Rules *rules, Control *control, BriefRun *run, uint64_t seed, uint64_t first, uint64_t count, double patience
) except? -1 nogil:
    """The seconds that those battles took. It is -1 if one aborts, or if they would take over `patience`."""
    cdef double started = seconds(), taken = 0
    cdef uint64_t done = 0, chunk
    cdef char *start = <char *>malloc(snapshot_size(control))
    if start == NULL:
        out_of_memory()
    save(control, start)
    memcpy(control.policies, run.policies, sizeof(run.policies))
    control.turns_withheld = MOST_TURNS - TURNS_OF_A_BRIEF_BATTLE
    while done < count and not run.tally[TALLY_ABORTED]:
        if taken > SECONDS_BEFORE_A_FORECAST and taken * count > patience * done:
            break
        if done:
            load(control, start)
        chunk = min(count - done, 1 + 2 * done)
        rules.playouts(control, seed, first + done, chunk, run.players, run.tally)
        done += chunk
        taken = seconds() - started
    control.turns_withheld = 0
    free(start)
    return -1 if done < count or run.tally[TALLY_ABORTED] else taken
