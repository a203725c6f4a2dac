/* Lanes of 32 bits, which hold any number. lanes.h includes this. */

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

#define LANE_MIN INT32_MIN
#define LANE_MAX INT32_MAX
#define BITS_A_LANE 1 /* in the answer of `lanes_bits` */

typedef int32_t Lane;
typedef int32_t Lanes __attribute__((vector_size(4 * LANES)));
typedef uint32_t UnsignedLanes __attribute__((vector_size(4 * LANES)));
typedef uint64_t LanePairs __attribute__((vector_size(4 * LANES)));

/* One random stream for each lane. */
typedef struct { Lanes states, increments; } LaneStreams;

INLINE Lanes lanes(int x) { return (Lanes){0} + x; }

#if defined(__AVX512F__)
INLINE unsigned lanes_bits(Lanes mask) { return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask); }
INLINE LanePairs low_product(LanePairs x, LanePairs y) { return (LanePairs)_mm512_mul_epu32((__m512i)x, (__m512i)y); }
INLINE Lanes lanes_shifted(Lanes x, Lanes by) { return (Lanes)_mm512_srlv_epi32((__m512i)x, (__m512i)by); }
INLINE Lanes lanes_single(Lanes member, int size) { return (Lanes)_mm512_sllv_epi32((__m512i)lanes(1), (__m512i)member); }
INLINE Lanes permuted(Lanes row, Lanes index) { return (Lanes)_mm512_permutexvar_epi32((__m512i)index, (__m512i)row); }
#elif defined(__AVX2__)
INLINE unsigned lanes_bits(Lanes mask) { return _mm256_movemask_ps((__m256)mask); }
INLINE LanePairs low_product(LanePairs x, LanePairs y) { return (LanePairs)_mm256_mul_epu32((__m256i)x, (__m256i)y); }
INLINE Lanes lanes_shifted(Lanes x, Lanes by) { return (Lanes)_mm256_srlv_epi32((__m256i)x, (__m256i)by); }
INLINE Lanes lanes_single(Lanes member, int size) { return (Lanes)_mm256_sllv_epi32((__m256i)lanes(1), (__m256i)member); }
INLINE Lanes permuted(Lanes row, Lanes index) { return (Lanes)_mm256_permutevar8x32_epi32((__m256i)row, (__m256i)index); }
#else
INLINE unsigned lanes_bits(Lanes mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
INLINE LanePairs low_product(LanePairs x, LanePairs y) { return (x & UINT32_MAX) * (y & UINT32_MAX); }
INLINE Lanes lanes_shifted(Lanes x, Lanes by) { return (Lanes)(UNSIGNED(x) >> UNSIGNED(by & 31)) & (UNSIGNED(by) < 32); }
INLINE Lanes lanes_single(Lanes member, int size) { return (Lanes)(UNSIGNED(lanes(1)) << UNSIGNED(member & 31)) & (UNSIGNED(member) < 32); }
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

INLINE Lanes lanes_contains(Lanes set, Lanes member, int size) { return -(lanes_shifted(set, member) & 1); }

INLINE Lanes may_overflow_product(Lanes x, Lanes y) {
    return (UNSIGNED(x) + 46340 > 2 * 46340) | (UNSIGNED(y) + 46340 > 2 * 46340);
}

/* The exponent of the lowest bit, as a float. An empty set gives -127. */
INLINE Lanes lowest_bit(Lanes set) {
    typedef float Floats __attribute__((vector_size(4 * LANES)));
    return ((Lanes)__builtin_convertvector(set & (Lanes)-UNSIGNED(set), Floats) >> 23 & 255) - 127;
}

INLINE Lanes lanes_first(Lanes set, int size) { return lanes_max(lowest_bit(set), lanes(-1)); }

INLINE Lanes lanes_nth_member(Lanes set, Lanes n, int size) {
#if LANES == 8
    if (size <= 8) {
        /* The positions of a nibble's bits, in two bits each. */
        __m256i positions = BYTES(0, 0, 1, 4, 2, 8, 9, 36, 3, 12, 13, 52, 14, 56, 57, (char)228);
        Lanes low = set & 15, below = picked(BITS_IN_A_NIBBLE, low), is_low = n < below;
        Lanes packed = lanes_blend(is_low, picked(positions, low), picked(positions, set >> 4 & 15));
        n = (Lanes)(UNSIGNED(n) - UNSIGNED(below & ~is_low));
        return (lanes_shifted(packed, (Lanes)(UNSIGNED(n) << 1)) & 3) | (4 & ~is_low);
    }
#endif
    _Pragma("GCC unroll 32") for (int i = 0; i < size - 1; i++) set &= (Lanes)(UNSIGNED(set) + UNSIGNED(n > i));
    return lowest_bit(set);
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

INLINE void start_stream(LaneStreams *streams, int lane, uint64_t word) {
    streams->states[lane] = (uint32_t)word;
    streams->increments[lane] = word >> 32;
}

/* This is `below` of battle.h, from the chooser's of those streams. It adds the lanes that it cannot be sure of. */
INLINE Lanes drawn_below(LaneStreams *streams, int count, Lanes mask, Lanes chooser, Lanes bound, Lanes *doubts) {
    Lanes before = streams[0].states, increments = streams[0].increments;
    _Pragma("GCC unroll 8") for (int i = 1; i < count; i++) {
        before = where_equal(chooser, i, streams[i].states, before);
        increments = where_equal(chooser, i, streams[i].increments, increments);
    }
    UnsignedLanes state = PCG_STEP(UNSIGNED(before), UNSIGNED(increments));
    UnsignedLanes scrambled = PCG_SCRAMBLE(state), output = PCG_OUTPUT(scrambled);
    Lanes moving = mask & (bound > 1);
    if (count == 1) streams[0].states = lanes_blend(moving, (Lanes)state, before);
    else _Pragma("GCC unroll 8") for (int i = 0; i < count; i++)
        streams[i].states = where_equal(chooser | ~moving, i, (Lanes)state, streams[i].states);
    *doubts |= mask & (output * UNSIGNED(bound) < UNSIGNED(bound));
    LanePairs even = low_product((LanePairs)output, (LanePairs)bound);
    LanePairs odd = low_product((LanePairs)output >> 32, (LanePairs)bound >> 32);
    return (Lanes)(even >> 32 | (odd & ~(uint64_t)UINT32_MAX));
}
