/* Many battles at once, one in each lane of a vector. A flag is all ones or all zeros, and `mask` has the
 * lanes that a statement is for. A lane that may have met a fault is given up, and played again alone. */
#ifndef CARDWRIGHT_LANES_H
#define CARDWRIGHT_LANES_H

#include <time.h>

#include "play.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#define EACH_LANE for (int lane = 0; lane < LANES; lane++)
#define UNSIGNED(x) ((UnsignedLanes)(x))
#define LANEWISE(name, value) INLINE Lanes lanes_##name(Lanes x, Lanes y) { return (Lanes)(value); }

/* An operation on a set is told the `size` of its domain, or a lane's bits if that is less. Where it is 0, the
 * member is a number, and may be any at all. */
#if defined(NARROW_LANES) && defined(__AVX2__)
#include "narrow_lanes.h"
#else
#include "wide_lanes.h"
#endif

typedef struct {
    Lanes alive, given_up, winner;
    LaneStreams streams[1 + MOST_PLAYERS];
    uint64_t battles[LANES];
    int steps;
} LaneControl;

#define LANE_CONTROL(w) ((LaneControl *)(w))

/* ---- Operations */

INLINE int lanes_any(Lanes mask) { return lanes_bits(mask) != 0; }

LANEWISE(add, UNSIGNED(x) + UNSIGNED(y))
LANEWISE(subtract, UNSIGNED(x) - UNSIGNED(y))
LANEWISE(multiply, UNSIGNED(x) * UNSIGNED(y))
LANEWISE(equal, x == y)
LANEWISE(unequal, x != y)
LANEWISE(less, x < y)
LANEWISE(at_most, x <= y)
LANEWISE(union, x | y)
LANEWISE(intersect, x & y)
LANEWISE(difference, x & ~y)
LANEWISE(toggle, x ^ y)

INLINE Lanes lanes_not(Lanes flag) { return ~flag; }
INLINE Lanes lanes_number(Lanes flag) { return flag & 1; }
INLINE Lanes lanes_occupied(Lanes set) { return set != 0; }
INLINE Lanes lanes_abs(Lanes x) { return lanes_max(x, lanes_subtract(lanes(0), x)); }
INLINE Lanes lanes_drop_first(Lanes set) { return set & lanes_subtract(set, lanes(1)); }

INLINE Lanes lanes_last(Lanes set) {
    for (int shift = 1; shift < 8 * sizeof(Lane); shift *= 2) set |= (Lanes)(UNSIGNED(set) >> shift);
    return lanes_count(set, 8 * sizeof(Lane)) - 1;
}

/* A divisor that could trap belongs to a lane that is idle or given up. */
INLINE Lanes lanes_modulo(Lanes x, Lanes y) {
    y = lanes_blend((y == 0) | (y == -1), lanes(1), y);
    Lanes rest = x % y;
    return rest + (y & (rest != 0) & ((x ^ y) < 0));
}

INLINE Lanes lanes_divide(Lanes x, Lanes y) {
    Lanes safe = lanes_blend((y == 0) | (y == -1), lanes(1), y);
    return lanes_blend(y == -1, lanes_subtract(lanes(0), x), x / safe + ((x % safe != 0) & ((x ^ safe) < 0)));
}

INLINE Lanes lanes_read(const Lanes *cells, int length, Lanes index) {
    Lanes found = cells[0];
    _Pragma("GCC unroll 32") for (int i = 1; i < length; i++) found = where_equal(index, i, cells[i], found);
    return found;
}

INLINE void lanes_write(Lanes mask, Lanes *cells, int length, Lanes index, Lanes value) {
    index |= ~mask;
    _Pragma("GCC unroll 32") for (int i = 0; i < length; i++) cells[i] = where_equal(index, i, value, cells[i]);
}

/* ---- Faults. A doubt is enough, since the battle is then played again. */

INLINE void lanes_give_up(void *w, Lanes mask) { LANE_CONTROL(w)->given_up |= mask; }
INLINE Lanes lanes_going(void *w, Lanes mask) { return mask & LANE_CONTROL(w)->alive & ~LANE_CONTROL(w)->given_up; }

#define CHECKED(name, is_doubtful, value) \
    INLINE Lanes lanes_checked_##name(void *w, Lanes mask, Lanes x, Lanes y) { \
        lanes_give_up(w, mask & (is_doubtful)); \
        return value; \
    }

