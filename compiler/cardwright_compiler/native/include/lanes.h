/* Many battles at once, one in each lane of a vector. A flag is all ones or all zeros, and `mask` has the
 * lanes that a statement is for. A lane that may have met a fault is given up, and played again alone. */
#ifndef CARDWRIGHT_LANES_H
#define CARDWRIGHT_LANES_H

#include <time.h>

#include "play.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif
#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

typedef int32_t Lanes __attribute__((vector_size(4 * LANES)));
typedef uint32_t UnsignedLanes __attribute__((vector_size(4 * LANES)));
typedef uint64_t LanePairs __attribute__((vector_size(4 * LANES)));

#define EACH_LANE for (int lane = 0; lane < LANES; lane++)
#define UNSIGNED(x) ((UnsignedLanes)(x))

typedef struct {
    Lanes alive, given_up, winner;
    Lanes states[1 + MOST_PLAYERS], increments[1 + MOST_PLAYERS];
    uint64_t battles[LANES];
    int steps;
} LaneControl;

#define LANE_CONTROL(w) ((LaneControl *)(w))

INLINE Lanes lanes(int x) { return (Lanes){0} + x; }

/* ---- What differs between processors */

#if defined(__AVX512F__)
INLINE unsigned lanes_bits(Lanes mask) { return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask); }
INLINE LanePairs low_product(LanePairs x, LanePairs y) { return (LanePairs)_mm512_mul_epu32((__m512i)x, (__m512i)y); }
INLINE Lanes lanes_shifted(Lanes x, Lanes by) { return (Lanes)_mm512_srlv_epi32((__m512i)x, (__m512i)by); }
INLINE Lanes lanes_single(Lanes member) { return (Lanes)_mm512_sllv_epi32((__m512i)lanes(1), (__m512i)member); }
INLINE Lanes permuted(Lanes row, Lanes index) { return (Lanes)_mm512_permutexvar_epi32((__m512i)index, (__m512i)row); }
#elif defined(__AVX2__)
INLINE unsigned lanes_bits(Lanes mask) { return _mm256_movemask_ps((__m256)mask); }
INLINE LanePairs low_product(LanePairs x, LanePairs y) { return (LanePairs)_mm256_mul_epu32((__m256i)x, (__m256i)y); }
INLINE Lanes lanes_shifted(Lanes x, Lanes by) { return (Lanes)_mm256_srlv_epi32((__m256i)x, (__m256i)by); }
INLINE Lanes lanes_single(Lanes member) { return (Lanes)_mm256_sllv_epi32((__m256i)lanes(1), (__m256i)member); }
INLINE Lanes permuted(Lanes row, Lanes index) { return (Lanes)_mm256_permutevar8x32_epi32((__m256i)row, (__m256i)index); }
#else
INLINE unsigned lanes_bits(Lanes mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
INLINE LanePairs low_product(LanePairs x, LanePairs y) { return (x & UINT32_MAX) * (y & UINT32_MAX); }
INLINE Lanes lanes_shifted(Lanes x, Lanes by) { return (Lanes)(UNSIGNED(x) >> UNSIGNED(by & 31)) & (UNSIGNED(by) < 32); }
INLINE Lanes lanes_single(Lanes member) { return (Lanes)(UNSIGNED(lanes(1)) << UNSIGNED(member & 31)) & (UNSIGNED(member) < 32); }
INLINE Lanes permuted(Lanes row, Lanes index) { EACH_LANE index[lane] = row[index[lane] & 3]; return index; }
#endif

#if LANES == 8
#define BYTES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)
#define BITS_IN_A_NIBBLE BYTES(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)
/* Each byte of the index picks from a row of 16. This is far quicker than moving words across the vector. */
INLINE Lanes picked(__m256i row, Lanes index) { return (Lanes)_mm256_shuffle_epi8(row, (__m256i)index); }
#endif

INLINE Lanes lanes_count(Lanes set, int size) {
#if LANES == 8
    if (size <= 8) return picked(BITS_IN_A_NIBBLE, set & 15) + picked(BITS_IN_A_NIBBLE, set >> 4 & 15);
#endif
#if defined(__AVX512VPOPCNTDQ__)
    return (Lanes)_mm512_popcnt_epi32((__m512i)set);
#else
    UnsignedLanes sums = UNSIGNED(set) - (UNSIGNED(set) >> 1 & 0x55555555);
    sums = (sums & 0x33333333) + (sums >> 2 & 0x33333333);
    return (Lanes)(((sums + (sums >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
#endif
}

/* ---- Operations */

#define LANEWISE(name, value) INLINE Lanes lanes_##name(Lanes x, Lanes y) { return (Lanes)(value); }

INLINE int lanes_any(Lanes mask) { return lanes_bits(mask) != 0; }
INLINE Lanes lanes_blend(Lanes mask, Lanes then, Lanes otherwise) {
#if defined(__AVX512F__)
    /* One instruction, and none of the slow moves to and from the mask registers that the compiler would pick. */
    if (!__builtin_constant_p(mask[0]))
        return (Lanes)_mm512_ternarylogic_epi32((__m512i)mask, (__m512i)then, (__m512i)otherwise, 0xCA);
#elif defined(__AVX2__)
    if (!__builtin_constant_p(mask[0])) return (Lanes)_mm256_blendv_ps((__m256)otherwise, (__m256)then, (__m256)mask);
#endif
    return (then & mask) | (otherwise & ~mask);
}

LANEWISE(add, UNSIGNED(x) + UNSIGNED(y))
LANEWISE(subtract, UNSIGNED(x) - UNSIGNED(y))
LANEWISE(multiply, UNSIGNED(x) * UNSIGNED(y))
#if defined(__AVX512F__)
LANEWISE(min, _mm512_min_epi32((__m512i)x, (__m512i)y))
LANEWISE(max, _mm512_max_epi32((__m512i)x, (__m512i)y))
#elif defined(__AVX2__)
LANEWISE(min, _mm256_min_epi32((__m256i)x, (__m256i)y))
LANEWISE(max, _mm256_max_epi32((__m256i)x, (__m256i)y))
#else
LANEWISE(min, lanes_blend(x < y, x, y))
LANEWISE(max, lanes_blend(x > y, x, y))
#endif
LANEWISE(equal, x == y)
LANEWISE(unequal, x != y)
LANEWISE(less, x < y)
LANEWISE(at_most, x <= y)
LANEWISE(union, x | y)
LANEWISE(intersect, x & y)
LANEWISE(difference, x & ~y)
LANEWISE(toggle, x ^ y)
LANEWISE(contains, -(lanes_shifted(x, y) & 1))

INLINE Lanes lanes_not(Lanes flag) { return ~flag; }
INLINE Lanes lanes_number(Lanes flag) { return flag & 1; }
INLINE Lanes lanes_occupied(Lanes set) { return set != 0; }
INLINE Lanes lanes_abs(Lanes x) { return lanes_max(x, lanes_subtract(lanes(0), x)); }
INLINE Lanes lanes_drop_first(Lanes set) { return set & lanes_subtract(set, lanes(1)); }

/* The exponent of the lowest bit, as a float. An empty set gives -127. */
INLINE Lanes lowest_bit(Lanes set) {
    typedef float Floats __attribute__((vector_size(4 * LANES)));
    return ((Lanes)__builtin_convertvector(set & lanes_subtract(lanes(0), set), Floats) >> 23 & 255) - 127;
}

INLINE Lanes lanes_first(Lanes set) { return lanes_max(lowest_bit(set), lanes(-1)); }

INLINE Lanes lanes_last(Lanes set) {
    for (int shift = 1; shift < 32; shift *= 2) set |= (Lanes)(UNSIGNED(set) >> shift);
    return lanes_count(set, 32) - 1;
}

INLINE Lanes lanes_nth_member(Lanes set, Lanes n, int size) {
#if LANES == 8
    if (size <= 8) {
        /* The positions of a nibble's bits, in two bits each. */
        __m256i positions = BYTES(0, 0, 1, 4, 2, 8, 9, 36, 3, 12, 13, 52, 14, 56, 57, (char)228);
        Lanes low = set & 15, below = picked(BITS_IN_A_NIBBLE, low), is_low = n < below;
        Lanes packed = lanes_blend(is_low, picked(positions, low), picked(positions, set >> 4 & 15));
        n = lanes_subtract(n, below & ~is_low);
        return (lanes_shifted(packed, lanes_add(n, n)) & 3) | (4 & ~is_low);
    }
#endif
    _Pragma("GCC unroll 32") for (int i = 0; i < size - 1; i++) set &= lanes_add(set, n > i);
    return lowest_bit(set);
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

/* A table is padded to a whole number of the widest vectors. */
INLINE Lanes lanes_lookup(const int32_t *table, int length, Lanes index) {
    Lanes found = lanes(0), row;
#if LANES == 8
    int every_bit = 0; /* The C compiler works this out. */
    _Pragma("GCC unroll 128") for (int i = 0; i < least(length, 128); i++) every_bit |= table[i];
    if (length <= 128 && every_bit >> 8 == 0) {
        _Pragma("GCC unroll 8") for (int start = 0; start < length; start += 16) {
            const int32_t *t = table + start;
            __m256i bytes = BYTES(t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7],
                                  t[8], t[9], t[10], t[11], t[12], t[13], t[14], t[15]);
            row = picked(bytes, index | ~255); /* A byte of the index with its top bit set picks 0. */
            found = start ? lanes_blend(index >= start, row, found) : row;
        }
        return found;
    }
#endif
    if (length > 8 * LANES) {
        EACH_LANE found[lane] = table[(unsigned)index[lane] < (unsigned)length ? index[lane] : 0];
        return found;
    }
    _Pragma("GCC unroll 8") for (int start = 0; start < length; start += LANES) {
        memcpy(&row, table + start, sizeof row);
        found = start ? lanes_blend(index >= start, permuted(row, index), found) : permuted(row, index);
    }
    return found;
}

INLINE Lanes where_equal(Lanes index, int wanted, Lanes then, Lanes otherwise) {
#if defined(__AVX512F__)
    return (Lanes)_mm512_mask_mov_epi32((__m512i)otherwise, _mm512_cmpeq_epi32_mask((__m512i)index, (__m512i)lanes(wanted)), (__m512i)then);
#else
    return lanes_blend(index == wanted, then, otherwise);
#endif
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
INLINE Lanes is_outside(Lanes x, int low, int high) { return UNSIGNED(x) - low > (uint32_t)high - low; }

#define CHECKED(name, is_doubtful, value) \
    INLINE Lanes lanes_checked_##name(void *w, Lanes mask, Lanes x, Lanes y) { \
        lanes_give_up(w, mask & (is_doubtful)); \
        return value; \
    }

CHECKED(add, ((lanes_add(x, y) ^ x) & (lanes_add(x, y) ^ y)) < 0, lanes_add(x, y))
CHECKED(subtract, ((x ^ y) & (lanes_subtract(x, y) ^ x)) < 0, lanes_subtract(x, y))
CHECKED(multiply, is_outside(x, -46340, 46340) | is_outside(y, -46340, 46340), lanes_multiply(x, y))
CHECKED(divide, (y == 0) | (x == INT32_MIN), lanes_divide(x, y))
CHECKED(modulo, y == 0, lanes_modulo(x, y))
CHECKED(member_at, ~lanes_contains(y, x), x)

INLINE Lanes lanes_checked_abs(void *w, Lanes mask, Lanes x) { lanes_give_up(w, mask & (x == INT32_MIN)); return lanes_abs(x); }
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

/* This is `below` of battle.h. The stream is that of chance if `seats` is 0, or else the chooser's. */
INLINE Lanes lanes_draw(void *w, Lanes mask, int seats, Lanes chooser, Lanes bound) {
    Lanes *states = LANE_CONTROL(w)->states + (seats > 0), *increments = LANE_CONTROL(w)->increments + (seats > 0);
    UnsignedLanes state = PCG_STEP(UNSIGNED(lanes_read(states, seats, chooser)), UNSIGNED(lanes_read(increments, seats, chooser)));
    UnsignedLanes scrambled = PCG_SCRAMBLE(state), output = PCG_OUTPUT(scrambled);
    if (seats) lanes_write(mask & (bound > 1), states, seats, chooser, (Lanes)state);
    else states[0] = lanes_blend(mask & (bound > 1), (Lanes)state, states[0]);
    lanes_give_up(w, mask & (output * UNSIGNED(bound) < UNSIGNED(bound)));
    LanePairs even = low_product((LanePairs)output, (LanePairs)bound);
    LanePairs odd = low_product((LanePairs)output >> 32, (LanePairs)bound >> 32);
    return (Lanes)(even >> 32 | (odd & ~(uint64_t)UINT32_MAX));
}

/* ---- Driving */

/* Starts new battles in the idle lanes, and gives their mask. */
INLINE Lanes lanes_refill(void *w, Batch *batch) {
    LaneControl *control = LANE_CONTROL(w);
    unsigned idle = ~lanes_bits(control->alive) & ((1u << LANES) - 1), filled = 0;
    for (Header seeded; idle && batch->next < batch->end; idle &= idle - 1) {
        int lane = first(idle);
        filled |= 1u << lane;
        seed_streams(&seeded, batch->seed, control->battles[lane] = batch->next++, batch->players);
        for (int stream = 0; stream <= batch->players; stream++) {
            control->states[stream][lane] = (uint32_t)seeded.streams[stream];
            control->increments[stream][lane] = seeded.streams[stream] >> 32;
        }
    }
    Lanes numbers = lanes(0);
    _Pragma("GCC unroll 16") EACH_LANE numbers[lane] = lane;
    Lanes fresh = lanes_contains(lanes(filled), numbers);
    control->alive |= fresh;
    return fresh;
}

INLINE void lanes_tally(Batch *batch, Lanes mask, Lanes places) {
    for (unsigned left = lanes_bits(mask); left; left &= left - 1) batch->tally[places[first(left)]]++;
}

static __attribute__((unused)) void lanes_play_alone(void *w, Control *c, Batch *batch, void (*play_battles)(void *, void *)) {
    LaneControl *control = LANE_CONTROL(w);
    for (unsigned left = lanes_bits(control->given_up); left; left &= left - 1) {
        Batch one = *batch;
        one.end = (one.next = control->battles[first(left)]) + 1;
        if (!survives(c, play_battles, &one)) batch->tally[TALLY_ABORTED]++;
    }
    control->alive &= ~control->given_up;
    control->given_up = lanes(0);
}

/* Lanes pay only while battles take much the same path, so both ways are timed and the quicker is kept. */
static __attribute__((unused)) void run_quicker(Control *c, Batch batch, void (*ways[2])(void *, void *)) {
    enum { TRIAL = 20000, SMALLEST_TIMED = 500 };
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
