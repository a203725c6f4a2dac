# Cards that are ready to be put in any match. `cardwright._prepared` writes these records.

# What a stamp counts from.
cdef enum:
    FROM_ZERO, FROM_PIECE, FROM_NODE, FROM_WORD, COUNTERS

# What a piece brings with it.
cdef enum:
    BRINGS_PART, BRINGS_SPARES, BRINGS_TOKEN

# What a card's name stands for in a slot.
cdef enum:
    MEANS_ROW, MEANS_NAMED, MEANS_FIRST_SPARE, MEANS_SPARES

cdef enum:
    OFFERS_NOTHING, OFFERS_ONCE, OFFERS_TO_EACH

# A variable's cells. One that the build lacks has none.
ctypedef struct Column:
    int32_t offset, width, length

# A word to write. Its place moves by `stride` with one counter, and another is added to its value.
ctypedef struct Stamp:
    int32_t offset, end, width, stride, moves_with, adds
    int64_t value

# A set that has the piece itself, or else every piece of a kind.
ctypedef struct Membership:
    int32_t offset, width, kind

# A part goes in the `sets` of some faces. The spares of one line have a `key` among the card's.
ctypedef struct Dependant:
    int32_t brings, card, count, key
    uint32_t faces
    Column sets

ctypedef struct Reference:
    int32_t means, position, words, kind, subject

# What of a node depends on the other pieces. `listener` is -1 unless it listens.
ctypedef struct Ability:
    int32_t number, holder, is_shared, memory, offers
    int32_t kind, listener, is_printed, always_applies, is_lasting

ctypedef struct About:
    int32_t kind, name, folded_name, is_individual, keys, nodes, words
    int32_t stamps, memberships, dependants, references, abilities
    Column row

ctypedef struct Card:
    About about
    const Stamp *stamps
    const Membership *memberships
    const Dependant *dependants
    const Reference *references
    const Ability *abilities

ctypedef struct PieceKind:
    int32_t first, capacity, faces, first_listener, blank  # `blank` is -1 unless its pieces come and go
    Column owner, face, present, copy, printed_as  # these are in the state, and the rest in the tables
    Column place, section, card, twins, with_twins, first_cursor, indirect, memories

ctypedef struct Capacities:
    int32_t kinds, pieces, listeners, cards, tokens, phrases, memory, offers, arguments, cells, memory_width
    Column node_memory, node_offer, node_values, node_cells

ctypedef struct Entry:
    int32_t card, face, section, owner, place

ctypedef struct Match:
    const Entry *entries
    const Stamp *settings
    int32_t entry_count, setting_count
    BriefRun run
    double seconds  # that its battles took, or below 0 if they have no tally


cdef inline void put(char *record, Column column, int index, int64_t value) noexcept nogil:
    if index < column.length:
        write_cell(record + column.offset + index * column.width, column.width, value)


cdef inline void put_member(char *record, Column column, int index, int member) noexcept nogil:
    if index < column.length and member < 8 * column.width:
        record[column.offset + index * column.width + (member >> 3)] |= 1 << (member & 7)


cdef void put_first_members(char *cell, int width, int count) noexcept nogil:
    count = min(count, 8 * width)
    memset(cell, 255, count >> 3)
    if count & 7:
        cell[count >> 3] |= (1 << (count & 7)) - 1


cdef void press(char *tables, const Stamp *stamps, int count, const int32_t *counters) noexcept nogil:
    cdef const Stamp *stamp
    cdef int index
    cdef int64_t offset
    for index in range(count):
        stamp = &stamps[index]
        offset = stamp.offset + <int64_t>stamp.stride * counters[stamp.moves_with]
        if offset < stamp.end:
            write_cell(tables + offset, stamp.width, stamp.value + counters[stamp.adds])