CHECKED(add, ((lanes_add(x, y) ^ x) & (lanes_add(x, y) ^ y)) < 0, lanes_add(x, y))
CHECKED(subtract, ((x ^ y) & (lanes_subtract(x, y) ^ x)) < 0, lanes_subtract(x, y))
CHECKED(multiply, may_overflow_product(x, y), lanes_multiply(x, y))
CHECKED(divide, (y == 0) | (x == LANE_MIN), lanes_divide(x, y))
CHECKED(modulo, y == 0, lanes_modulo(x, y))
CHECKED(member_at, ~lanes_contains(y, x, 0), x)

INLINE Lanes lanes_checked_abs(void *w, Lanes mask, Lanes x) { lanes_give_up(w, mask & (x == LANE_MIN)); return lanes_abs(x); }
INLINE Lanes lanes_checked_present(void *w, Lanes mask, Lanes x) { lanes_give_up(w, mask & (x < 0)); return x; }

INLINE Lanes lanes_checked_within(void *w, Lanes mask, Lanes x, Lanes low, Lanes high) {
    lanes_give_up(w, mask & ((x < low) | (x > high)));
    return x;
}

/* One count serves all lanes: no battle can reach the limit without being under way when it wraps. */
INLINE void lanes_step(void *w) {
    if (RARELY(++LANE_CONTROL(w)->steps == MOST_STEPS)) {
        LANE_CONTROL(w)->steps = 0;
        lanes_give_up(w, LANE_CONTROL(w)->alive);
    }
}

INLINE void lanes_finish(void *w, Lanes mask, Lanes winner) {
    LANE_CONTROL(w)->winner = lanes_blend(mask, winner, LANE_CONTROL(w)->winner);
    LANE_CONTROL(w)->alive &= ~mask;
}

/* ---- Chance */

/* The stream is that of chance if `seats` is 0, or else the chooser's. */
INLINE Lanes lanes_draw(void *w, Lanes mask, int seats, Lanes chooser, Lanes bound) {
    LaneControl *control = LANE_CONTROL(w);
    if (seats && !lanes_any(mask & (bound > 1))) return lanes(0); /* Many a choice is forced in every battle. */
    return drawn_below(control->streams + (seats > 0), most(seats, 1), mask, chooser, bound, &control->given_up);
}

/* ---- Driving */

#define EACH_LANE_OF(mask) \
    for (unsigned left = lanes_bits(mask) & UINT32_MAX / ((1 << BITS_A_LANE) - 1), lane; \
         left && (lane = first(left) / BITS_A_LANE, 1); left &= left - 1)

/* Starts new battles in the idle lanes, and gives their mask. */
INLINE Lanes lanes_refill(void *w, Batch *batch) {
    LaneControl *control = LANE_CONTROL(w);
    Lanes fresh = ~control->alive;
    EACH_LANE_OF(~control->alive) {
        if (RARELY(batch->next == batch->end)) {
            fresh[lane] = 0;
            continue;
        }
        Header seeded;
        seed_streams(&seeded, batch->seed, control->battles[lane] = batch->next++, batch->players);
        for (int stream = 0; stream <= batch->players; stream++)
            start_stream(&control->streams[stream], lane, seeded.streams[stream]);
    }
    control->alive |= fresh;
    return fresh;
}

/* Each lane's value counts from that place in the tally. */
INLINE void lanes_tally(Batch *batch, Lanes mask, int zero, Lanes values) {
    EACH_LANE_OF(mask) batch->tally[zero + values[lane]]++;
}

static __attribute__((unused)) void lanes_play_alone(void *w, Control *c, Batch *batch, void (*play_battles)(void *, void *)) {
    LaneControl *control = LANE_CONTROL(w);
    EACH_LANE_OF(control->given_up) {
        Batch one = *batch;
        one.end = (one.next = control->battles[lane]) + 1;
        if (!survives(c, play_battles, &one)) batch->tally[TALLY_ABORTED]++;
    }
    control->alive &= ~control->given_up;
    control->given_up = lanes(0);
}

/* Lanes pay only while battles take much the same path, so both ways are timed and the quicker is kept. */
static __attribute__((unused)) void run_quicker(Control *c, Batch batch, void (*ways[2])(void *, void *)) {
    enum { TRIAL = 1000, SMALLEST_TIMED = 500 };
    static _Atomic uint64_t nanoseconds[2], played[2];
    uint64_t battles = batch.end - batch.next;
    int is_trial = played[0] < TRIAL || played[1] < TRIAL;
    int way = is_trial ? played[1] < played[0] : (double)nanoseconds[1] / played[1] < (double)nanoseconds[0] / played[0];
    struct timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    run_batch(c, batch, ways[way]);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    if (battles < SMALLEST_TIMED && played[way] >= SMALLEST_TIMED) return;
    nanoseconds[way] += (end.tv_sec - start.tv_sec) * 1000000000LL + (end.tv_nsec - start.tv_nsec);
    played[way] += battles;
}

#endif
