# Memory that frees itself, cells of a state, and hashing.

cdef extern from * nogil:
    """
    #if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    #error "The compiled engine needs a little-endian processor."
    #endif
    static inline uint64_t folded_product(uint64_t a, uint64_t b) {
    #ifdef __SIZEOF_INT128__
        __uint128_t product = (__uint128_t)a * b;
        return (uint64_t)product ^ (uint64_t)(product >> 64);
    #else
        return mix(mix(a) + b);
    #endif
    }
    """
    uint64_t folded_product(uint64_t, uint64_t)
    int count_bits "__builtin_popcountll"(uint64_t)
    int lowest_bit "__builtin_ctzll"(uint64_t)
    void prefetch "__builtin_prefetch"(const void *)

cdef enum:
    CACHE_LINE = 64


cdef int out_of_memory() except -1 with gil:
    raise MemoryError


@cython.final
cdef class Store:
    """A block of bytes that can grow, and so move."""

    cdef char *data
    cdef size_t used, room

    def __dealloc__(self):
        free(self.data)

    cdef inline void *add(self, size_t size) except NULL nogil:
        if RARELY(self.used + size >= self.room):
            self.grow(self.used + size)
        self.used += size
        return self.data + self.used - size

    cdef int grow(self, size_t needed) except -1 nogil:
        cdef size_t room = needed + needed // 2 + 256
        cdef char *data = <char *>realloc(self.data, room)
        if data == NULL:
            out_of_memory()
        self.data, self.room = data, room
        return 0

    cdef void *zeroed(self, size_t size) except NULL nogil:
        """Starts again with this many zeros."""
        if size < self.room:
            memset(self.data, 0, size)
        else:
            self.drop()
            self.data = <char *>calloc(size + 1, 1)
            if self.data == NULL:
                out_of_memory()
            self.room = size + 1
        self.used = size
        return self.data

    cdef void drop(self) noexcept nogil:
        free(self.data)
        self.data, self.used, self.room = NULL, 0, 0


@cython.final
cdef class Borrowed:
    """The memory of an array of exactly this size, held until this object goes."""

    cdef Py_buffer view

    def __cinit__(self, array, Py_ssize_t size):
        PyObject_GetBuffer(array, &self.view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
        if self.view.len != size:
            raise ValueError("The array has the wrong size.")

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef inline uint64_t word_at(const char *place) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, place, 8)
    return word


cdef inline int64_t read_cell(const char *place, int width) noexcept nogil:
    """A negative width is that of a signed cell."""
    if width == -1:
        return (<int8_t *>place)[0]
    if width == 1:
        return (<uint8_t *>place)[0]
    if width == -2:
        return (<int16_t *>place)[0]
    if width == 2:
        return (<uint16_t *>place)[0]
    if width == -4:
        return (<int32_t *>place)[0]
    if width == 4:
        return (<uint32_t *>place)[0]
    return <int64_t>word_at(place)


cdef inline void write_cell(char *place, int width, int64_t value) noexcept nogil:
    if width == 1 or width == -1:
        memcpy(place, &value, 1)
    elif width == 2 or width == -2:
        memcpy(place, &value, 2)
    elif width == 4 or width == -4:
        memcpy(place, &value, 4)
    else:
        memcpy(place, &value, 8)


cdef inline bint has_bit(const char *place, int bit) noexcept nogil:
    return <uint8_t>place[bit >> 3] >> (bit & 7) & 1


ctypedef struct Key:
    uint64_t low, high


cdef inline Key hash_words(const char *data, size_t size) noexcept nogil:
    """128 bits. No product waits for another, and each place in the data has salts of its own."""
    cdef uint64_t low = size, high = 0, first, second
    cdef uint64_t left = 0xA0761D6478BD642FULL, right = 0xE7037ED1A0B428DBULL
    cdef size_t at = 0
    while at < size:
        first = word_at(data + at)
        second = word_at(data + at + 8) if at + 8 < size else 0
        low += folded_product(first ^ left, second ^ right)
        left += 0x8EBC6AF09C88C6E3ULL
        high += folded_product(first ^ right, second ^ left)
        left += 0x8EBC6AF09C88C6E3ULL
        right += 0x589965CC75374CC3ULL
        at += 16
    return Key(mix(low), high)


cdef inline uint64_t hash_quickly(const char *data, size_t size) noexcept nogil:
    """64 bits, in a third of the time, for where a rare clash does no harm."""
    cdef uint64_t total = word_at(data + size - 8) if size % 16 else 0, salt = 0xA0761D6478BD642FULL
    cdef size_t pair
    for pair in range(size // 16):
        total += folded_product(word_at(data + 16 * pair) ^ salt, word_at(data + 16 * pair + 8) - salt)
        salt += 0x8EBC6AF09C88C6E3ULL
    return mix(total)
