# Plays battles on under a policy for each seat.


@cython.final
cdef class Policies:
    cdef Workspace workspace
    cdef Searcher searcher
    cdef Bot bot
    cdef Thinker thinker
    cdef int32_t[MOST_PLAYERS] codes
    cdef bint asks

    def __cinit__(self, Workspace workspace, codes):
        cdef int seat
        if len(codes) != workspace.players or not 0 <= min(codes) <= max(codes) < 1 << 30:
            raise ValueError("There must be one policy code for each seat.")
        self.workspace = workspace
        for seat in range(workspace.players):
            self.codes[seat] = codes[seat]
            self.asks |= self.codes[seat] in (ASK, BEST, SEARCH)
            if self.codes[seat] >= TRAINED and self.bot is None:
                self.bot = workspace.core_tables.bot
                self.thinker = self.bot.take(workspace)
            if self.codes[seat] > SEARCH and self.codes[seat] != TRAINED and self.searcher is None:
                self.searcher = Searcher(workspace)

    cdef int finish(self) except -1:
        return 0 if self.thinker is None else self.bot.give_back(self.thinker)

    cdef int advance(self, Control *control, int32_t answer) except -1 nogil:
        """Plays until the end, a manual die, or a choice that no policy makes."""
        memcpy(control.policies, self.codes, sizeof(self.codes))
        while control.header.status == PLAYING:
            resume(self.workspace.rules, control, answer)
            if control.header.status != PLAYING or control.header.player < 0:
                break
            if self.codes[control.header.player] <= SEARCH:
                break
            answer = self.decide(control)
        return 0

    cdef int32_t decide(self, Control *control) except -1 nogil:
        """For a choice whose options are listed, with scores if the policy is STANDARD."""
        cdef int index = 0, ties, code = self.codes[control.header.player]
        cdef uint64_t *stream = &control.header.streams[1 + control.header.player]
        if code == TRAINED:
            return control.options[self.thinker.pick(control)].action
        if code > TRAINED:
            return self.searcher.decide(control, code - TRAINED, <PyObject *>self.thinker)
        if code > SEARCH:
            return self.searcher.decide(control, code - SEARCH, NULL)
        if code != STANDARD:
            return control.options[below(stream, control.option_count)].action
        cdef int32_t top = top_score(control, &ties)
        ties = below(stream, ties)
        while control.options[index].weight != top or ties:
            ties -= control.options[index].weight == top
            index += 1
        return control.options[index].action

    cdef list playouts(self, const char *snapshot, uint64_t seed, uint64_t first, uint64_t count):
        """The tally of those battles. With no snapshot, they start from what the module has compiled in."""
        if self.asks:
            raise ValueError("Every seat needs a policy that plays.")
        cdef Workspace workspace = self.workspace
        cdef BattleBuffer battle = workspace.take()
        cdef Control *control = battle.control
        cdef Store store = Store()
        # The padding keeps other threads' tallies out of these cache lines.
        store.zeroed(sizeof(uint64_t) * workspace.tally_size + 2 * CACHE_LINE)
        cdef uint64_t *tally = <uint64_t *>(store.data + CACHE_LINE)
        cdef bint pauses = self.searcher is not None or self.thinker is not None
        cdef uint64_t number
        with nogil:
            load(control, <const char *>&workspace.model.control.header if snapshot == NULL else snapshot)
            control.header.manual = 0
            if control.header.status != PLAYING:
                workspace.count(control, count, tally)
            elif not pauses:
                memcpy(control.policies, self.codes, sizeof(self.codes))
                workspace.rules.playouts(control, seed, first, count, workspace.players, tally)
            else:
                for number in range(first, first + count):
                    load(control, snapshot)
                    control.header.manual = 0
                    seed_streams(&control.header, seed, number, workspace.players)
                    self.advance(control, NO_ANSWER)
                    workspace.count(control, 1, tally)
        workspace.give_back(battle, 0)
        self.finish()
        return [tally[place] for place in range(workspace.tally_size)]


def specialized_playouts(Workspace workspace not None, uint64_t seed, uint64_t first, uint64_t count, codes):
    if max(codes) > STANDARD:
        raise ValueError("A specialised module plays by RANDOM and STANDARD alone.")
    return Policies(workspace, codes).playouts(NULL, seed, first, count)
