# Encodes a player's view, as cardwright.adapters._features lays it out.

ctypedef struct Reading:
    int32_t offset, width, words, form, position, hidden_position, owner, about, size, first, low, high
    int32_t knowers, knowers_width  # 0 unless the cell is secret

ctypedef struct Lasting:
    int32_t position, source, holders, first

ctypedef struct Rows:
    int32_t start, size, node_offset, node_width, holder_offset, holder_width


@cython.final
cdef class Encoder:
    cdef Secrets secrets
    cdef tuple tables
    cdef const Reading *readings
    cdef const int32_t *sites
    cdef const Lasting *lasting
    cdef const Rows *rows
    cdef Doings doings
    cdef Traits traits
    cdef const Control *model
    cdef Workspace workspace
    cdef int players, seats, size, reading_count, node_count

    def __cinit__(
        self, Workspace workspace not None, int size, int seats, bytes readings, bytes sites, bytes lasting,
        bytes rows, Doings doings not None, Traits traits not None,
    ):
        self.seats, self.doings, self.traits = seats, doings, traits
        self.workspace, self.model = workspace, workspace.model.control
        self.secrets, self.players, self.size = workspace.core_tables.secrets, workspace.players, size
        self.tables = (readings, sites, lasting, rows)
        self.readings, self.reading_count = <Reading *><char *>readings, len(readings) // sizeof(Reading)
        self.lasting, self.node_count = <Lasting *><char *>lasting, len(lasting) // sizeof(Lasting)
        self.rows = <Rows *><char *>rows
        self.sites = <int32_t *><char *>sites

    def observe(self, Core state not None, int player, array):
        if state._workspace.core_tables.secrets is not self.secrets or not 0 <= player < self.players:
            raise ValueError("The state or the player is not of this match.")
        cdef Borrowed seen = Borrowed(array, self.size * sizeof(float))
        self.encode(state.snapshot, player, <float *>seen.view.buf)

    cdef inline bint knows(self, View view, int piece) noexcept nogil:
        return self.secrets.is_known(view.snapshot, view.player, piece)

    cdef void encode(self, const char *snapshot, int player, float *seen) noexcept nogil:
        cdef const Header *header = <const Header *>snapshot
        cdef View view = View(snapshot, player)
        cdef const Reading *reading
        cdef int index, position
        memset(seen, 0, self.size * sizeof(float))
        seen[player] = 1
        if header.frame_words and header.player >= 0:
            seen[self.seats + header.player] = 1
            if header.player == player:
                seen[self.sites[header.site]] = 1
        for index in range(self.reading_count):
            reading = &self.readings[index]
            if reading.knowers and not read_cell(snapshot + reading.knowers, reading.knowers_width) >> player & 1:
                continue
            position = reading.position
            if not self.knows(view, reading.owner):
                position = reading.hidden_position
            if position >= 0 and self.knows(view, reading.about):
                self.add(view, reading, seen + position)
        for index in range(header.rows if self.node_count else 0):
            self.add_lasting(view, snapshot + self.rows.start + index * self.rows.size, seen)
        self.doings.write(self.secrets, view, <const int64_t *>(snapshot + size_with_rows(self.model, header)), seen)
        self.traits.write(self.secrets, view, seen)

    cdef inline void add(self, View view, const Reading *reading, float *seen) noexcept nogil:
        cdef int64_t value = read_cell(view.snapshot + reading.offset, reading.width)
        cdef uint64_t bits
        cdef int index
        if reading.form == ENCODING_NUMBER:
            seen[0] += min(max(value, reading.low), reading.high)
        elif reading.form == ENCODING_MEMBER:
            self.add_member(view, value, reading.size, reading.first, seen)
        elif reading.form == ENCODING_POOL:
            for index in range(reading.size):
                seen[index] += (<const uint8_t *>view.snapshot)[reading.offset + index]
        else:
            for index in range(reading.words):
                bits = read_cell(view.snapshot + reading.offset + 8 * index, reading.width)
                while bits:
                    value = 64 * index + lowest_bit(bits)
                    self.add_member(view, value, reading.size, reading.first, seen)
                    bits &= bits - 1

    cdef void add_member(self, View view, int64_t member, int size, int first, float *seen) noexcept nogil:
        if 0 <= member < size:
            seen[member if not first or self.knows(view, first + member) else size] += 1

    cdef void add_lasting(self, View view, const char *row, float *seen) noexcept nogil:
        cdef int64_t node = read_cell(row + self.rows.node_offset, self.rows.node_width)
        cdef int64_t holder = read_cell(row + self.rows.holder_offset, self.rows.holder_width)
        cdef const Lasting *lasting
        if 0 <= node < self.node_count:
            lasting = &self.lasting[node]
            if self.knows(view, lasting.source):
                self.add_member(view, holder, lasting.holders, lasting.first, seen + lasting.position)
