# Cython's view of play.h and the headers that it includes, which explain each name.
from libc.stdint cimport int64_t, uint64_t

from battle cimport Buffer, Control, Header, Option

cdef extern from "play.h" nogil:
    enum:
        INT32_MIN, INT32_MAX

    ctypedef struct Attempt:
        pass

    ctypedef struct Batch:
        uint64_t seed, next, end
        uint64_t *tally
        int players
        Header header
        Buffer frames
        char *tail

    bint usually(int)

    uint64_t BIT(int)
    uint64_t single(int)
    uint64_t single_safely(int)
    bint contains(uint64_t, int)
    bint contains_safely(uint64_t, int)
    uint64_t scan(const void *, int, int)
    uint64_t scan_below(const void *, int, int)
    uint64_t scan_above(const void *, int, int)
    bint holds(const void *, int)
    void add_member(void *, int)
    void drop_member(void *, int)
    uint64_t only_if(uint64_t, int)
    uint64_t drop_first(uint64_t)
    int count(uint64_t)
    int first(uint64_t)
    int first_safely(uint64_t)
    int last_safely(uint64_t)
    int nth_member(uint64_t, int)
    uint64_t word_of(...)
    int cursor_field(uint64_t, int)
    uint64_t past_node(uint64_t)
    uint64_t make_cursor(uint64_t, uint64_t, uint64_t, uint64_t)

    void fail(void *, int, int)
    int plus(void *, int, int, int)
    int minus(void *, int, int, int)
    int times(void *, int, int, int)
    int least(int, int)
    int most(int, int)
    int magnitude(int)
    int floor_divide(int, int)
    int floor_modulo(int, int)
    int checked_magnitude(void *, int, int)
    int checked_divide(void *, int, int, int)
    int checked_modulo(void *, int, int, int)
    int present(void *, int, int)
    int within(void *, int, int, int, int)
    int member_if(void *, int, int, int)
    int member_at(void *, int, uint64_t, int)
    int unknown(void *, int)
    uint64_t span(void *, int, int, int)
    void step(void *, int)
    void exert(void *, int)
    void count_turns(void *, int, int)
    void meet_state(Control *)
    bint is_stack_low(void *)
    bint checks_facts()
    bint confirm(bint)
    bint ATTEMPT(void *, Attempt *, int)
    void end_attempt(void *, Attempt *, int)

    void RESUME_POINT(int)
    void RESUME_AT(int)
    void END_OF_BLOCK(int)
    void LEAVE_BLOCK(int)
    bint block()
    bint is_halted(void *)
    bint is_resuming(void *)
    void pause_at(void *, ...)
    int resume_point(void *)
    const int64_t *pop_frame(void *, size_t)
    void finish(void *, int)

    bint is_logging(void *)
    int log_event(void *, ...)
    int log_step(void *, ...)
    void amend(void *, int, int64_t)

    int draw(void *, int, int)
    void copy_words(void *, const void *, size_t)
    bint is_by_hand(void *)
    bint is_quick(void *, int)
    bint is_scored(void *, int)
    void begin_options(void *)
    void add_option(void *, int, int)
    void add_options(void *, int, uint64_t, int)
    int roll_by_hand(void *, int, const Option *, int)
    int pick_by_hand(void *, int)
    int decide(void *, int, int)

    bint conclude(void *)
    bint next_battle(void *, Batch *)
    bint survives(Control *, void (*)(void *, void *) noexcept nogil, void *)
    void run_guarded(Control *, void (*)(void *, void *) noexcept nogil, void *)
    void run_batch(Control *, Batch, void (*)(void *, void *) noexcept nogil)
