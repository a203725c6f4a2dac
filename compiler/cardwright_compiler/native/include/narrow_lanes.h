/* Lanes of 16 bits, for AVX2. A lane whose number outgrows them is given up. lanes.h includes this. */

#define LANES 16
#define LANE_MIN INT16_MIN
#define LANE_MAX INT16_MAX
#define BITS_A_LANE 2 /* in the answer of `lanes_bits` */

typedef int16_t Lane;
typedef int16_t Lanes __attribute__((vector_size(32)));
typedef uint16_t UnsignedLanes __attribute__((vector_size(32)));
typedef uint32_t HalfOfTheLanes __attribute__((vector_size(32)));

/* One random stream for each lane: those of the even lanes, then those of the odd ones. */
typedef struct { HalfOfTheLanes states[2], increments[2]; } LaneStreams;

#define RAW(x) ((__m256i)(x))
#define BYTES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

INLINE Lanes lanes(int x) { return (Lanes){0} + (Lane)x; }
INLINE unsigned lanes_bits(Lanes mask) { return _mm256_movemask_epi8(RAW(mask)); }

/* Each byte of the index picks from a row of 16, or else 0 if its top bit is set. */
INLINE Lanes picked(__m256i row, Lanes index) { return (Lanes)_mm256_shuffle_epi8(row, RAW(index)); }

INLINE Lanes lanes_blend(Lanes mask, Lanes then, Lanes otherwise) {
    if (__builtin_constant_p(mask[0]) || __builtin_constant_p(then[0]) || __builtin_constant_p(otherwise[0]))
        return (then & mask) | (otherwise & ~mask);
    return (Lanes)_mm256_blendv_epi8(RAW(otherwise), RAW(then), RAW(mask));
}

INLINE Lanes where_equal(Lanes index, int wanted, Lanes then, Lanes otherwise) {
    return lanes_blend(index == (Lane)wanted, then, otherwise);
}

LANEWISE(min, _mm256_min_epi16(RAW(x), RAW(y)))
LANEWISE(max, _mm256_max_epi16(RAW(x), RAW(y)))

INLINE Lanes may_overflow_product(Lanes x, Lanes y) {
    return (Lanes)_mm256_mulhi_epi16(RAW(x), RAW(y)) != (Lanes)(UNSIGNED(x) * UNSIGNED(y)) >> 15;
}

/* ---- Sets */

INLINE Lanes lanes_single(Lanes member, int size) {
    __m256i bits = BYTES(1, 2, 4, 8, 16, 32, 64, (char)128, 0, 0, 0, 0, 0, 0, 0, 0);
    if (size && size <= 8) return picked(bits, member | LANE_MIN);
    if (!size) member = (Lanes)_mm256_min_epu16(RAW(member), RAW(lanes(16))) + 0x70;
    Lanes in_both_bytes = (Lanes)_mm256_shuffle_epi8(RAW(member), BYTES(0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14));
    return picked(bits, in_both_bytes ^ 0x0800);
}

INLINE Lanes lanes_contains(Lanes set, Lanes member, int size) { return (set & lanes_single(member, size)) != 0; }

