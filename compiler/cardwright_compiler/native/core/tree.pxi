# What a search has learnt about the choices after its first, and one playout through them.

cdef enum:
    LARGEST_TREE = 1 << 21
    DEEPEST_TREE = 128
    # A choice is left to the rules' own policy until it has come up this often.
    VISITS_BEFORE_BRANCHING = 8

cdef double EXPLORATION = 1.0
cdef double SHARE_OF_PREFERRED = 0.5

ctypedef struct Record:
    uint64_t key
    double visits, total

ctypedef struct Passage:
    Record *choice
    Record *option
    int seat


cdef inline int32_t top_score(const Control *control, int *ties) noexcept nogil:
    cdef int32_t top = control.options[0].weight
    cdef int index
    ties[0] = 0
    for index in range(control.option_count):
        if control.options[index].weight > top:
            top, ties[0] = control.options[index].weight, 0
        ties[0] += control.options[index].weight == top
    return top


@cython.final
cdef class Tree:
    """A choice is known by its position or, where cards are hidden, by its options and the way to it."""

    cdef Workspace workspace
    cdef Store store
    cdef Record *records
    cdef size_t mask, vacancies
    cdef bint sees_all
    cdef PyObject *guide  # a Thinker, or NULL for the rules' own policy

    def __cinit__(self, Workspace workspace):
        self.workspace, self.store = workspace, Store()

    cdef int clear(self, size_t playouts, bint sees_all) except -1 nogil:
        cdef size_t size = 16
        while size < 4 * playouts and size < LARGEST_TREE:
            size *= 2
        self.records = <Record *>self.store.zeroed(size * sizeof(Record))
        self.mask, self.vacancies, self.sees_all = size - 1, size * 3 // 4, sees_all
        return 0

    cdef inline Record *find(self, uint64_t key) noexcept nogil:
        """The record with that key, or the empty one where it would go."""
        cdef size_t at = key >> 32 & self.mask
        while self.records[at].key and self.records[at].key != key | 1:
            at = at + 1 & self.mask
        return &self.records[at]

    cdef inline Record *enter(self, uint64_t key) noexcept nogil:
        cdef Record *record = self.find(key)
        self.vacancies -= not record.key
        record.key = key | 1
        return record

    cdef inline uint64_t identify(self, const Control *control, uint64_t path) noexcept nogil:
        cdef const char *position = <const char *>&control.header + POSITION_OFFSET
        cdef int index
        if self.sees_all:
            path = hash_quickly(<const char *>control.frames.words, 8 * control.header.frame_words)
            return mix(path) + hash_quickly(position, size_with_rows(control, &control.header) - POSITION_OFFSET)
        path = mix(path + control.header.site * MOST_PLAYERS + control.header.player)
        for index in range(control.option_count):
            path = path * GOLDEN_RATIO + control.options[index].action
        return mix(path)

    cdef int32_t select(self, const Control *control, const Record *choice, uint64_t key) noexcept nogil:
        """The option with the best mean, plus a bonus for being little tried and for being preferred."""
        cdef int index, ties
        cdef int32_t top = top_score(control, &ties), chosen = 0
        cdef double reach = EXPLORATION * sqrt(choice.visits), usual = choice.total / choice.visits
        cdef double share, promise, most = -1e300
        cdef const Record *option
        for index in range(control.option_count):
            option = self.find(mix(key + 1 + control.options[index].action))
            share = (1 - SHARE_OF_PREFERRED) / control.option_count
            if control.options[index].weight == top:
                share += SHARE_OF_PREFERRED / ties
            promise = (option.total + usual + share * reach) / (option.visits + 1)
            if promise > most:
                most, chosen = promise, control.options[index].action
        return chosen

    cdef inline int score(self, Control *control) except -1 nogil:
        return 0 if self.guide == NULL else (<Thinker>self.guide).advise(control)

    cdef double play(self, Control *control, int32_t action, uint64_t path) except? -2 nogil:
        """Takes an action and plays to the end. Gives what that was worth to the one who took it."""
        cdef Passage[DEEPEST_TREE] passages
        cdef Passage *passage
        cdef int index, depth = 0, seat = control.header.player
        cdef double value
        memset(control.policies, 0, sizeof(control.policies))
        resume(self.workspace.rules, control, action)
        while control.header.status == PLAYING and depth < DEEPEST_TREE and self.vacancies >= 2:
            if control.option_count == 1:
                resume(self.workspace.rules, control, control.options[0].action)
                continue
            path = self.identify(control, path)
            passage = &passages[depth]
            passage[0] = Passage(self.enter(path), NULL, control.header.player)
            depth += 1
            if passage.choice.visits < VISITS_BEFORE_BRANCHING:
                break
            self.score(control)
            action = self.select(control, passage.choice, path)
            path = mix(path + 1 + action)
            passage.option = self.enter(path)
            resume(self.workspace.rules, control, action)
        while control.header.status == PLAYING and self.guide != NULL:
            resume(self.workspace.rules, control, control.options[(<Thinker>self.guide).pick(control)].action)
        if control.header.status == PLAYING:
            for index in range(MOST_PLAYERS):
                control.policies[index] = STANDARD
            resume(self.workspace.rules, control, NO_ANSWER)
        for index in range(depth):
            passage = &passages[index]
            value = self.workspace.value(control, passage.seat)
            passage.choice.visits += 1
            passage.choice.total += value
            if passage.option != NULL:
                passage.option.visits += 1
                passage.option.total += value
        return self.workspace.value(control, seat)
