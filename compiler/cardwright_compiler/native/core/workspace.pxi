# A match's working battles, and the snapshots that go in and out of them.
# A snapshot is the state's bytes, which begin with its header and end with its rows, and then its frames.

cdef enum:
    BATTLES_KEPT = 8
    WORK_OF_A_RUN = 64
    WORK_BETWEEN_CLOCKS = 1024

cdef double SECONDS_BETWEEN_CHECKS = 0.05


ctypedef struct Measure:
    int32_t zero, least, span  # the first is the place in a tally of the value 0


cdef void *own_lines(size_t size) except NULL:
    """Memory that shares no cache line with another thread's."""
    cdef void *block = NULL
    if posix_memalign(&block, CACHE_LINE, (size // CACHE_LINE + 1) * CACHE_LINE):
        raise MemoryError
    return block


@cython.final
cdef class BattleBuffer:
    cdef Control *control
    cdef uint64_t stamp  # of the snapshot that it is known to hold, or 0

    def __dealloc__(self):
        if self.control != NULL:
            free(self.control.options)
            free(self.control.frames.words)
            free(self.control.log.words)
            free(self.control)


cdef inline size_t start_of_memory(const Rules *rules) noexcept nogil:
    return sizeof(Control) - sizeof(Header) + rules.state_size


cdef inline size_t end_of_rows(const Rules *rules) noexcept nogil:
    return start_of_memory(rules) + rules.most_memory + rules.most_rows * rules.row_size


cdef BattleBuffer new_battle(const Rules *rules, const Control *model):
    """The room for memory and rows is most of a battle, and is left untouched until it is used."""
    cdef size_t rest = end_of_rows(rules)
    cdef BattleBuffer battle = BattleBuffer.__new__(BattleBuffer)
    cdef Control *control = <Control *>own_lines(rules.battle_size)
    if model == NULL:
        memset(control, 0, start_of_memory(rules))
        memset(<char *>control + rest, 0, rules.battle_size - rest)
        control.state_size, control.row_size = rules.state_size, rules.row_size
    else:
        memcpy(control, model, sizeof(Control) - sizeof(Header) + size_with_rows(model, &model.header))
        memcpy(<char *>control + rest, <const char *>model + rest, rules.battle_size - rest)
    control.options = NULL
    control.frames = control.log = Buffer(NULL, 0, 0)
    control.answer = NO_ANSWER
    battle.control = control
    control.options = <Option *>own_lines(rules.most_options * sizeof(Option))
    if not reserve(&control.frames, 1):
        raise MemoryError
    return battle


@cython.final
cdef class Workspace:
    """One match. Whoever takes a battle has it alone, so no thread or finalizer can meddle with it."""

    cdef const Rules *rules
    cdef BattleBuffer model
    cdef BattleBuffer nearest
    cdef list others
    cdef Menus menus
    cdef readonly object core_tables
    cdef int players, teams, tally_size
    cdef uint64_t stamps
    cdef int scores, objective  # how many seats have a score; the measure to maximize, or -1
    cdef Measure[MOST_TALLIED] measures

    def __cinit__(self, size_t rules, core_tables, bytes tables, bytes start):
        """With no tables and no start, the module has them compiled in."""
        self.rules, self.core_tables, self.others = <const Rules *>rules, core_tables, []
        self.menus = Menus()
        self.players, self.teams, self.tally_size = core_tables.players, core_tables.teams, core_tables.tally_size
        self.scores, self.objective = core_tables.scores, core_tables.objective
        for position, (zero, low, high) in enumerate(core_tables.measures):
            self.measures[position] = Measure(zero, low, max(1, high - low))
        self.model = new_battle(self.rules, NULL)
        cdef Control *control = self.model.control
        if tables is not None:
            if <size_t>len(tables) > self.rules.tables_size or not (
                self.rules.state_size <= <size_t>len(start) <= self.rules.state_size + self.rules.most_memory
            ):
                raise ValueError("The layout is not this module's.")
            control.state_size = len(start)
            memcpy(<char *>control + self.rules.tables_offset, <char *>tables, len(tables))
            memcpy(&control.header, <char *>start, len(start))
            control.header.winner, control.header.player = -1, NOBODY
        else:
            memset(<char *>control + start_of_memory(self.rules), 0, end_of_rows(self.rules) - start_of_memory(self.rules))
        if self.rules.prepare != NULL:
            self.rules.prepare(control)

    cdef inline BattleBuffer take(self):
        cdef BattleBuffer battle = self.nearest
        if battle is not None:
            self.nearest = None
            return battle
        return self.others.pop() if self.others else new_battle(self.rules, self.model.control)

    cdef inline int give_back(self, BattleBuffer battle, uint64_t stamp) except -1:
        battle.stamp = stamp
        cdef Control *control = battle.control
        memset(control.policies, 0, sizeof(control.policies))
        control.wants_scores = control.logging = 0
        control.answer = NO_ANSWER
        if self.nearest is None:
            self.nearest = battle
        elif len(self.others) < BATTLES_KEPT:
            self.others.append(battle)
        return 0

    cdef int32_t measured(self, Control *ended, int measure) noexcept nogil:
        cdef int32_t[MOST_TALLIED] places
        return places[1 + measure] - self.measures[measure].zero if self.rules.tallied(ended, places) > 1 else 0

    cdef double share(self, Control *ended, int measure) noexcept nogil:
        return <double>(self.measured(ended, measure) - self.measures[measure].least) / self.measures[measure].span

    cdef double value(self, Control *ended, int seat) noexcept nogil:
        """What an ended battle is worth to a seat, from -1 to 1."""
        if ended.header.status == ABORTED:
            return 0
        if self.objective >= 0:
            return self.share(ended, self.objective)
        return 2 * self.share(ended, seat) - 1 if self.scores else self.returns(ended, seat)

    cdef double lead(self, Control *ended) noexcept nogil:
        """What the policy best makes large for the first side, and small for the second."""
        if self.scores and self.objective < 0 and self.teams > 1:
            return (self.value(ended, 0) - self.value(ended, 1)) / 2
        return self.value(ended, 0)

    cdef double returns(self, Control *ended, int seat) noexcept nogil:
        if self.scores:
            return self.measured(ended, seat)
        if ended.header.status != WON:
            return 0
        return 1 if ended.header.winner == seat % self.teams else -1

    cdef int count(self, Control *ended, uint64_t times, uint64_t *tally) noexcept nogil:
        cdef int32_t[MOST_TALLIED] places
        cdef int index
        for index in range(self.rules.tallied(ended, places)):
            tally[places[index]] += times
        return 0


cdef inline size_t size_of_snapshot(const Control *control, const Header *header) noexcept nogil:
    return size_with_rows(control, header) + 8 * <size_t>header.frame_words


cdef inline size_t snapshot_size(const Control *control) noexcept nogil:
    return size_of_snapshot(control, &control.header)


cdef inline int load(Control *control, const char *snapshot) except -1 nogil:
    cdef size_t words = (<const Header *>snapshot).frame_words
    cdef size_t size = size_with_rows(control, <const Header *>snapshot)
    if RARELY(words > control.frames.room):
        control.frames.used = 0
        if not reserve(&control.frames, words):
            out_of_memory()
    memcpy(&control.header, snapshot, size)
    memcpy(control.frames.words, snapshot + size, 8 * words)
    control.frames.used = words
    return 0


cdef inline void save(const Control *control, char *snapshot) noexcept nogil:
    cdef size_t size = size_with_rows(control, &control.header)
    memcpy(snapshot, &control.header, size)
    memcpy(snapshot + size, control.frames.words, 8 * <size_t>control.header.frame_words)


cdef inline char *keep(const Control *control, Store store) except NULL nogil:
    store.used = 0
    save(control, <char *>store.add(snapshot_size(control)))
    return store.data


cdef inline bint is_at(const Control *control, const char *snapshot) noexcept nogil:
    """Whether the battle is in that position, whatever its streams and step count."""
    cdef const char *position = <const char *>&control.header + POSITION_OFFSET
    cdef size_t size = size_with_rows(control, <const Header *>snapshot)
    return (
        memcmp(position, snapshot + POSITION_OFFSET, size - POSITION_OFFSET) == 0
        and memcmp(control.frames.words, snapshot + size, 8 * control.header.frame_words) == 0
    )


cdef inline void resume(const Rules *rules, Control *control, int32_t answer) noexcept nogil:
    control.answer = answer
    control.frames.used = control.header.frame_words
    rules.run(control)


cdef int list_again(const Rules *rules, Control *control, const char *snapshot) except -1 nogil:
    """Loads a waiting snapshot with its options. False if it does not wait just where it says."""
    load(control, snapshot)
    memset(control.policies, 0, sizeof(control.policies))
    control.header.manual, control.header.steps = 1, 0
    resume(rules, control, NO_ANSWER)
    control.header.manual = (<const Header *>snapshot).manual
    control.header.steps = (<const Header *>snapshot).steps
    return is_at(control, snapshot)


@cython.final
cdef class Watch:
    """Lets Ctrl-C, or a simulation that has been given up, end a long job."""

    cdef object check
    cdef size_t work
    cdef double checked

    def __cinit__(self, Workspace workspace):
        self.check = workspace.core_tables.check_wanted
        self.checked = seconds()

    cdef inline int spend(self, size_t work) except -1 nogil:
        self.work += work
        if RARELY(self.work >= WORK_BETWEEN_CLOCKS):
            self.work = 0
            if seconds() - self.checked > SECONDS_BETWEEN_CHECKS:
                self.look()
        return 0

    cdef int look(self) except -1 with gil:
        PyErr_CheckSignals()
        self.check()
        self.checked = seconds()
        return 0


cdef double seconds() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_MONOTONIC, &now)
    return now.tv_sec + now.tv_nsec * 1e-9
