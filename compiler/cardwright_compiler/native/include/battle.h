/* The contract between the core module, which knows no game, and a game's module.
 *
 * A battle in memory is a Control, then the game's variables, room for what the cards remember and for a row
 * for each lasting ability, its scratch space and the match's tables. Its state is `state_size` bytes from
 * `header` on, the `header.rows` rows that follow them, and `header.frame_words` words of `frames`.
 */
#ifndef CARDWRIGHT_BATTLE_H
#define CARDWRIGHT_BATTLE_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define RARELY(x) __builtin_expect(!!(x), 0)
#define usually(x) __builtin_expect(!!(x), 1)

enum { NO_ANSWER = -1 };

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef struct { uint32_t state, increment; } Stream;
#else
typedef struct { uint32_t increment, state; } Stream;
#endif

/* The limits, the codes and `Header`. It is made from cardwright.contract for each build. */
#include "contract.h"

typedef struct {
    int32_t action;
    int32_t weight; /* an outcome's share of the chance, or a choice's score */
} Option;

typedef struct {
    int64_t *words;
    size_t used, room;
} Buffer;

typedef struct {
    jmp_buf escape;

    /* Set by the core before `run`. */
    int32_t policies[MOST_PLAYERS]; /* RANDOM and STANDARD answer in place; any other code waits */
    int32_t answer;                 /* a legal action for the waiting site, or NO_ANSWER; `run` clears it */
    int32_t wants_scores;           /* a waiting choice also scores its options */
    int32_t logging;
    int32_t turns_withheld; /* a battle has this many fewer than MOST_TURNS, so that a long one aborts soon */

    /* Left by `run` when the battle waits, in the rules' order. Running with no answer lists them again. */
    Option *options; /* the core allocates `most_options` */
    int32_t option_count;

    /* A run that answers a die may leave the faces that would have done just the same, as a mask in which
     * action 0 is bit `lowest_face`. Whoever wants this clears the mask first. */
    int32_t lowest_face;
    uint64_t alike_faces;

    /* Both grow by `reserve`; the core frees them. A frame is its live locals, then its resume point, and
     * the outermost frame lies last. A log record is: site, node, a count, that many words of values,
     * then the state with its rows, which is a whole number of words. Where the variables
     * are as in the record before, the count is inverted (~) and the state is left out. */
    Buffer frames, log;
    size_t state_size, row_size; /* the first depends on how much the match's cards remember */

    /* The game's own. */
    int32_t halted, by_hand, effort, turns_left, attempt_turns_left, records, quick[MOST_PLAYERS];
    uint32_t next_outputs[1 + MOST_PLAYERS]; /* of the streams of chance and the quick seats */
    uint64_t changed; /* the groups of variables that kept facts have not caught up with */
    size_t last_values, last_snapshot, stack_needed;

    _Alignas(64) char padding[-sizeof(Header) % 64]; /* so that the variables start a cache line */
    Header header;
} Control;

INLINE size_t size_with_rows(const Control *c, const Header *header) { return c->state_size + header->rows * c->row_size; }
INLINE void *first_row(void *b) { return (char *)&((Control *)b)->header + ((Control *)b)->state_size; }

typedef struct {
    size_t battle_size, tables_offset, tables_size;
    size_t state_size, most_memory, row_size; /* the first is without memory and rows */
    int32_t most_options, most_rows;

    /* Once for each match, with the GIL, when the tables and the starting variables are in and the rest is zero. It fills
     * tables of its own, so a second battle for the match must copy all `battle_size` bytes. */
    void (*prepare)(Control *);
    void (*muster)(Control *);
    /* Starts or resumes a battle that is PLAYING, until it waits or ends. A fault ends it as ABORTED. */
    void (*run)(Control *);
    /* The places in a tally that this ended battle adds one to; returns how many (MOST_TALLIED at most). */
    int (*tallied)(Control *, int32_t *places);
    /* Takes a question of the layout and a piece, and puts the answer first. If it gives 0 there is none, and
     * the state is spoilt. It is NULL if the layout has no questions. */
    int (*survey)(Control *, int32_t *asked);
    /* Plays numbered battles on from the loaded state, which must be PLAYING, and adds them to the tally.
     * Every policy must be RANDOM or STANDARD. A specialised module has this and `prepare` alone. */
    void (*playouts)(Control *, uint64_t seed, uint64_t first, uint64_t count, int players, uint64_t *tally);
} Rules;

#define GOLDEN_RATIO 0x9E3779B97F4A7C15ULL

/* SplitMix64. */
INLINE uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    return z ^ z >> 31;
}

INLINE void seed_streams(Header *header, uint64_t seed, uint64_t battle, int players) {
    uint64_t start = mix(seed) + battle * (1 + MOST_PLAYERS) * GOLDEN_RATIO;
    for (int stream = 0; stream <= players; stream++) header->streams[stream] = mix(start + stream * GOLDEN_RATIO);
}

/* A stream is O'Neill's PCG RXS-M-XS on 32 bits, which is as cheap in vector lanes as out of them. The
 * lower half of its word is the state, and the upper half, made odd, is the increment. */
#define PCG_STEP(state, increment) ((state) * 747796405u + ((increment) | 1))
#define PCG_SCRAMBLE(state) ((((state) >> (((state) >> 28) + 4)) ^ (state)) * 277803737u)
#define PCG_OUTPUT(scrambled) ((scrambled) >> 22 ^ (scrambled))

INLINE uint64_t scaled_output(uint32_t state, uint32_t bound) {
    uint32_t scrambled = PCG_SCRAMBLE(state);
    return (uint64_t)PCG_OUTPUT(scrambled) * bound;
}

static __attribute__((cold, noinline, unused)) uint64_t without_bias(Stream *stream, uint32_t bound, uint64_t product) {
    while ((uint32_t)product < -bound % bound)
        product = scaled_output(stream->state = PCG_STEP(stream->state, stream->increment), bound);
    return product;
}

/* An unbiased number below `bound`, by Lemire's method. A bound of 1 leaves the stream as it was. */
INLINE uint32_t draw_below(Stream *stream, uint32_t bound) {
    uint32_t state = stream->state, next = PCG_STEP(state, stream->increment);
    uint64_t product = scaled_output(next, bound);
    stream->state = __builtin_expect_with_probability(bound > 1, 1, 0.5) ? next : state;
    if (RARELY((uint32_t)product < bound)) product = without_bias(stream, bound, product);
    return product >> 32;
}

/* The same, for a stream kept as one word. */
INLINE uint32_t below(uint64_t *word, uint32_t bound) {
    Stream stream;
    memcpy(&stream, word, sizeof stream);
    uint32_t drawn = draw_below(&stream, bound);
    memcpy(word, &stream, sizeof stream);
    return drawn;
}

INLINE void skip_draw(uint64_t *word) { *word = (*word >> 32 << 32) | PCG_STEP((uint32_t)*word, (uint32_t)(*word >> 32)); }

/* Makes room for more words, or returns 0. */
static inline int reserve(Buffer *buffer, size_t more) {
    if (buffer->used + more <= buffer->room) return 1;
    size_t room = 2 * (buffer->used + more) + 64;
    int64_t *words = (int64_t *)realloc(buffer->words, room * sizeof(int64_t));
    if (!words) return 0;
    buffer->words = words;
    buffer->room = room;
    return 1;
}

#endif
