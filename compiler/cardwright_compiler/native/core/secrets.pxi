# Where a state names its secret pieces: the core's form of cardwright.contract.secrets.

# A variable with a row of cells for each seat.
ctypedef struct BySeat:
    int32_t offset, width, size, blank

ctypedef struct Kind:
    int32_t first, count, seats
    int32_t viewers, zones  # its run of `Secrets.viewers`, which starts with no zone
    int32_t room  # for entries in a trail; 0 if no piece can move unseen
    BySeat known, tracking, cohort, length
    BySeat trail[TRAIL_COLUMNS]

ctypedef struct Piece:
    int32_t kind, back, bit, known_offset, known_stride
    int32_t owner, owner_offset, owner_width
    int32_t zone_offset, zone_width, zone_names, zone_name_count

ctypedef struct Name:
    int32_t piece, stride, rest

ctypedef struct Cell:
    int32_t offset, width, words, is_set, names, name_count, salt, usual
    int32_t owner, owner_stride, about, about_stride

ctypedef struct Frame:
    int32_t words, first_cell, cell_count

# For a node: where a row keeps it and its holder, and the names of that holder if it is of a secret kind.
ctypedef struct Holder:
    int32_t node_offset, node_width, offset, width, names, name_count

ctypedef struct Spot:
    int32_t offset, width

# A cell that may hold a secret value, with its veil.
ctypedef struct Veiled:
    Spot value, knowers, least, most, among

# Where a frame has a value: its first word, or with no words the value itself.
ctypedef struct InFrame:
    int32_t at, words

# An activity of a resume point, which may hold a secret.
ctypedef struct Watched:
    int32_t point, is_telling
    InFrame node, holder

ctypedef struct SecretLine:
    int32_t source, first_holder

ctypedef struct Remembered:
    int32_t offset, width, piece


cdef inline int64_t read_spot(const char *snapshot, Spot spot) noexcept nogil:
    return read_cell(snapshot + spot.offset, spot.width)


cdef inline int64_t read_in_frame(const char *frame, InFrame place) noexcept nogil:
    return word_at(frame + 8 * place.at) if place.words else place.at


cdef inline size_t offset_in(BySeat rows, int seat, int cell) noexcept nogil:
    return rows.offset + seat * rows.size + cell * max(rows.width, -rows.width)


cdef inline int64_t read_row(const char *snapshot, BySeat rows, int seat, int cell) noexcept nogil:
    return read_cell(snapshot + offset_in(rows, seat, cell), rows.width)


cdef inline void write_row(char *snapshot, BySeat rows, int seat, int cell, int64_t value) noexcept nogil:
    write_cell(snapshot + offset_in(rows, seat, cell), rows.width, value)


cdef inline void blank_row(char *snapshot, BySeat rows, int seat) noexcept nogil:
    memset(snapshot + offset_in(rows, seat, 0), rows.blank, rows.size)


cdef inline int tracking(const Kind *kind, const char *snapshot, int seat) noexcept nogil:
    return read_row(snapshot, kind.tracking, seat, 0) if kind.room else 0


cdef inline uint64_t group_of(int back, int64_t owner, int64_t zone) noexcept nogil:
    return (zone + 1 << 32) + (back << 4) + owner + 2


