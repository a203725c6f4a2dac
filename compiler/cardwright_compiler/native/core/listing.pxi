# Turns the cards that the sides list into pieces, just as `cardwright.contract.listing` does.

cdef enum:
    SPARE_SECTION = 1
    NO_PIECE = -2
    NO_GROUP = -1


# A spare has the `group` that it was brought in. The groups of its own spares start at `first_key` in `keys`.
ctypedef struct Listed:
    const Card *card
    const Dependant *part  # where it is one, of its bringer
    int32_t number, owner, section, place, face, name, bringer, group, first_key

ctypedef struct SpareGroup:
    int32_t owner, card, count


cdef inline int append_number(Store store, int32_t number) except -1 nogil:
    (<int32_t *>store.add(sizeof(int32_t)))[0] = number
    return 0


@cython.final
cdef class Listing:
    cdef const Capacities *most
    cdef const PieceKind *kinds
    cdef const Card *cards
    cdef const int32_t *tokens
    cdef bint shares_spares
    cdef Listed *pieces  # each kind has a stretch of them
    cdef int32_t *counts  # of each kind's pieces
    cdef int32_t *present  # and of those that are there from the start
    cdef Store piece_store, count_store, names, keys, groups, wanted

    def __cinit__(self):
        self.piece_store, self.count_store, self.names = Store(), Store(), Store()
        self.keys, self.groups, self.wanted = Store(), Store(), Store()

    cdef int list_pieces(self, const Match *match, bint shares_spares) except -1 nogil:
        """False if they are too many."""
        cdef const Entry *entry
        cdef int index
        self.shares_spares = shares_spares
        self.pieces = <Listed *>self.piece_store.data
        self.counts = <int32_t *>self.count_store.zeroed(2 * sizeof(int32_t) * self.most.kinds)
        self.present = self.counts + self.most.kinds
        self.keys.used = self.groups.used = self.wanted.used = self.names.used = 0
        for index in range(self.most.tokens):
            append_number(self.wanted, self.tokens[index])
        for index in range(match.entry_count):
            entry = &match.entries[index]
            if self.add(entry[0], NO_PIECE, NO_GROUP, NULL) == NO_PIECE:
                return False
        return self.add_places()

    cdef int add(self, Entry entry, int bringer, int group, const Dependant *part) except -1 nogil:
        """Its index in `pieces`, or NO_PIECE if it or something that it brings has no room."""
        cdef const Card *card = &self.cards[entry.card]
        cdef const PieceKind *kind = &self.kinds[card.about.kind]
        cdef int number = self.counts[card.about.kind], index = kind.first + number, position
        if number == kind.capacity:
            return NO_PIECE
        self.counts[card.about.kind] += 1
        self.pieces[index] = Listed(
            card, part, number, entry.owner, entry.section, entry.place, entry.face,
            self.name_number(card.about.name), bringer, group, self.keys.used // sizeof(int32_t),
        )
        for position in range(card.about.keys):
            append_number(self.keys, NO_GROUP)
        for position in range(card.about.dependants):
            if not self.bring(index, &card.dependants[position]):
                return NO_PIECE
        return index

    cdef int name_number(self, int32_t name) except -1 nogil:
        cdef int number, count = self.names.used // sizeof(int32_t)
        for number in range(count):
            if (<int32_t *>self.names.data)[number] == name:
                return number
        append_number(self.names, name)
        return count

    cdef inline int32_t *key(self, const Listed *piece, int key) noexcept nogil:
        return <int32_t *>self.keys.data + piece.first_key + key

    cdef int bring(self, int index, const Dependant *dependant) except -1 nogil:
        cdef const Listed *piece = &self.pieces[index]
        cdef Entry entry = Entry(dependant.card, 0, piece.section, piece.owner, piece.place)
        if dependant.brings == BRINGS_TOKEN:
            append_number(self.wanted, dependant.card)
            return True
        if dependant.brings == BRINGS_PART:
            return self.add(entry, index, NO_GROUP, dependant) != NO_PIECE
        cdef int group = self.earlier_group(piece, dependant), spare
        if group != NO_GROUP:
            self.key(piece, dependant.key)[0] = group
            return True
        group = self.key(piece, dependant.key)[0] = self.groups.used // sizeof(SpareGroup)
        (<SpareGroup *>self.groups.add(sizeof(SpareGroup)))[0] = SpareGroup(piece.owner, dependant.card, dependant.count)
        entry.section = SPARE_SECTION
        for spare in range(dependant.count):
            if self.add(entry, index, group, NULL) == NO_PIECE:
                return False
        return True

    cdef int earlier_group(self, const Listed *piece, const Dependant *dependant) noexcept nogil:
        cdef const SpareGroup *groups = <SpareGroup *>self.groups.data
        cdef int group = NO_GROUP, ancestor = piece.bringer
        if self.shares_spares:
            for group in range(<int>(self.groups.used // sizeof(SpareGroup))):
                if groups[group].owner == piece.owner and groups[group].card == dependant.card:
                    if groups[group].count == dependant.count:
                        return group
            return NO_GROUP
        while ancestor != NO_PIECE:
            if self.pieces[ancestor].card == piece.card:
                group = self.key(&self.pieces[ancestor], dependant.key)[0]
            ancestor = self.pieces[ancestor].bringer
        return group

    cdef int row(self, int card) noexcept nogil:
        """The first piece of a card, or -1."""
        cdef int kind = self.cards[card].about.kind, number
        for number in range(self.counts[kind]):
            if self.pieces[self.kinds[kind].first + number].card == &self.cards[card]:
                return number
        return -1

    cdef int add_places(self) except -1 nogil:
        cdef size_t position = 0
        cdef int kind
        cdef Entry entry = Entry(0, 0, SPARE_SECTION, -1, 0)
        memcpy(self.present, self.counts, sizeof(int32_t) * self.most.kinds)
        while position < self.wanted.used // sizeof(int32_t):
            entry.card = (<int32_t *>self.wanted.data)[position]
            if self.row(entry.card) < 0 and self.add(entry, NO_PIECE, NO_GROUP, NULL) == NO_PIECE:
                return False
            position += 1
        for kind in range(self.most.kinds):
            entry.card = self.kinds[kind].blank
            while entry.card >= 0 and self.counts[kind] < self.kinds[kind].capacity:
                self.add(entry, NO_PIECE, NO_GROUP, NULL)
        return True

    cdef void write(self, char *tables, char *state) noexcept nogil:
        """Writes where each piece stands. What is printed on it comes with its card's stamps."""
        cdef const PieceKind *kind
        cdef const Listed *piece
        cdef int index, number, card
        for index in range(self.most.kinds):
            kind = &self.kinds[index]
            for number in range(self.counts[index]):
                piece = &self.pieces[kind.first + number]
                put(state, kind.owner, number, piece.owner)
                put(state, kind.face, number, piece.face)
                put(tables, kind.place, number, piece.place)
                put(tables, kind.section, number, piece.section)
                put(tables, kind.card, number, piece.name)
                if piece.part != NULL:
                    self.write_part(piece, tables)
                if kind.blank >= 0:
                    self.write_place(kind, piece, number < self.present[index], tables, state)
                elif not piece.card.about.is_individual:
                    self.write_twins(kind, piece, tables)
        for index in range(<int>(self.wanted.used // sizeof(int32_t))):
            card = (<int32_t *>self.wanted.data)[index]
            put(tables, self.cards[card].about.row, 0, self.row(card))

    cdef void write_part(self, const Listed *piece, char *tables) noexcept nogil:
        cdef const Listed *whole = &self.pieces[piece.bringer]
        cdef int face, faces = self.kinds[whole.card.about.kind].faces
        for face in range(faces):
            if piece.part.faces >> face & 1:
                put_member(tables, piece.part.sets, whole.number * faces + face, piece.number)

    cdef void write_twins(self, const PieceKind *kind, const Listed *piece, char *tables) noexcept nogil:
        cdef int other
        for other in range(piece.number):
            if self.pieces[kind.first + other].card == piece.card:
                put_member(tables, kind.twins, piece.number, other)
                put_member(tables, kind.with_twins, 0, piece.number)

    cdef void write_place(
        self, const PieceKind *kind, const Listed *piece, bint is_present, char *tables, char *state
    ) noexcept nogil:
        cdef int other, copy = 0
        if is_present:
            put_member(state, kind.present, 0, piece.number)
            for other in range(piece.number + 1):
                copy += self.pieces[kind.first + other].name == piece.name
        put(state, kind.copy, piece.number, copy)
        put(state, kind.printed_as, piece.number, piece.number)
        if piece.number:
            put_member(tables, kind.with_twins, 0, piece.number)
        if piece.number < kind.twins.length:
            put_first_members(tables + kind.twins.offset + piece.number * kind.twins.width, kind.twins.width, piece.number)
