# Positions in few words. Most of a state never changes, so a packed position has only the words that have
# been seen to: first its frames and rows, then each such word's difference from the start.


@cython.final
cdef class Packer:
    """Between an `unpack` and the next `pack` the battle may run. At all other times it is at the start."""

    cdef Store start_store, lively_store
    cdef Control *control
    cdef char *position
    cdef const uint64_t *start
    cdef uint32_t *lively
    cdef size_t words, lively_count

    def __cinit__(self):
        self.start_store, self.lively_store = Store(), Store()

    cdef int begin(self, Control *control) except -1 nogil:
        self.control, self.position = control, <char *>&control.header + POSITION_OFFSET
        self.words = (control.state_size - POSITION_OFFSET) // 8
        self.start = <uint64_t *>memcpy(self.start_store.add(8 * self.words), self.position, 8 * self.words)
        self.lively = <uint32_t *>self.lively_store.zeroed(self.words * sizeof(uint32_t))
        return 0

    cdef inline int pack(self, Store onto) except -1 nogil:
        """Zeros at the end are left off, so a position packs alike however many words have livened since."""
        cdef size_t index, frame_words = self.control.header.frame_words, count = self.lively_count
        cdef size_t row_bytes = self.control.header.rows * self.control.row_size
        cdef uint64_t *packed = <uint64_t *>onto.add(8 * (frame_words + self.words) + row_bytes)
        cdef const uint64_t *start = self.start
        cdef const uint32_t *lively = self.lively
        cdef char *position = self.position
        memcpy(packed, self.control.frames.words, 8 * frame_words)
        packed += frame_words
        if RARELY(row_bytes):
            memcpy(packed, first_row(self.control), row_bytes)
            packed += row_bytes // 8
        for index in range(count):
            packed[index] = take_difference(position, start, lively[index])
        if RARELY(memcmp(position, start, 8 * self.words)):
            for index in range(self.words):
                if word_at(position + 8 * index) != start[index]:
                    self.lively[count], packed[count] = index, take_difference(position, start, index)
                    count += 1
            self.lively_count = count
        while count and not packed[count - 1]:
            count -= 1
        onto.used -= 8 * (self.words - count)
        return 0

    cdef inline void unpack(self, const uint64_t *packed, size_t words, size_t frame_words, size_t rows) noexcept nogil:
        """The battle has held these frames before, so it has room for them."""
        cdef const uint64_t *start = self.start
        cdef const uint32_t *lively = self.lively
        cdef char *position = self.position
        cdef size_t index, at, whole = frame_words + rows * self.control.row_size // 8
        memcpy(self.control.frames.words, packed, 8 * frame_words)
        if RARELY(rows):
            memcpy(first_row(self.control), packed + frame_words, 8 * (whole - frame_words))
        for index in range(words - whole):
            at = lively[index]
            write_cell(position + 8 * at, 8, start[at] ^ packed[whole + index])


cdef inline uint64_t take_difference(char *position, const uint64_t *start, size_t at) noexcept nogil:
    cdef uint64_t difference = word_at(position + 8 * at) ^ start[at]
    write_cell(position + 8 * at, 8, start[at])
    return difference
