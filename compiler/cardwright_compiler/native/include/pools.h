/* A pool of dice is a Set2 with one byte for each face. A module includes this after it defines Set2. */
#define LOW_BITS_OF_BYTES 0x0101010101010101ULL

INLINE Set2 pool_of(int face) { return single2(8 * face); }

INLINE int pool_count(Set2 pool, uint64_t faces) {
    uint64_t pairs = 0;
    EACH_WORD(2) {
        uint64_t spread = (faces >> 8 * i & 0xFF) * LOW_BITS_OF_BYTES & 0x8040201008040201ULL;
        uint64_t dice = pool.word[i] & ((spread + 0x7F7F7F7F7F7F7F7FULL) >> 7 & LOW_BITS_OF_BYTES) * 0xFF;
        pairs += (dice & 0x00FF00FF00FF00FFULL) + (dice >> 8 & 0x00FF00FF00FF00FFULL);
    }
    return pairs * 0x0001000100010001ULL >> 48;
}

INLINE uint64_t pool_faces(Set2 pool) { return ~scan(pool.word, 16, 0) & 0xFFFF; }

/* A carry or borrow between two bytes shows in the lowest bit of the upper one. */
INLINE Set2 pool_add(void *b, Set2 pool, Set2 more, int place) {
    EACH_WORD(2) {
        uint64_t x = pool.word[i], y = more.word[i];
        FAIL_IF((((x + y) ^ x ^ y) & LOW_BITS_OF_BYTES) || x + y < x, FAULT_POOL);
        pool.word[i] = x + y;
    }
    return pool;
}

INLINE Set2 pool_take(void *b, Set2 pool, Set2 fewer, int place) {
    EACH_WORD(2) {
        uint64_t x = pool.word[i], y = fewer.word[i];
        FAIL_IF((((x - y) ^ x ^ y) & LOW_BITS_OF_BYTES) || x < y, FAULT_POOL);
        pool.word[i] = x - y;
    }
    return pool;
}
