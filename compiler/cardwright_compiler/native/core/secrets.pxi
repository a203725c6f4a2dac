# Where a state names its secret pieces: the core's form of cardwright._secrets.

ctypedef struct Piece:
    int32_t back, bit, known_offset, known_stride
    int32_t owner, owner_offset, owner_width
    int32_t zone_offset, zone_width, zone_names, zone_name_count
    int32_t missed_offset, missed_width, origin_offset, origin_width

ctypedef struct Name:
    int32_t piece, stride, rest

ctypedef struct Cell:
    int32_t offset, width, words, is_set, names, name_count, salt, usual
    int32_t owner, owner_stride, about, about_stride

ctypedef struct Frame:
    int32_t words, first_cell, cell_count


@cython.final
cdef class Secrets:
    cdef tuple tables
    cdef const Piece *pieces
    cdef const Name *names
    cdef const Cell *cells
    cdef const Frame *frames
    cdef int piece_count, cell_count, column_count, actions

    def __cinit__(self, bytes pieces, bytes names, bytes cells, bytes frames, int cell_count, int columns, int actions):
        """The cells are the state's, then those of one lasting ability's row, then the frames'."""
        self.column_count = columns
        self.tables = (pieces, names, cells, frames)
        self.pieces, self.names = <const Piece *><char *>pieces, <const Name *><char *>names
        self.cells, self.frames = <const Cell *><char *>cells, <const Frame *><char *>frames
        self.piece_count, self.cell_count, self.actions = len(pieces) // sizeof(Piece), cell_count, actions

    cdef inline bint is_known(self, const char *snapshot, int player, int number) noexcept nogil:
        cdef const Piece *piece = &self.pieces[number]
        return not number or has_bit(snapshot + piece.known_offset + player * piece.known_stride, piece.bit)

    cdef uint64_t group(self, const char *snapshot, int number) noexcept nogil:
        cdef const Piece *piece = &self.pieces[number]
        cdef int64_t owner = piece.owner, zone = -1
        if piece.owner_width:
            owner = read_cell(snapshot + piece.owner_offset, piece.owner_width)
        if piece.zone_width:
            zone = read_cell(snapshot + piece.zone_offset, piece.zone_width)
        return self.group_at(number, owner, zone)

    cdef uint64_t group_at(self, int number, int64_t owner, int64_t zone) noexcept nogil:
        cdef const Piece *piece = &self.pieces[number]
        if owner >= 0:
            zone = -1
        if 0 <= zone < piece.zone_name_count:
            zone = self.names[piece.zone_names + zone].rest
        return (zone + 1 << 32) + (piece.back << 4) + owner + 2
