# The policy trained: it adds up each option's terms, and takes the best after a little noise.

cdef enum:
    MEMO_BITS = 14
    TO_SCORE = WHOLE_TRAIT * WHOLE_TRAIT * WEIGHT_UNIT // SCORE_UNIT
    THINKERS_KEPT = 4

cdef extern from * nogil:
    """
    typedef int32_t LaneSums __attribute__((vector_size(32), aligned(4), may_alias));
    typedef int16_t LaneWeights __attribute__((vector_size(16), aligned(2), may_alias));
    #define widened(weights) __builtin_convertvector(*(const LaneWeights *)(weights), LaneSums)
    #define add_to_lanes(sums, weights, times) (*(LaneSums *)(sums) += widened(weights) * (times))
    #define add_and_copy(sums, weights, copy) (*(LaneSums *)(copy) = (sums) += widened(weights))
    #define no_sums() ((LaneSums){0})
    INLINE size_t with_no_branch(size_t flag) { __asm__("" : "+r"(flag)); return flag; }
    """
    ctypedef struct LaneSums:
        pass
    LaneSums no_sums()
    size_t with_no_branch(size_t flag)
    void add_and_copy(LaneSums sums, const int16_t *weights, int32_t *copy)
    void add_to_lanes(int32_t *sums, const int16_t *weights, int32_t times)

# What a term comes to in each lane.
ctypedef struct Memo:
    uint64_t term
    int16_t scores[LANES]

ctypedef struct Weighed:
    int32_t score, lane
    size_t end  # of its terms


cdef inline size_t weight_of(uint64_t term, Feature one, Feature other) noexcept nogil:
    """The factors add up to 256, so of the salts' top bytes only the difference counts."""
    return <uint32_t>(<uint32_t>(term >> 32) + one.salt + 255 * other.salt) >> 32 - WEIGHT_BITS


@cython.final
cdef class Bot:
    """For one match. Any number of threads may share it."""

    cdef list senses, thinkers
    cdef Glances glances
    cdef Cast cast
    cdef bytes weights, noise

    def __cinit__(self, list senses not None, Glances glances not None, Cast cast not None, bytes weights not None, bytes noise not None):
        if len(weights) != 2 * ((1 << WEIGHT_BITS) + LANES) or len(noise) != 4 << NOISE_BITS:
            raise ValueError("The weights or the noise have the wrong size.")
        self.senses, self.glances, self.cast, self.weights, self.noise = senses, glances, cast, weights, noise
        self.thinkers = []

    cdef Thinker take(self, Workspace workspace):
        return self.thinkers.pop() if self.thinkers else Thinker(self, workspace.rules.most_options)

    cdef int give_back(self, Thinker thinker) except -1:
        """What it has worked out serves the next run."""
        if len(self.thinkers) < THINKERS_KEPT:
            self.thinkers.append(thinker)
        return 0


