# Puts matches together from a build's prepared cards, and plays them.

cdef extern from * nogil:
    const char *data_of_bytes "PyBytes_AS_STRING"(PyObject *)


@cython.final
cdef class Stock:
    """The prepared cards of one build. A card is added once and never moves, so threads may share them."""

    cdef const Rules *rules
    cdef Capacities most
    cdef const PieceKind *kinds
    cdef const int32_t *tokens
    cdef Card *cards
    cdef bytes blank_tables, blank_state, is_ready
    cdef const char *defaults  # the stretch of the blank tables that is not all zeros
    cdef size_t defaults_start, defaults_size
    cdef list records, assemblers
    cdef bint has_filled_tables

    def __cinit__(self, size_t rules, bytes most, bytes kinds, bytes tokens, bytes tables, bytes state):
        self.rules, self.most = <const Rules *>rules, (<const Capacities *><char *>most)[0]
        if <size_t>len(tables) > self.rules.tables_size or <size_t>len(state) != self.rules.state_size:
            raise ValueError("The layout is not this module's.")
        self.records, self.assemblers = [kinds, tokens], []
        self.kinds, self.tokens = <const PieceKind *><char *>kinds, <const int32_t *><char *>tokens
        self.blank_tables, self.blank_state = tables, state
        self.defaults_start, self.defaults_size = len(tables) - len(tables.lstrip(b"\0")), len(tables.strip(b"\0"))
        self.defaults = <const char *>tables + self.defaults_start
        self.is_ready = bytes(self.most.cards + 2)
        self.cards = <Card *>own_lines(self.most.cards * sizeof(Card))

    def __dealloc__(self):
        free(self.cards)

    def add(self, list cards):
        """Takes each card's number and records. They must include all that those cards bring."""
        cdef bytes about, stamps, memberships, dependants, references, abilities
        cdef int number
        self.records.append(cards)
        for number, about, stamps, memberships, dependants, references, abilities in cards:
            if not 0 <= number < self.most.cards:
                raise ValueError("The stock has no such card.")
            self.cards[number] = Card(
                (<const About *><char *>about)[0],
                <const Stamp *><char *>stamps,
                <const Membership *><char *>memberships,
                <const Dependant *><char *>dependants,
                <const Reference *><char *>references,
                <const Ability *><char *>abilities,
            )
        for card in cards:
            PyBytes_AS_STRING(self.is_ready)[<int>card[0]] = True

    cdef Assembler take(self):
        if self.assemblers:
            return self.assemblers.pop()
        return new_assembler(self.rules, &self.most, self.kinds, self.cards, self.tokens)

    def pack(self, Lineup lineup not None):
        """What its cards need, and its tables and first state if they have room. None for too many pieces."""
        cdef Assembler assembler = self.take()
        cdef bytes tables = PyBytes_FromStringAndSize(self.blank_tables, len(self.blank_tables))
        cdef bytes state = PyBytes_FromStringAndSize(self.blank_state, len(self.blank_state))
        packed = None
        if assembler.assemble(&lineup.match, tables, state):
            needs = assembler.nodes, assembler.words, assembler.cell_count(), assembler.memory, assembler.offers
            packed = needs, tables, state + bytes(assembler.memory_size())
        self.assemblers.append(assembler)
        return packed

    def play(self, list lineups not None, uint64_t seed, uint64_t first, uint64_t count, double patience):
        """Plays those battles of each lineup in turn, for a short while. Gives the number that it came to.

        A lineup has no tally if `play_briefly` gives none, or if it cannot be fielded in this build.
        """
        cdef Store store = Store()
        cdef Match **matches = <Match **>store.zeroed(len(lineups) * sizeof(Match *))
        cdef int done = 0, total = len(lineups)
        for done in range(total):
            matches[done] = &(<Lineup?>lineups[done]).match
        cdef Assembler assembler = self.take()
        cdef Control *control = assembler.battle.control
        cdef double started = seconds()
        done = 0
        with nogil:
            while done < total and (not done or seconds() - started < SECONDS_BETWEEN_CHECKS):
                if self.field(assembler, matches[done], control):
                    matches[done].seconds = play_briefly(self.rules, control, &matches[done].run, seed, first, count, patience)
                done += 1
        self.assemblers.append(assembler)
        return done

    cdef int field(self, Assembler assembler, const Match *match, Control *control) except -1 nogil:
        """Whether the battle now stands after this match's muster."""
        cdef char *tables = <char *>control + self.rules.tables_offset
        cdef char *rest = <char *>control + end_of_rows(self.rules)
        memset(rest, 0, self.rules.battle_size - end_of_rows(self.rules))
        memcpy(tables + self.defaults_start, self.defaults, self.defaults_size)
        memcpy(&control.header, data_of_bytes(<PyObject *>self.blank_state), self.rules.state_size)
        if not assembler.assemble(match, tables, <char *>&control.header) or not assembler.has_room():
            return False
        control.state_size = self.rules.state_size + assembler.memory_size()
        memset(<char *>&control.header + self.rules.state_size, 0, assembler.memory_size())
        control.header.winner, control.header.player = -1, NOBODY
        control.frames.used = 0
        if self.has_filled_tables:
            self.rules.prepare(control)
        else:
            with gil:
                self.rules.prepare(control)
                self.has_filled_tables = True
        self.rules.muster(control)
        return control.header.status == PLAYING


@cython.final
cdef class Lineup:
    """The cards of one match, by their numbers in a stock. `prepare` must add the card of a number to that."""

    cdef Match match
    cdef Store entries, counts
    cdef bytes settings

    def __cinit__(self, Stock stock not None, prepare, list sides, list supply, bytes settings, codes, int tally_size):
        self.entries, self.counts, self.settings = Store(), Store(), settings
        for owner, side in enumerate(sides):
            self.enter(stock, prepare, side, owner)
        self.enter(stock, prepare, supply, -1)
        self.match.entries, self.match.entry_count = <Entry *>self.entries.data, self.entries.used // sizeof(Entry)
        self.match.settings, self.match.setting_count = <const Stamp *><char *>settings, len(settings) // sizeof(Stamp)
        begin_brief_run(&self.match.run, codes, tally_size, self.counts)
        self.match.seconds = -1

    cdef int enter(self, Stock stock, prepare, list side, int owner) except -1:
        cdef int card, place = 0
        for entry in side:
            card = entry["card"]
            if not PyBytes_AS_STRING(stock.is_ready)[card]:
                prepare(card)
            (<Entry *>self.entries.add(sizeof(Entry)))[0] = Entry(card, entry["face"], entry["section"], owner, place)
            place += 1
        return 0

    def result(self):
        """Its tally and the seconds that its battles took, or None."""
        return None if self.match.seconds < 0 else (tally_of(&self.match.run), self.match.seconds)
