# Cython's view of battle.h, which explains each name.
from libc.stdint cimport int8_t, int32_t, int64_t, uint32_t, uint64_t

include "contract.pxi"

cdef extern from "battle.h" nogil:
    enum:
        NO_ANSWER

    const uint64_t GOLDEN_RATIO

    ctypedef struct Option:
        int32_t action, weight

    ctypedef struct Buffer:
        int64_t *words
        size_t used, room

    ctypedef struct Control:
        int32_t policies[MOST_PLAYERS]
        int32_t answer, wants_scores, logging, turns_withheld
        Option *options
        int32_t option_count, lowest_face
        uint64_t alike_faces, changed
        Buffer frames, log
        size_t state_size, row_size, stack_needed
        int32_t turns_left, attempt_turns_left
        Header header

    ctypedef struct Rules:
        size_t battle_size, state_size, tables_offset, tables_size, most_memory, row_size
        int32_t most_options, most_rows
        void (*prepare)(Control *) noexcept nogil
        void (*muster)(Control *) noexcept nogil
        void (*run)(Control *) noexcept nogil
        int (*tallied)(Control *, int32_t *) noexcept nogil
        int (*survey)(Control *, int32_t *) noexcept nogil
        void (*playouts)(Control *, uint64_t, uint64_t, uint64_t, int, uint64_t *) noexcept nogil

    bint RARELY(bint)
    size_t size_with_rows(const Control *, const Header *)
    void *first_row(void *)
    uint64_t mix(uint64_t)
    void seed_streams(Header *, uint64_t seed, uint64_t battle, int players)
    void skip_draw(uint64_t *stream)
    uint32_t below(uint64_t *stream, uint32_t bound)
    bint reserve(Buffer *, size_t more)
