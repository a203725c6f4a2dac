# Draws afresh which cards changed hands unseen. cardwright._secrets explains the plan.

ctypedef struct Stray:
    uint64_t stock  # the group whose card this could be
    uint64_t group
    int64_t came_from, missed_by
    int32_t number  # of the piece, and then of its position among the cards


cdef int by_group(const void *one, const void *other) noexcept nogil:
    cdef const Stray *a = <const Stray *>one
    cdef const Stray *b = <const Stray *>other
    if a.group != b.group:
        return -1 if a.group < b.group else 1
    return a.came_from - b.came_from or a.missed_by - b.missed_by or a.number - b.number


cdef int by_stock(const void *one, const void *other) noexcept nogil:
    cdef const Stray *a = <const Stray *>one
    cdef const Stray *b = <const Stray *>other
    return a.number - b.number if a.stock == b.stock else -1 if a.stock < b.stock else 1


cdef void shuffle(
    uint64_t *stream, const int32_t *cards, const uint64_t *groups, int count, int32_t *shuffled
) noexcept nogil:
    """Each run of cards in one group is shuffled apart."""
    cdef int index, other, first = 0
    for index in range(count):
        if groups[index] != groups[first]:
            first = index
        other = first + below(stream, index - first + 1)
        shuffled[index] = shuffled[other]
        shuffled[other] = cards[index]


@cython.final
cdef class Strays:
    cdef Secrets secrets
    cdef Store memory
    cdef int count  # of unknown pieces, or 0 if none has strayed
    cdef Stray *strays
    cdef uint64_t *stocks
    cdef int32_t *pool
    cdef int32_t *drawn

    def __cinit__(self, Secrets secrets):
        cdef int count = secrets.piece_count
        self.secrets, self.memory = secrets, Store()
        self.strays = <Stray *>self.memory.zeroed(count * (sizeof(Stray) + 8 + 2 * sizeof(int32_t)))
        self.stocks = <uint64_t *>(self.strays + count)
        self.pool = <int32_t *>(self.stocks + count)
        self.drawn = self.pool + count

    cdef void study(
        self, const char *truth, int viewer, const int32_t *cards, const uint64_t *groups, int count
    ) noexcept nogil:
        cdef const Piece *piece
        cdef int64_t came_from, missed_by
        cdef int index
        self.count = 0
        for index in range(count):
            piece = &self.secrets.pieces[cards[index]]
            came_from = read_cell(truth + piece.origin_offset, piece.origin_width)
            missed_by = read_cell(truth + piece.missed_offset, piece.missed_width)
            self.strays[index] = Stray(groups[index], groups[index], came_from, missed_by, cards[index])
            if missed_by:
                self.count = count
            if missed_by >> viewer & 1:
                self.strays[index].stock = self.secrets.group_at(
                    cards[index], came_from if came_from < FIRST_UNOWNED else -1, came_from - FIRST_UNOWNED - 1
                )
        qsort(self.strays, self.count, sizeof(Stray), by_stock)
        for index in range(self.count):
            self.pool[index], self.stocks[index] = self.strays[index].number, self.strays[index].stock
        qsort(self.strays, self.count, sizeof(Stray), by_group)
        for index in range(self.count):
            self.strays[index].number = index
        qsort(self.strays, self.count, sizeof(Stray), by_stock)

    cdef void draw(self, uint64_t *stream, int32_t *cards, char *dealt) noexcept nogil:
        """Lists the cards group by group, and marks the new strays in the dealt state."""
        cdef const Piece *piece
        cdef int index
        shuffle(stream, self.pool, self.stocks, self.count, self.drawn)
        for index in range(self.count):
            cards[self.strays[index].number] = self.drawn[index]
            piece = &self.secrets.pieces[self.drawn[index]]
            write_cell(dealt + piece.origin_offset, piece.origin_width, self.strays[index].came_from)
            write_cell(dealt + piece.missed_offset, piece.missed_width, self.strays[index].missed_by)
