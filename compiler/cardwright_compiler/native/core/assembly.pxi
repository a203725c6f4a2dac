# Writes the tables of a match's pieces, just as `cardwright.contract.ability_tables` does.

cdef enum:
    EVERY_HOLDER = -1


# One node in the lists of a listener. `following` is the listener's next, and those end with 0.
ctypedef struct Listening:
    const Ability *ability
    int32_t node, holder, following

ctypedef struct Chain:
    int32_t first, last

ctypedef struct Stretch:
    int32_t start, length

ctypedef struct Memory:
    int32_t holder, size, start


cdef Assembler new_assembler(
    const Rules *rules, const Capacities *most, const PieceKind *kinds, const Card *cards, const int32_t *tokens
):
    cdef Assembler made = Assembler()
    cdef Listing listing = Listing()
    listing.most, listing.kinds, listing.cards, listing.tokens = most, kinds, cards, tokens
    listing.piece_store.zeroed(most.pieces * sizeof(Listed))
    made.listing, made.most, made.kinds, made.battle = listing, most, kinds, new_battle(rules, NULL)
    return made


@cython.final
cdef class Assembler:
    """The working space of one thread."""

    cdef const Capacities *most
    cdef const PieceKind *kinds
    cdef Listing listing
    cdef BattleBuffer battle
    cdef char *tables
    cdef int32_t nodes, words
    cdef int64_t memory, offers
    cdef Store listenings, chains, memories, cells, lists

    def __cinit__(self):
        self.listenings, self.chains, self.memories = Store(), Store(), Store()
        self.cells, self.lists = Store(), Store()

    cdef inline int cell_count(self) noexcept nogil:
        return self.cells.used // sizeof(int32_t)

    cdef inline size_t memory_size(self) noexcept nogil:
        return (min(self.memory, self.most.memory) * self.most.memory_width + 7) // 8 * 8

    cdef bint has_room(self) noexcept nogil:
        if self.nodes > self.most.phrases or self.words > self.most.arguments or self.cell_count() > self.most.cells:
            return False
        return self.memory <= self.most.memory and self.offers <= self.most.offers

    cdef int assemble(self, const Match *match, char *tables, char *state) except -1 nogil:
        """Writes over blank tables and a blank state, leaving out what has no room. False for too many pieces."""
        cdef int32_t[COUNTERS] zeros = [0, 0, 0, 0]
        cdef int kind, number
        if not self.listing.list_pieces(match, False) and not self.listing.list_pieces(match, True):
            return False
        self.listing.write(tables, state)
        press(tables, match.settings, match.setting_count, zeros)
        self.tables, self.nodes, self.words, self.memory, self.offers = tables, 1, 0, 0, 0
        self.chains.zeroed(self.most.listeners * sizeof(Chain))
        self.listenings.zeroed(sizeof(Listening))
        self.cells.zeroed(sizeof(int32_t))
        self.memories.used = self.lists.used = 0
        for kind in range(self.most.kinds):
            for number in range(self.listing.counts[kind]):
                self.add_piece(&self.listing.pieces[self.kinds[kind].first + number])
        self.write_lists()
        self.write_indirect()
        self.write_memories()
        for number in range(1, self.cell_count()):
            put(tables, self.most.node_cells, number, (<int32_t *>self.cells.data)[number])
        return True

    cdef int add_piece(self, const Listed *piece) except -1 nogil:
        cdef const Card *card = piece.card
        cdef const Membership *membership
        cdef int32_t[COUNTERS] counters = [0, piece.number, self.nodes - 1, self.words]
        cdef int index
        press(self.tables, card.stamps, card.about.stamps, counters)
        for index in range(card.about.memberships):
            membership = &card.memberships[index]
            if membership.kind < 0:
                put_member(self.tables, Column(membership.offset, membership.width, 1), 0, piece.number)
            else:
                put_first_members(self.tables + membership.offset, membership.width, self.listing.counts[membership.kind])
        for index in range(card.about.references):
            self.write_reference(piece, &card.references[index])
        for index in range(card.about.abilities):
            self.add_ability(piece, &card.abilities[index])
        self.nodes += card.about.nodes
        self.words += card.about.words
        return 0

    cdef void write_reference(self, const Listed *piece, const Reference *reference) noexcept nogil:
        cdef Column values = self.most.node_values
        cdef const Listed *pieces = &self.listing.pieces[self.kinds[reference.kind].first]
        cdef int number, position = self.words + reference.position
        cdef bint is_meant
        if reference.means == MEANS_ROW:
            put(self.tables, values, position, self.listing.row(reference.subject))
            return
        for number in range(self.listing.counts[reference.kind]):
            if reference.means == MEANS_NAMED:
                is_meant = pieces[number].card.about.folded_name == reference.subject
            else:
                is_meant = pieces[number].group == self.listing.key(piece, reference.subject)[0]
            if is_meant and reference.means == MEANS_FIRST_SPARE:
                put(self.tables, values, position, number)
                return
            if is_meant and number // 64 < reference.words:
                put_member(self.tables, values, position + number // 64, number % 64)

    cdef int add_ability(self, const Listed *piece, const Ability *ability) except -1 nogil:
        cdef int node = self.nodes - 1 + ability.number, holders = self.listing.counts[ability.holder]
        if ability.is_shared and ability.memory:
            (<Memory *>self.memories.add(sizeof(Memory)))[0] = Memory(ability.holder, ability.memory, self.memory)
        put(self.tables, self.most.node_memory, node, self.memory)
        self.memory += ability.memory * (holders if ability.is_shared else 1)
        if ability.offers != OFFERS_NOTHING:
            put(self.tables, self.most.node_offer, node, self.offers)
            self.offers += holders if ability.offers == OFFERS_TO_EACH else 1
        if ability.listener < 0:
            return 0
        cdef int index = self.listenings.used // sizeof(Listening)
        cdef Listening *added = <Listening *>self.listenings.add(sizeof(Listening))
        cdef Chain *chain = self.chain(ability)
        added[0] = Listening(ability, node, piece.number if ability.is_printed else EVERY_HOLDER, 0)
        if chain.first:
            self.listening(chain.last).following = index
        else:
            chain.first = index
        chain.last = index
        return 0

    cdef inline Chain *chain(self, const Ability *ability) noexcept nogil:
        return <Chain *>self.chains.data + self.kinds[ability.kind].first_listener + ability.listener

    cdef inline Listening *listening(self, int index) noexcept nogil:
        return <Listening *>self.listenings.data + index

    cdef inline int held_from(self, int index, int holder) noexcept nogil:
        """The first listening, from this one on in its chain, that the holder may have."""
        while index and self.listening(index).holder != holder and self.listening(index).holder != EVERY_HOLDER:
            index = self.listening(index).following
        return index

    cdef int write_lists(self) except -1 nogil:
        """Each holder's list is written where its first node comes."""
        cdef const Listening *listening
        cdef int index, holder, lowest, end
        for index in range(1, <int>(self.listenings.used // sizeof(Listening))):
            listening = self.listening(index)
            lowest, end = listening.holder, listening.holder + 1
            if lowest == EVERY_HOLDER:
                lowest, end = 0, self.listing.counts[listening.ability.kind]
            for holder in range(lowest, end):
                if self.held_from(self.chain(listening.ability).first, holder) == index:
                    self.write_list(index, holder)
        return 0

    cdef int write_list(self, int first, int holder) except -1 nogil:
        cdef const Listening *listening
        cdef const Ability *ability = self.listening(first).ability
        cdef int index, is_lasting, head = 0, start = self.cell_count()
        for is_lasting in range(2):
            index = first
            while index:
                listening = self.listening(index)
                if listening.ability.is_lasting == is_lasting:
                    if not listening.ability.always_applies:
                        append_number(self.cells, -listening.node)
                    elif head or self.cell_count() > start:
                        append_number(self.cells, listening.node)
                    else:
                        head = listening.node
                index = self.held_from(listening.following, holder)
        cdef int64_t cursor = head + (<int64_t>self.end_list(start) << CURSOR_BITS)
        cdef const PieceKind *kind = &self.kinds[ability.kind]
        put(self.tables, kind.first_cursor, ability.listener * kind.capacity + holder, cursor)
        return 0

    cdef int end_list(self, int start) except -1 nogil:
        """Where the list that begins there is to be found. An earlier one that is the same takes its place."""
        cdef const int32_t *cells = <int32_t *>self.cells.data
        cdef const Stretch *lists = <Stretch *>self.lists.data
        cdef int index, length = self.cell_count() - start
        if not length:
            return 0
        for index in range(<int>(self.lists.used // sizeof(Stretch)) - 1, -1, -1):
            if lists[index].length == length and cells[lists[index].start] == cells[start]:
                if memcmp(cells + lists[index].start, cells + start, length * sizeof(int32_t)) == 0:
                    self.cells.used = start * sizeof(int32_t)
                    return lists[index].start
        (<Stretch *>self.lists.add(sizeof(Stretch)))[0] = Stretch(start, length)
        append_number(self.cells, 0)
        return start

    cdef int write_indirect(self) except -1 nogil:
        cdef const Ability *ability
        cdef int index, later
        for index in range(1, <int>(self.listenings.used // sizeof(Listening))):
            ability = self.listening(index).ability
            if not self.is_indirect(index) or not self.chain(ability).first:
                continue
            self.chain(ability).first = 0  # The lists are written, so this can mark the chain as done.
            put(self.tables, self.kinds[ability.kind].indirect, ability.listener, self.cell_count())
            later = index
            while later:
                if self.is_indirect(later):
                    append_number(self.cells, self.listening(later).node)
                later = self.listening(later).following
            append_number(self.cells, 0)
        return 0

    cdef inline bint is_indirect(self, int index) noexcept nogil:
        cdef const Ability *ability = self.listening(index).ability
        return not ability.is_printed and self.listing.counts[ability.kind] > 0

    cdef int write_memories(self) except -1 nogil:
        cdef Memory *memories = <Memory *>self.memories.data
        cdef int index, later, holder, count = self.memories.used // sizeof(Memory)
        for index in range(count):
            holder = memories[index].holder
            if holder < 0:
                continue
            put(self.tables, self.kinds[holder].memories, 0, self.cell_count())
            for later in range(index, count):
                if memories[later].holder == holder:
                    append_number(self.cells, memories[later].size)
                    append_number(self.cells, memories[later].start)
                    memories[later].holder = -1
            append_number(self.cells, 0)
        return 0
