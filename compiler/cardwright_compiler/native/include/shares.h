/* The union of the cells that a set's bytes pick, one from each row of a table. It follows Set2, as pools.h does. */
INLINE Set2 shares2(const void *table, int rows, int row_length, Set2 set) {
    typedef uint64_t Cell __attribute__((vector_size(16), aligned(8), may_alias));
    Cell found = {0, 0};
    _Pragma("GCC unroll 16") for (int row = 0; row < rows; row++)
        found |= ((const Cell *)table)[row_length * row + (set.word[row / 8] >> row % 8 * 8 & 255)];
    return (Set2){{found[0], found[1]}};
}
