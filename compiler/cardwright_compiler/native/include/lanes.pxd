# Cython's view of lanes.h, which explains each name.
from libc.stdint cimport int32_t

from battle cimport Control
from play cimport Batch

ctypedef void (*PlayBattles)(void *, void *) noexcept nogil

cdef extern from "lanes.h" nogil:
    enum:
        LANE_MIN, LANE_MAX

    ctypedef struct Lanes:
        pass

    ctypedef struct LaneControl:
        Lanes alive, given_up, winner

    Lanes lanes(int)
    bint lanes_any(Lanes)
    Lanes lanes_blend(Lanes, Lanes, Lanes)
    Lanes lanes_single(Lanes, int)
    Lanes lanes_count(Lanes, int)
    Lanes lanes_not(Lanes)
    Lanes lanes_number(Lanes)
    Lanes lanes_occupied(Lanes)
    Lanes lanes_abs(Lanes)
    Lanes lanes_drop_first(Lanes)
    Lanes lanes_first(Lanes, int)
    Lanes lanes_last(Lanes)
    Lanes lanes_add(Lanes, Lanes)
    Lanes lanes_subtract(Lanes, Lanes)
    Lanes lanes_multiply(Lanes, Lanes)
    Lanes lanes_divide(Lanes, Lanes)
    Lanes lanes_modulo(Lanes, Lanes)
    Lanes lanes_min(Lanes, Lanes)
    Lanes lanes_max(Lanes, Lanes)
    Lanes lanes_equal(Lanes, Lanes)
    Lanes lanes_unequal(Lanes, Lanes)
    Lanes lanes_less(Lanes, Lanes)
    Lanes lanes_at_most(Lanes, Lanes)
    Lanes lanes_union(Lanes, Lanes)
    Lanes lanes_intersect(Lanes, Lanes)
    Lanes lanes_difference(Lanes, Lanes)
    Lanes lanes_toggle(Lanes, Lanes)
    Lanes lanes_contains(Lanes, Lanes, int)
    Lanes lanes_nth_member(Lanes, Lanes, int)
    Lanes lanes_lookup(const int32_t *, int, Lanes)
    Lanes lanes_read(const Lanes *, int, Lanes)
    void lanes_write(Lanes, Lanes *, int, Lanes, Lanes)

    void lanes_give_up(void *, Lanes)
    Lanes lanes_going(void *, Lanes)
    Lanes lanes_checked_abs(void *, Lanes, Lanes)
    Lanes lanes_checked_present(void *, Lanes, Lanes)
    Lanes lanes_checked_add(void *, Lanes, Lanes, Lanes)
    Lanes lanes_checked_subtract(void *, Lanes, Lanes, Lanes)
    Lanes lanes_checked_multiply(void *, Lanes, Lanes, Lanes)
    Lanes lanes_checked_divide(void *, Lanes, Lanes, Lanes)
    Lanes lanes_checked_modulo(void *, Lanes, Lanes, Lanes)
    Lanes lanes_checked_member_at(void *, Lanes, Lanes, Lanes)
    Lanes lanes_checked_within(void *, Lanes, Lanes, Lanes, Lanes)
    void lanes_step(void *)
    void lanes_finish(void *, Lanes, Lanes)
    Lanes lanes_draw(void *, Lanes, int, Lanes, Lanes)

    Lanes lanes_refill(void *, Batch *)
    void lanes_tally(Batch *, Lanes, int, Lanes)
    void lanes_play_alone(void *, Control *, Batch *, PlayBattles)
    void run_quicker(Control *, Batch, PlayBattles *)
