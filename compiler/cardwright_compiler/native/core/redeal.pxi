# Makes unknown pieces trade places. cardwright.contract.secrets explains the plan and the method.

cdef enum:
    HOLDER_SALT = 1 << 15

ctypedef struct Place:
    uint64_t colour, gathered
    uint64_t group  # 0 for a known piece
    bint is_linked


@cython.final
cdef class Dealer:
    cdef Secrets secrets
    cdef const Rules *rules
    cdef const Control *model
    cdef HiddenMoves hidden_moves
    cdef Store memory, cell_store, studied, dealt
    cdef const Header *header
    cdef const char *truth  # without what only the rivals know
    cdef size_t size
    cdef int viewer, unknown, cell_count
    cdef bint is_dealt, has_unknown_holder
    cdef bint sees_all
    cdef bint is_telling  # no deal survives, since each would keep a secret
    cdef Cell *cells
    cdef Place *places
    cdef int32_t *slots  # the unknown pieces, in an order that owes nothing to which they are
    cdef int32_t *cards  # the same pieces, by number
    cdef int32_t *shuffled
    cdef uint64_t *groups  # of the slots
    cdef int32_t *targets

    def __cinit__(self, Workspace workspace):
        self.secrets, self.rules, self.model = workspace.core_tables.secrets, workspace.rules, workspace.model.control
        self.memory, self.cell_store, self.studied, self.dealt = Store(), Store(), Store(), Store()
        cdef int count = self.secrets.piece_count
        self.places = <Place *>self.memory.zeroed(count * (sizeof(Place) + 8 + 4 * sizeof(int32_t)))
        self.hidden_moves, self.groups = HiddenMoves(self.secrets), <uint64_t *>(self.places + count)
        self.slots = <int32_t *>(self.groups + count)
        self.cards, self.shuffled = self.slots + count, self.slots + 2 * count
        self.targets = self.slots + 3 * count

    cdef int study(self, const char *truth, int viewer) except -1 nogil:
        """Readies deals of a snapshot, which must outlive them. Until the first, `renamed` is canonical."""
        cdef int number
        cdef bint by_zone
        self.has_unknown_holder = False
        self.header, self.viewer, self.unknown, self.cell_count = <const Header *>truth, viewer, 0, 0
        self.size, self.studied.used = size_of_snapshot(self.model, self.header), 0
        memcpy(self.studied.add(self.size), truth, self.size)
        self.secrets.keep_to_viewer(self.studied.data, viewer)
        self.sees_all = not self.secrets.redraw_values(self.studied.data, viewer, NULL)
        self.truth = truth = self.studied.data
        for number in range(self.secrets.piece_count):
            self.targets[number] = number
            self.places[number] = Place(mix(number), 0, 0, 0)
            if not self.secrets.is_known(truth, viewer, number):
                by_zone = tracking(&self.secrets.kinds[self.secrets.pieces[number].kind], truth, viewer) == TRACKING_BY_ZONE
                self.places[number] = Place(0, 0, self.secrets.group(truth, number, by_zone), 0)
                self.slots[self.unknown] = number
                self.unknown += 1
        if self.unknown:
            self.sees_all = False
            self.sort_slots()
            memcpy(self.cards, self.slots, self.unknown * sizeof(int32_t))
            self.gather_cells()
            self.tell_apart()
            for number in range(self.unknown):
                self.targets[self.slots[number]] = self.cards[number]
                self.groups[number] = self.places[self.slots[number]].group
        self.hidden_moves.study(truth, viewer, self.cards, self.groups, self.unknown)
        self.is_telling = self.holds_a_secret()
        self.sees_all &= not self.is_telling
        return 0

    cdef bint holds_a_secret(self) noexcept nogil:
        cdef size_t end = self.size
        cdef int64_t point
        while end > size_with_rows(self.model, <const Header *>self.truth):
            point = word_at(self.truth + end - 8)
            end -= 8 * (self.secrets.frames[point].words + 1)
            if self.secrets.is_told_by(self.truth, self.truth + end, point, self.viewer):
                return True
        return False

    cdef int gather_cells(self) except -1 nogil:
        cdef const Frame *frame
        cdef size_t end = self.size
        cdef int index, slot, depth = 0
        self.cell_store.used = 0
        for index in range(self.secrets.cell_count):
            self.consider(self.secrets.cells[index], 0, 0)
        for slot in range((<const Header *>self.truth).rows):
            for index in range(self.secrets.cell_count, self.secrets.cell_count + self.secrets.column_count):
                self.consider(self.secrets.cells[index], self.row_start(slot), slot)
            self.consider_holder(slot)
        while end > size_with_rows(self.model, <const Header *>self.truth):
            frame = &self.secrets.frames[word_at(self.truth + end - 8)]
            end -= 8 * (frame.words + 1)
            for index in range(frame.first_cell, frame.first_cell + frame.cell_count):
                self.consider(self.secrets.cells[index], end, depth)
            depth += 1
        self.cells, self.cell_count = <Cell *>self.cell_store.data, self.cell_store.used // sizeof(Cell)
        return 0

    cdef int consider(self, Cell cell, size_t start, int depth) except -1 nogil:
        cell.offset += start
        cell.salt ^= depth << 16
        if cell.name_count or self.places[cell.owner].group or self.places[cell.about].group:
            (<Cell *>self.cell_store.add(sizeof(Cell)))[0] = cell
        return 0

    cdef inline size_t row_start(self, int slot) noexcept nogil:
        return self.model.state_size + slot * self.model.row_size

    cdef bint differ_by_holder(self, const char *one, const char *other, const Holder *holder) noexcept nogil:
        """Whether two rows are the same, but for their holders."""
        cdef int at
        for at in range(self.model.row_size):
            if one[at] != other[at] and not 0 <= at - holder.offset < max(holder.width, -holder.width):
                return False
        return True

    cdef int consider_holder(self, int slot) except -1 nogil:
        """Rows that were given together lie in the order of their holders' numbers, so they share a salt."""
        cdef const char *row = self.truth + self.row_start(slot)
        cdef const Holder *holder = self.secrets.holder_in(row)
        cdef int first = 0
        if holder == NULL:
            return 0
        cdef int64_t number = read_cell(row + holder.offset, holder.width)
        if not 0 <= number < holder.name_count:
            return 0
        if not self.places[self.secrets.names[holder.names + number].piece].group:
            return 0
        while not self.differ_by_holder(row, self.truth + self.row_start(first), holder):
            first += 1
        self.has_unknown_holder = True
        return self.consider(
            Cell(holder.offset, holder.width, 1, 0, holder.names, holder.name_count, HOLDER_SALT, -1, 0, 0, 0, 0),
            self.row_start(slot),
            first,
        )

    cdef void sort_holders(self) noexcept nogil:
        cdef const Holder *holder
        cdef char *row
        cdef char *later
        cdef int slot, other
        cdef int64_t first, second
        for slot in range(self.header.rows):
            row = self.dealt.data + self.row_start(slot)
            holder = self.secrets.holder_in(row)
            for other in range(slot + 1, self.header.rows if holder != NULL else 0):
                later = self.dealt.data + self.row_start(other)
                first = read_cell(row + holder.offset, holder.width)
                second = read_cell(later + holder.offset, holder.width)
                if first > second and self.differ_by_holder(row, later, holder):
                    write_cell(row + holder.offset, holder.width, second)
                    write_cell(later + holder.offset, holder.width, first)

    cdef void sort_slots(self) noexcept nogil:
        cdef int index, at, piece
        cdef Place *place
        cdef Place *earlier
        for index in range(1, self.unknown):
            piece, at = self.slots[index], index
            place = &self.places[piece]
            while at:
                earlier = &self.places[self.slots[at - 1]]
                if earlier.group < place.group:
                    break
                if earlier.group == place.group and earlier.colour <= place.colour:
                    break
                self.slots[at] = self.slots[at - 1]
                at -= 1
            self.slots[at] = piece

    cdef void tell_apart(self) noexcept nogil:
        cdef int index, ties, tied, ties_before = -1
        cdef Place *place
        for index in range(self.unknown):
            place = &self.places[self.slots[index]]
            place.colour = mix(GOLDEN_RATIO + place.group)
        while True:
            self.recolour()
            self.sort_slots()
            ties = tied = 0
            for index in range(self.unknown - 1, 0, -1):
                place = &self.places[self.slots[index]]
                if place.colour == self.places[self.slots[index - 1]].colour and place.is_linked:
                    ties, tied = ties + 1, self.slots[index - 1]
            if not ties:
                return
            if ties == ties_before:
                self.places[tied].colour += 1
            ties_before = ties

    cdef void recolour(self) noexcept nogil:
        cdef const Cell *cell
        cdef Place *place
        cdef int64_t value
        cdef uint64_t bits
        cdef int index, word
        for index in range(self.cell_count):
            cell = &self.cells[index]
            for word in range(cell.words):
                value = read_cell(self.truth + cell.offset + 8 * word, cell.width)
                bits = value if cell.is_set else 0
                while bits:
                    self.note(cell, 64 * word + lowest_bit(bits))
                    bits &= bits - 1
                if not cell.is_set and value != cell.usual:
                    self.note(cell, value)
        for index in range(self.unknown):
            place = &self.places[self.slots[index]]
            place.colour, place.gathered = mix(place.colour + place.gathered), 0

    cdef inline void note(self, const Cell *cell, int64_t value) noexcept nogil:
        cdef int32_t[3] pieces = [cell.owner, cell.about, 0]
        cdef uint64_t colour
        cdef int role, unknown = 0
        if 0 <= value < cell.name_count:
            pieces[2] = self.secrets.names[cell.names + value].piece
            value = self.secrets.names[cell.names + value].rest
        colour = mix(mix(cell.salt) + <uint64_t>value)
        for role in range(3):
            colour = mix(colour + self.places[pieces[role]].colour)
            unknown += self.places[pieces[role]].group != 0
        for role in range(3):
            self.places[pieces[role]].gathered += mix(colour + role)
            self.places[pieces[role]].is_linked |= unknown > 1

    cdef inline int64_t renamed(self, int names, int64_t value) noexcept nogil:
        cdef const Name *name = &self.secrets.names[names + value]
        return value + (self.targets[name.piece] - name.piece) * name.stride

    cdef inline int32_t renamed_action(self, int32_t action) noexcept nogil:
        return self.renamed(self.secrets.actions, action) if self.unknown else action

    cdef char *deal(self, uint64_t *stream) except NULL nogil:
        cdef int index
        self.dealt.used = 0
        memcpy(self.dealt.add(self.size), self.truth, self.size)
        memcpy(self.dealt.data, self.header, sizeof(Header))
        # The steps taken so far depend on the hidden cards.
        (<Header *>self.dealt.data).steps = 0
        self.is_dealt = self.hidden_moves.draw(stream, self.cards, self.groups, self.dealt.data)
        shuffle(stream, self.cards, self.groups, self.unknown, self.shuffled)
        for index in range(self.unknown):
            self.targets[self.slots[index]] = self.shuffled[index]
        for index in range(self.cell_count):
            self.move(&self.cells[index])
        if self.has_unknown_holder:
            self.sort_holders()
        self.secrets.redraw_values(self.dealt.data, self.viewer, stream)
        (<Header *>self.dealt.data).streams[0] = stream[0]
        return self.dealt.data

    cdef inline void move(self, const Cell *cell) noexcept nogil:
        cdef char *target = self.dealt.data + cell.offset + (
            (self.targets[cell.owner] - cell.owner) * cell.owner_stride
            + (self.targets[cell.about] - cell.about) * cell.about_stride
        )
        cdef bint names_a_set = cell.is_set and cell.name_count
        cdef int64_t value
        cdef uint64_t bits
        cdef int word
        for word in range(cell.words):
            value = 0 if names_a_set else read_cell(self.truth + cell.offset + 8 * word, cell.width)
            if not cell.is_set and 0 <= value < cell.name_count:
                value = self.renamed(cell.names, value)
            write_cell(target + 8 * word, cell.width, value)
        for word in range(cell.words if names_a_set else 0):
            bits = read_cell(self.truth + cell.offset + 8 * word, cell.width)
            while bits:
                value = self.renamed(cell.names, 64 * word + lowest_bit(bits))
                target[value >> 3] |= 1 << (value & 7)
                bits &= bits - 1

    cdef int survives(self, Control *control, const Option *options, int count) except -1 nogil:
        """Loads the last deal. True if it waits where the truth does, and offers the viewer the same."""
        cdef uint64_t difference = 0
        cdef int index
        if self.is_telling:
            self.secrets.has_stopped_a_search = True
        if self.is_telling or not self.is_dealt:
            return False
        if not self.header.frame_words:
            load(control, self.dealt.data)
            return True
        if not list_again(self.rules, control, self.dealt.data):
            return False
        if control.header.player != self.viewer:
            return True
        if control.option_count != count:
            return False
        for index in range(count):
            difference += mix(control.options[index].action) - mix(self.renamed_action(options[index].action))
        return difference == 0