@cython.final
cdef class Thinker:
    """One thread's use of a bot."""

    cdef tuple kept
    cdef PyObject *sights[MOST_PLAYERS]
    cdef Cast cast
    cdef const int16_t *weights
    cdef const int32_t *noise
    cdef Store memo_store, terms, totals
    cdef Memo *memos
    cdef Weighed *weighed
    cdef size_t context_end  # The terms of the options come first.

    def __cinit__(self, Bot bot, int most_options):
        sights = [Sight(senses, bot.glances, bot.cast) for senses in bot.senses]
        self.kept, self.cast = (sights, bot.weights, bot.noise), bot.cast
        for seat, sight in enumerate(sights):
            self.sights[seat] = <PyObject *>sight
        self.weights, self.noise = <int16_t *><char *>bot.weights, <int32_t *><char *>bot.noise
        self.memo_store, self.terms, self.totals = Store(), Store(), Store()
        self.memos = <Memo *>self.memo_store.zeroed((sizeof(Memo) << MEMO_BITS) + most_options * sizeof(Weighed))
        self.weighed = <Weighed *>(self.memos + (1 << MEMO_BITS))

    cdef inline uint64_t *room(self, size_t used, size_t more) except NULL nogil:
        """Where to write after that many terms."""
        if RARELY(8 * (used + more) > self.terms.room):
            self.terms.grow(8 * (used + more))
            self.totals.grow((self.terms.room // 8 + 1) * LANES * sizeof(int32_t))
        return <uint64_t *>self.terms.data + used

    cdef inline const Memo *recall(self, Memo *memos, uint64_t term) noexcept nogil:
        """A term has two places, and the newer of a pair lies first."""
        cdef Memo *pair = &memos[2 * (term * GOLDEN_RATIO >> 65 - MEMO_BITS)]
        cdef Memo *memo = pair + with_no_branch(pair[1].term == term)
        if RARELY(memo.term != term):
            pair[1] = pair[0]
            self.work_out(pair, term)
        return memo

    cdef void work_out(self, Memo *memo, uint64_t term) noexcept nogil:
        cdef const int32_t *ones = self.cast.first_traits + (term >> 16 & 0xFFFF)
        cdef const int32_t *others = self.cast.first_traits + (term & 0xFFFF)
        cdef const Feature *traits = self.cast.traits
        cdef int32_t[LANES] row
        cdef int64_t[LANES] sums
        cdef int one, other, lane
        cdef size_t at
        for lane in range(LANES):
            sums[lane] = TO_SCORE // 2 + (<int64_t>TO_SCORE << 32)  # so that division rounds one way
        cdef bint swaps = ones[1] - ones[0] > others[1] - others[0]  # The longer list makes the inner loop.
        cdef const int32_t *outer = others if swaps else ones
        cdef const int32_t *inner = ones if swaps else others
        for one in range(outer[0], outer[1]):
            memset(row, 0, sizeof(row))
            for other in range(inner[0], inner[1]):
                at = weight_of(term, traits[other if swaps else one], traits[one if swaps else other])
                add_to_lanes(row, self.weights + at, traits[other].value)
            for lane in range(LANES):
                sums[lane] += <int64_t>row[lane] * traits[one].value
        memo.term = term
        for lane in range(LANES):
            memo.scores[lane] = min(max(sums[lane] // TO_SCORE - (1LL << 32), -32767), 32767)

    cdef int weigh(self, const Control *control) except -1 nogil:
        """Scores the options that a battle has listed."""
        cdef PyObject *sight = self.sights[control.header.player]
        cdef size_t used = 0, start = 0, most = (<Sight>sight).most_terms
        cdef Weighed *weighed = self.weighed
        cdef int index, lane, lanes = 0
        cdef uint64_t *term
        (<Sight>sight).look(control)
        for index in range(control.option_count):
            term = self.room(used, most)
            used += (<Sight>sight).option(term, control.options[index].action, &lane) - term
            weighed[index] = Weighed(0, lane, used)
            lanes |= 1 << lane
        self.context_end = used
        if lanes & lanes - 1:
            term = self.room(used, most)
            self.context_end += (<Sight>sight).context(term) - term
        cdef const int32_t *totals = self.running_totals()
        for index in range(control.option_count):
            lane = weighed[index].lane
            weighed[index].score = totals[weighed[index].end * LANES + lane] - totals[start * LANES + lane]
            weighed[index].score += totals[self.context_end * LANES + lane] - totals[used * LANES + lane]
            start = weighed[index].end
        return 0

    cdef inline const int32_t *running_totals(self) noexcept nogil:
        """Of each lane, before each term and after the last. One long loop is far quicker than one for each option."""
        cdef const uint64_t *terms = <uint64_t *>self.terms.data
        cdef int32_t *totals = <int32_t *>self.totals.data
        cdef Memo *memos = self.memos
        cdef LaneSums sums = no_sums()
        cdef const Memo *memo
        cdef size_t index
        memset(totals, 0, sizeof(sums))
        for index in range(self.context_end):
            memo = self.recall(memos, terms[index])
            add_and_copy(sums, memo.scores, totals + (index + 1) * LANES)
        return totals

    cdef int pick(self, const Control *control) except -1 nogil:
        """A position among the options. It draws nothing from the stream, which moves on with the answer."""
        cdef uint64_t lot, stream = control.header.streams[1 + control.header.player]
        cdef int64_t merit, best = -(1LL << 62)
        cdef int index, taken = 0
        if control.option_count == 1:
            return 0
        self.weigh(control)
        for index in range(control.option_count):
            lot = mix(stream + control.options[index].action * GOLDEN_RATIO)
            merit = (<int64_t>self.weighed[index].score + self.noise[lot >> 64 - NOISE_BITS]) * (1 << 24) + <int64_t>(lot >> 40)
            taken = index if merit > best else taken
            best = max(best, merit)
        return taken

    cdef int advise(self, Control *control) except -1 nogil:
        """Gives the options its scores, in place of the rules' own."""
        cdef int index
        self.weigh(control)
        for index in range(control.option_count):
            control.options[index].weight = self.weighed[index].score
        return 0