cdef inline uint64_t group_in(const Kind *kind, int back, int64_t place) noexcept nogil:
    return 0 if place < 0 else group_of(back, place // kind.zones - 1, place % kind.zones - 1)


@cython.final
cdef class Secrets:
    cdef tuple tables
    cdef const Kind *kinds
    cdef const int32_t *viewers  # for each zone, the seats that see it
    cdef const Piece *pieces
    cdef const Name *names
    cdef const Cell *cells
    cdef const Frame *frames
    cdef const Holder *holders
    cdef const Remembered *memories
    cdef const Veiled *values
    cdef const Watched *watched
    cdef const SecretLine *lines
    cdef int value_count, watched_count
    cdef bint has_stopped_a_search
    cdef int players, kind_count, piece_count, cell_count, column_count, holder_count, memory_count, actions

    def __cinit__(
        self, bytes kinds, bytes viewers, bytes pieces, bytes names, bytes cells, bytes frames,
        bytes holders, bytes memories, bytes values, bytes watched, bytes lines,
        int players, int cell_count, int columns, int actions
    ):
        """The cells are the state's, then those of one lasting ability's row, then the frames'."""
        self.column_count = columns
        self.tables = (kinds, viewers, pieces, names, cells, frames, holders, memories, values, watched, lines)
        self.watched, self.watched_count = <const Watched *><char *>watched, len(watched) // sizeof(Watched)
        self.lines = <const SecretLine *><char *>lines
        self.values, self.value_count = <const Veiled *><char *>values, len(values) // sizeof(Veiled)
        self.holders, self.holder_count = <const Holder *><char *>holders, len(holders) // sizeof(Holder)
        self.memories = <const Remembered *><char *>memories
        self.memory_count = len(memories) // sizeof(Remembered)
        self.players, self.viewers = players, <const int32_t *><char *>viewers
        self.kinds, self.kind_count = <const Kind *><char *>kinds, len(kinds) // sizeof(Kind)
        self.pieces, self.names = <const Piece *><char *>pieces, <const Name *><char *>names
        self.cells, self.frames = <const Cell *><char *>cells, <const Frame *><char *>frames
        self.piece_count, self.cell_count, self.actions = len(pieces) // sizeof(Piece), cell_count, actions

    cdef inline bint is_known(self, const char *snapshot, int player, int number) noexcept nogil:
        cdef const Piece *piece = &self.pieces[number]
        return not number or has_bit(snapshot + piece.known_offset + player * piece.known_stride, piece.bit)

    cdef bint is_told_by(self, const char *snapshot, const char *frame, int64_t point, int viewer) noexcept nogil:
        """Whether a redeal would leave a secret in this frame."""
        cdef const Watched *watched
        cdef const SecretLine *line
        cdef int64_t holder
        cdef int index
        for index in range(self.watched_count):
            watched = &self.watched[index]
            if watched.point != point:
                continue
            if watched.is_telling:
                return True
            line, holder = &self.lines[read_in_frame(frame, watched.node)], read_in_frame(frame, watched.holder)
            holder = line.first_holder + holder % HOLDER_STRIDE if line.first_holder and holder >= 0 else 0
            if not self.is_known(snapshot, viewer, line.source):
                return True
            if holder < self.piece_count and not self.is_known(snapshot, viewer, holder):
                return True
        return False

    cdef uint64_t group(self, const char *snapshot, int number, bint by_zone) noexcept nogil:
        cdef const Piece *piece = &self.pieces[number]
        cdef int64_t owner = piece.owner, zone = -1
        if piece.owner_width:
            owner = read_cell(snapshot + piece.owner_offset, piece.owner_width)
        if piece.zone_width and (by_zone or owner < 0):
            zone = read_cell(snapshot + piece.zone_offset, piece.zone_width)
        if 0 <= zone < piece.zone_name_count:
            zone = self.names[piece.zone_names + zone].rest
        return group_of(piece.back, owner, zone)

    cdef inline const Holder *holder_in(self, const char *row) noexcept nogil:
        """NULL unless the lasting ability in this row is held by a piece of a secret kind."""
        if not self.holder_count:
            return NULL
        cdef int64_t node = read_cell(row + self.holders.node_offset, self.holders.node_width)
        return &self.holders[node] if 0 <= node < self.holder_count and self.holders[node].name_count else NULL

    cdef void keep_to_viewer(self, char *snapshot, int viewer) noexcept nogil:
        """Takes out what only the rivals know, and what memory and the trail tell of unknown pieces."""
        cdef const Kind *kind
        cdef int index, seat, at
        for index in range(self.memory_count):
            if not self.is_known(snapshot, viewer, self.memories[index].piece):
                write_cell(snapshot + self.memories[index].offset, self.memories[index].width, 0)
        for index in range(self.kind_count):
            kind = &self.kinds[index]
            for seat in range(kind.seats):
                if seat < self.players:
                    self.level_knowledge(snapshot, kind, seat, viewer)
                if kind.room and seat != viewer:
                    blank_row(snapshot, kind.tracking, seat)
                    blank_row(snapshot, kind.cohort, seat)
                    blank_row(snapshot, kind.length, seat)
                    for at in range(TRAIL_COLUMNS):
                        blank_row(snapshot, kind.trail[at], seat)
            if kind.room:
                self.sort_by_back(snapshot, kind, viewer)

    cdef int redraw_values(self, char *snapshot, int viewer, uint64_t *stream) noexcept nogil:
        """Counts the values that the viewer does not know. With no stream, it blanks them."""
        cdef const Veiled *veiled
        cdef int64_t value
        cdef uint64_t among
        cdef int index, unknown = 0
        for index in range(self.value_count):
            veiled = &self.values[index]
            if read_spot(snapshot, veiled.knowers) >> viewer & 1:
                continue
            unknown += 1
            value, among = read_spot(snapshot, veiled.least), read_spot(snapshot, veiled.among)
            if stream != NULL and among:
                for _ in range(below(stream, count_bits(among))):
                    among &= among - 1
                value = lowest_bit(among)
            elif stream != NULL:
                value += below(stream, max(1, read_spot(snapshot, veiled.most) - value + 1))
            write_cell(snapshot + veiled.value.offset, veiled.value.width, value)
        return unknown

    cdef void level_knowledge(self, char *snapshot, const Kind *kind, int seat, int viewer) noexcept nogil:
        cdef const Piece *piece
        cdef char *byte
        cdef int number
        cdef int64_t zone
        for number in range(kind.first, kind.first + kind.count):
            piece = &self.pieces[number]
            zone = read_cell(snapshot + piece.zone_offset, piece.zone_width)
            if not self.viewers[kind.viewers + 1 + zone] & (1 << seat | 1 << viewer):
                byte = snapshot + offset_in(kind.known, seat, 0) + (piece.bit >> 3)
                if self.is_known(snapshot, viewer, number):
                    byte[0] |= 1 << (piece.bit & 7)
                else:
                    byte[0] &= ~(1 << (piece.bit & 7))

    cdef void sort_by_back(self, char *snapshot, const Kind *kind, int viewer) noexcept nogil:
        """Pieces with different backs move apart, and the order between them would hint at their numbers."""
        cdef int64_t[4] values
        cdef int entry, at, column, first
        for entry in range(read_row(snapshot, kind.length, viewer, 0)):
            for column in range(TRAIL_COLUMNS):
                values[column] = read_row(snapshot, kind.trail[column], viewer, entry)
            at, first = entry, -1
            if 0 <= values[TRAIL_PIECE] < kind.count:
                first = 0
                while self.pieces[kind.first + first].back != self.pieces[kind.first + values[TRAIL_PIECE]].back:
                    first += 1
                while at and read_row(snapshot, kind.trail[TRAIL_PIECE], viewer, at - 1) > first:
                    for column in range(TRAIL_COLUMNS):
                        write_row(
                            snapshot, kind.trail[column], viewer, at,
                            read_row(snapshot, kind.trail[column], viewer, at - 1),
                        )
                    at -= 1
            values[TRAIL_PIECE] = first
            for column in range(TRAIL_COLUMNS):
                write_row(snapshot, kind.trail[column], viewer, at, values[column])
