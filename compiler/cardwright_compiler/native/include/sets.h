/* Sets and cursors. ir/operations.py says what each operation means. */
#ifndef CARDWRIGHT_SETS_H
#define CARDWRIGHT_SETS_H

#include "battle.h"

/* The builtins spare each build the reading of immintrin.h. */

/* pdep is microcoded, and slow, on the first two Zen generations. */
#if defined(__BMI2__) && !defined(__znver1__) && !defined(__znver2__)
INLINE int nth_member(uint64_t set, int n) { return __builtin_ctzll(__builtin_ia32_pdep_di((uint64_t)1 << n, set)); }
#else
INLINE int nth_member(uint64_t set, int n) {
    for (; n > 0; n--) set &= set - 1;
    return __builtin_ctzll(set);
}
#endif

#define BIT(member) ((uint64_t)1 << (member))

/* An operation whose name ends in "_safely" also takes none, a number out of range, or an empty set. */
INLINE uint64_t single(int member) { return (uint64_t)1 << member; }
INLINE uint64_t single_safely(int member) { return (uint64_t)(member >= 0) << (member & 63); }
INLINE int contains(uint64_t set, int member) { return set >> member & 1; }
INLINE int contains_safely(uint64_t set, int member) { return set >> (member & 63) & ((unsigned)member < 64); }
INLINE uint64_t only_if(uint64_t set, int test) { return set & -(uint64_t)test; }
INLINE uint64_t drop_first(uint64_t set) { return set & (set - 1); }
INLINE int count(uint64_t set) { return __builtin_popcountll(set); }
INLINE int first(uint64_t set) { return __builtin_ctzll(set); }
INLINE int first_safely(uint64_t set) { return set ? __builtin_ctzll(set) : -1; }
INLINE int last_safely(uint64_t set) { return set ? 63 - __builtin_clzll(set) : -1; }

/* Which of up to 64 bytes compare so with a value. It may read 31 bytes past them. */
#if defined(__AVX2__)
typedef int8_t Bytes __attribute__((vector_size(32), aligned(1), may_alias));
#define passing(test) (uint32_t)__builtin_ia32_pmovmskb256((char __attribute__((vector_size(32))))(test))
#elif defined(__SSE2__)
typedef int8_t Bytes __attribute__((vector_size(16), aligned(1), may_alias));
#define passing(test) __builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))(test))
#else
typedef int8_t Bytes;
#define passing(test) (test)
#endif
#define DEFINE_SCAN(name, compared) \
    INLINE uint64_t name(const void *bytes, int size, int value) { \
        uint64_t found = 0; \
        _Pragma("GCC unroll 4") for (int at = 0; at < size; at += sizeof(Bytes)) \
            found |= (uint64_t)passing(*(const Bytes *)((const char *)bytes + at) compared (int8_t)value) << at; \
        return found & UINT64_MAX >> (64 - size); \
    }
DEFINE_SCAN(scan, ==)
DEFINE_SCAN(scan_below, <)
DEFINE_SCAN(scan_above, >)

/* A set of several words that lies in memory is touched in one word. */
INLINE int holds(const void *set, unsigned member) { return ((const uint64_t *)set)[member >> 6] >> (member & 63) & 1; }
INLINE void add_member(void *set, unsigned member) { ((uint64_t *)set)[member >> 6] |= single(member & 63); }
INLINE void drop_member(void *set, unsigned member) { ((uint64_t *)set)[member >> 6] &= ~single(member & 63); }

/* A member's bit in one word of a set takes one load from this table, which is blank but for its middle. */
enum { MIDDLE = 256 };
#define FOUR_BITS(n) BIT(n), BIT(n + 1), BIT(n + 2), BIT(n + 3)
#define SIXTEEN_BITS(n) FOUR_BITS(n), FOUR_BITS(n + 4), FOUR_BITS(n + 8), FOUR_BITS(n + 12)
static const uint64_t LONE_BITS[2 * MIDDLE] __attribute__((unused)) = {
    [MIDDLE] = SIXTEEN_BITS(0), SIXTEEN_BITS(16), SIXTEEN_BITS(32), SIXTEEN_BITS(48)};

INLINE uint64_t bit_in_word(int words, int member, int word) {
    if (64 * words <= MIDDLE) return (LONE_BITS + MIDDLE - 64 * word)[member];
    return (uint64_t)(member >> 6 == word) << (member & 63);
}