INLINE Lanes lanes_count(Lanes set, int size) {
    __m256i bits_in_a_nibble = BYTES(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    if (size <= 4) return picked(bits_in_a_nibble, set);
    Lanes in_each_byte = picked(bits_in_a_nibble, set & 0x0F0F) + picked(bits_in_a_nibble, set >> 4 & 0x0F0F);
    return size <= 8 ? in_each_byte : (in_each_byte + (in_each_byte >> 8)) & 255;
}

/* By a de Bruijn sequence. An empty set gives 0. */
INLINE Lanes lowest_bit(Lanes set) {
    UnsignedLanes hashed = (UNSIGNED(set) & -UNSIGNED(set)) * 0x09AF >> 12;
    return picked(BYTES(0, 1, 2, 5, 3, 9, 6, 11, 15, 4, 8, 10, 14, 7, 13, 12), (Lanes)hashed);
}

INLINE Lanes lanes_first(Lanes set, int size) { return lowest_bit(set) | (set == 0); }

INLINE Lanes lanes_nth_member(Lanes set, Lanes n, int size) {
    if (size <= 8) {
        /* The positions of a nibble's bits, in two bits each, and the factors that bring the nth to the top. */
        __m256i positions = BYTES(0, 0, 1, 4, 2, 8, 9, 36, 3, 12, 13, 52, 14, 56, 57, (char)228);
        __m256i factors = BYTES(64, 16, 4, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        Lanes low = set & 15, below = lanes_count(low, 4), is_low = n < below;
        Lanes packed = picked(positions, lanes_blend(is_low, low, set >> 4 & 15));
        Lanes factor = picked(factors, (Lanes)(UNSIGNED(n) - UNSIGNED(below & ~is_low)) | LANE_MIN);
        return (Lanes)(UNSIGNED(packed) * UNSIGNED(factor) >> 6 & 3) | (4 & ~is_low);
    }
    _Pragma("GCC unroll 16") for (int i = 0; i < size - 1; i++) set &= (Lanes)(UNSIGNED(set) + UNSIGNED(n > (Lane)i));
    return lowest_bit(set);
}

/* A table is padded to a whole number of rows of 16. */
INLINE Lanes lanes_lookup(const int32_t *table, int length, Lanes index) {
    Lanes found = lanes(0);
    if (length > 256) {
        EACH_LANE found[lane] = table[(unsigned)index[lane] < (unsigned)length ? index[lane] : 0];
        return found;
    }
    _Pragma("GCC unroll 16") for (int start = 0; start < length; start += 16) {
        const int32_t *t = table + start;
        int every_bit = 0; /* The C compiler works this out, and the rows too. */
        _Pragma("GCC unroll 16") for (int i = 0; i < 16; i++) every_bit |= t[i];
#define ROW(part) BYTES(t[0] part, t[1] part, t[2] part, t[3] part, t[4] part, t[5] part, t[6] part, t[7] part, \
                        t[8] part, t[9] part, t[10] part, t[11] part, t[12] part, t[13] part, t[14] part, t[15] part)
        Lanes within = start + 16 <= 128 ? index : index & 15;
        Lanes row = picked(ROW(& 255), within | LANE_MIN);
        if (every_bit >> 8) row |= (Lanes)(UNSIGNED(picked(ROW(>> 8 & 255), within)) << 8);
#undef ROW
        found = start ? lanes_blend(index >= (Lane)start, row, found) : row;
    }
    return found;
}

/* ---- Chance */

INLINE void start_stream(LaneStreams *streams, int lane, uint64_t word) {
    streams->states[lane & 1][lane >> 1] = (uint32_t)word;
    streams->increments[lane & 1][lane >> 1] = word >> 32;
}

/* A word's sign says whether its lane is in the mask. */
INLINE HalfOfTheLanes blend_half(Lanes mask, int is_odd, HalfOfTheLanes then, HalfOfTheLanes otherwise) {
    HalfOfTheLanes signs = is_odd ? (HalfOfTheLanes)mask : (HalfOfTheLanes)mask << 16;
    return (HalfOfTheLanes)_mm256_blendv_ps((__m256)otherwise, (__m256)then, (__m256)signs);
}

COLD Lanes drawn_with_care(HalfOfTheLanes even, HalfOfTheLanes odd, Lanes mask, Lanes bound, Lanes *doubts) {
    Lanes drawn = lanes(0);
    EACH_LANE {
        uint32_t scrambled = (lane & 1 ? odd : even)[lane >> 1], below = (uint16_t)bound[lane];
        uint64_t product = (uint64_t)PCG_OUTPUT(scrambled) * below;
        drawn[lane] = product >> 32;
        if ((uint32_t)product < below) (*doubts)[lane] |= mask[lane];
    }
    return drawn;
}

/* This is `below` of battle.h, from the chooser's of those streams. It adds the lanes that it cannot be sure of.
 * The upper half of an output is that of the scrambled state, and nearly always settles the answer. */
INLINE Lanes drawn_below(LaneStreams *streams, int count, Lanes mask, Lanes chooser, Lanes bound, Lanes *doubts) {
    HalfOfTheLanes scrambled[2];
    Lanes moving = mask & (bound > 1);
    _Pragma("GCC unroll 2") for (int half = 0; half < 2; half++) {
        HalfOfTheLanes state = streams[0].states[half], increment = streams[0].increments[half];
        _Pragma("GCC unroll 8") for (int i = 1; i < count; i++) {
            state = blend_half(chooser == (Lane)i, half, streams[i].states[half], state);
            increment = blend_half(chooser == (Lane)i, half, streams[i].increments[half], increment);
        }
        state = PCG_STEP(state, increment);
        scrambled[half] = PCG_SCRAMBLE(state);
        _Pragma("GCC unroll 8") for (int i = 0; i < count; i++) {
            Lanes own = count == 1 ? moving : moving & (chooser == (Lane)i);
            streams[i].states[half] = blend_half(own, half, state, streams[i].states[half]);
        }
    }
    Lanes upper = (Lanes)_mm256_blend_epi16(RAW(scrambled[0] >> 16), RAW(scrambled[1]), 0xAA);
    UnsignedLanes fraction = UNSIGNED(upper) * UNSIGNED(bound) + UNSIGNED(bound);
    if (RARELY(lanes_bits(moving & (fraction <= UNSIGNED(bound)))))
        return drawn_with_care(scrambled[0], scrambled[1], moving, bound, doubts);
    return (Lanes)_mm256_mulhi_epu16(RAW(upper), RAW(bound));
}