/* Bytes of any type are copied a word at a time, since a wider load would wait for the stores before it. */
typedef uint64_t AnyWord __attribute__((may_alias));

/* The same for a set of N words, with N after each name. */
#define EACH_WORD(N) _Pragma("GCC unroll 16") for (int i = 0; i < N; i++)
#define WORDWISE(N, name, value) \
    INLINE Set##N name##N(Set##N a, Set##N b) { EACH_WORD(N) a.word[i] = (value); return a; }
#define WIDE_SCAN(N, name) \
    INLINE Set##N name##N(const void *bytes, int size, int value) { \
        Set##N set; \
        EACH_WORD(N) set.word[i] = name((const char *)bytes + 64 * i, i < N - 1 ? 64 : size - 64 * i, value); \
        return set; \
    }
#define DEFINE_SET(N) \
    typedef struct { uint64_t word[N]; } Set##N; \
    INLINE Set##N load##N(const void *from) { Set##N set; EACH_WORD(N) set.word[i] = ((const AnyWord *)from)[i]; return set; } \
    INLINE void store##N(void *to, Set##N set) { EACH_WORD(N) ((AnyWord *)to)[i] = set.word[i]; } \
    WORDWISE(N, union, a.word[i] | b.word[i]) \
    WORDWISE(N, intersect, a.word[i] & b.word[i]) \
    WORDWISE(N, difference, a.word[i] & ~b.word[i]) \
    WORDWISE(N, toggle, a.word[i] ^ b.word[i]) \
    INLINE Set##N single##N(int member) { Set##N set; EACH_WORD(N) set.word[i] = bit_in_word(N, member, i); return set; } \
    INLINE int contains##N(Set##N set, int member) { \
        uint64_t found = 0; \
        EACH_WORD(N) found |= set.word[i] & bit_in_word(N, member, i); \
        return found != 0; \
    } \
    INLINE int contains_safely##N(Set##N set, int number) { return (unsigned)number < 64 * N && contains##N(set, number); } \
    WIDE_SCAN(N, scan) \
    WIDE_SCAN(N, scan_below) \
    WIDE_SCAN(N, scan_above) \
    INLINE Set##N only_if##N(Set##N set, int test) { EACH_WORD(N) set.word[i] &= -(uint64_t)test; return set; } \
    INLINE int occupied##N(Set##N set) { uint64_t any = 0; EACH_WORD(N) any |= set.word[i]; return any != 0; } \
    INLINE int count##N(Set##N set) { int total = 0; EACH_WORD(N) total += count(set.word[i]); return total; } \
    INLINE int first##N(Set##N set) { \
        int found = -1; \
        EACH_WORD(N) found = set.word[N - 1 - i] ? 64 * (N - 1 - i) + first(set.word[N - 1 - i]) : found; \
        return found; \
    } \
    INLINE int first_of_some##N(Set##N set) { \
        EACH_WORD(N - 1) if (set.word[i]) return 64 * i + first(set.word[i]); \
        return 64 * (N - 1) + first(set.word[N - 1]); \
    } \
    INLINE int last##N(Set##N set) { \
        int found = -1; \
        EACH_WORD(N) found = set.word[i] ? 64 * i + last_safely(set.word[i]) : found; \
        return found; \
    } \
    INLINE Set##N drop_first##N(Set##N set) { \
        EACH_WORD(N - 1) if (set.word[i]) return set.word[i] = drop_first(set.word[i]), set; \
        return set.word[N - 1] = drop_first(set.word[N - 1]), set; \
    } \
    INLINE int nth_member##N(Set##N set, int n) { \
        EACH_WORD(N - 1) { \
            if (n < count(set.word[i])) return 64 * i + nth_member(set.word[i], n); \
            n -= count(set.word[i]); \
        } \
        return 64 * (N - 1) + nth_member(set.word[N - 1], n); \
    }
#define JOIN(N, ...) ((Set##N){{__VA_ARGS__}})
#define word_of(set, position) ((set).word[position])

enum { CURSOR_MASK = (1 << CURSOR_BITS) - 1 };

INLINE int cursor_field(uint64_t cursor, int field) { return cursor >> CURSOR_BITS * field & CURSOR_MASK; }
INLINE uint64_t past_node(uint64_t cursor) { return cursor & ~(uint64_t)CURSOR_MASK; }

INLINE uint64_t make_cursor(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    return a | b << CURSOR_BITS | c << 2 * CURSOR_BITS | d << 3 * CURSOR_BITS;
}

#endif
