/* What a game's procedures call to roll, ask, pause and log, and the loops that drive them. */
#ifndef CARDWRIGHT_PLAY_H
#define CARDWRIGHT_PLAY_H

#include "faults.h"

/* The compiler decides what is inlined, and marks just that `cdef inline`. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))

#define HIDDEN __attribute__((visibility("hidden")))

/* Cython has no goto. `block()` also keeps it from taking the code after a label for dead. */
#define RESUME_POINT(number) point_##number:
#define RESUME_AT(number) goto point_##number
#define END_OF_BLOCK(number) block_##number:
#define LEAVE_BLOCK(number) goto block_##number
#define block() 1

#define WORDS(...) ((const int64_t[]){__VA_ARGS__}), sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)

enum { RUNNING, WAITING, FINISHED };
enum { MOST_LOG_WORDS = 1 << 25 };

/* ---- Pausing. On the way out, each procedure pushes its live locals and then its resume point. */

INLINE int is_halted(void *b) { return RARELY(CONTROL(b)->halted); }
INLINE int is_resuming(void *b) { return RARELY(CONTROL(b)->frames.used); }

COLD void grow(void *b, Buffer *buffer, size_t more) {
    if (!reserve(buffer, more)) fail(b, FAULT_TOO_LONG, 0);
}

static __attribute__((noinline, unused)) void push_frame(void *b, const int64_t *words, size_t count) {
    Buffer *frames = &CONTROL(b)->frames;
    if (CONTROL(b)->halted != WAITING) return;
    if (RARELY(frames->used + count > frames->room)) grow(b, frames, count);
    for (size_t i = 0; i < count; i++) frames->words[frames->used + i] = words[i];
    frames->used += count;
}

#define pause_at(b, ...) push_frame(b, WORDS(__VA_ARGS__))

INLINE int resume_point(void *b) { return CONTROL(b)->frames.words[--CONTROL(b)->frames.used]; }

INLINE const int64_t *pop_frame(void *b, size_t count) {
    if (RARELY(CONTROL(b)->frames.used < count)) fail(b, FAULT_NONE_USED, 0);
    return CONTROL(b)->frames.words + (CONTROL(b)->frames.used -= count);
}

INLINE int wait_for(void *b, int site, int player) {
    CONTROL(b)->header.site = site;
    CONTROL(b)->header.player = player;
    CONTROL(b)->halted = WAITING;
    return -1;
}

INLINE void finish(void *b, int winner) {
    CONTROL(b)->header.winner = winner;
    CONTROL(b)->halted = FINISHED;
}

/* ---- Logging. battle.h gives the form of a record. */

INLINE int is_logging(void *b) { return RARELY(CONTROL(b)->logging); }

/* Takes the site, the node, a word to fill, then the values. An endless battle keeps its dice and choices alone. */
COLD int record(void *b, int is_step, const int64_t *words, size_t count) {
    Control *c = CONTROL(b);
    if (!c->log.used) c->records = 0;
    if (!is_step && c->records >= MOST_RECORDS) return 0;
    size_t size = size_with_rows(c, &c->header);
    grow(b, &c->log, count + size / sizeof(int64_t));
    int64_t *made = (int64_t *)memcpy(c->log.words + c->log.used, words, count * sizeof(int64_t));
    const Header *last = c->records ? (Header *)(c->log.words + c->last_snapshot) : NULL;
    int is_same = last && (c->records >= MOST_RECORDS || c->log.used > MOST_LOG_WORDS ||
                           (last->rows == c->header.rows && !memcmp(last + 1, &c->header + 1, size - sizeof(Header))));
    made[2] = is_same ? ~(int64_t)(count - 3) : (int64_t)(count - 3);
    c->last_values = c->log.used + 3;
    c->log.used += count;
    c->records++;
    if (!is_same) {
        memcpy(made + count, &c->header, size);
        c->last_snapshot = c->log.used;
        c->log.used += size / sizeof(int64_t);
    }
    return 1;
}

#define log_event(b, site, node, ...) record(b, 0, WORDS(site, node, 0, ##__VA_ARGS__))
#define log_step(b, site, node, ...) record(b, 1, WORDS(site, node, 0, ##__VA_ARGS__))

INLINE void amend(void *b, int position, int64_t word) { CONTROL(b)->log.words[CONTROL(b)->last_values + position] = word; }

/* ---- Chance and choice. Each gives a position among the options, or -1 to wait. */

/* A draw is on the processor's critical path, so the next number of a stream in use is worked out ahead. */
INLINE void look_ahead(Control *c, int player) {
    Stream *own = &c->header.generators[player + 1];
    uint32_t scrambled = PCG_SCRAMBLE(PCG_STEP(own->state, own->increment));
    c->next_outputs[player + 1] = PCG_OUTPUT(scrambled);
}

COLD int draw_with_care(Control *c, int player, int bound) {
    int drawn = draw_below(&c->header.generators[player + 1], bound);
    look_ahead(c, player);
    return drawn;
}

/* What `draw_below` gives, for chance or a quick seat; or for anyone, if the bound is 1. */
INLINE int draw(void *b, int player, uint32_t bound) {
    if (bound == 1) return 0;
    Control *c = CONTROL(b);
    Stream *own = &c->header.generators[player + 1];
    uint64_t product = (uint64_t)c->next_outputs[player + 1] * bound;
    if (RARELY((uint32_t)product < bound)) return draw_with_care(c, player, bound);
    own->state = PCG_STEP(own->state, own->increment);
    look_ahead(c, player);
    return product >> 32;
}

INLINE int is_by_hand(void *b) { return RARELY(CONTROL(b)->by_hand); }
INLINE int is_quick(void *b, int player) { return CONTROL(b)->quick[player]; }

INLINE int is_scored(void *b, int player) {
    Control *c = CONTROL(b);
    return c->answer == NO_ANSWER && (c->wants_scores || c->policies[player] == STANDARD);
}

INLINE void begin_options(void *b) { CONTROL(b)->option_count = 0; }

INLINE void add_option(void *b, int action, int weight) {
    CONTROL(b)->options[CONTROL(b)->option_count++] = (Option){action, weight};
}

static __attribute__((noinline, unused)) void add_options(void *b, int base, uint64_t set, int weight) {
    for (; set; set = drop_first(set)) add_option(b, base + first(set), weight);
}

INLINE int take_answer(Control *c) {
    int answer = c->answer;
    c->answer = NO_ANSWER;
    c->by_hand = c->header.manual;
    return answer;
}

INLINE int answered_position(void *b) {
    int answer = take_answer(CONTROL(b));
    for (int i = 0; i < CONTROL(b)->option_count; i++)
        if (CONTROL(b)->options[i].action == answer) return i;
    fail(b, FAULT_NO_OPTION, 0);
}

/* `outcomes` has a face's position and its number of copies, for each different face. */
static __attribute__((noinline, unused)) int roll_by_hand(void *b, int site, const Option *outcomes, int different) {
    if (CONTROL(b)->answer != NO_ANSWER) return outcomes[(unsigned)take_answer(CONTROL(b)) % different].action;
    begin_options(b);
    for (int i = 0; i < different; i++) add_option(b, i, outcomes[i].weight);
    return wait_for(b, site, CHANCE);
}

COLD int pick_by_hand(void *b, int site) {
    return CONTROL(b)->answer == NO_ANSWER ? wait_for(b, site, CHANCE) : answered_position(b);
}

static __attribute__((noinline, unused)) int decide(void *b, int site, int player) {
    Control *c = CONTROL(b);
    Stream *own = &c->header.generators[player + 1];
    int position = 0;
    if (c->answer != NO_ANSWER) {
        position = answered_position(b);
        /* Or else asking a policy for each answer would reuse one random number. */
        own->state = PCG_STEP(own->state, own->increment);
    } else if (c->policies[player] == RANDOM) {
        position = draw_below(own, c->option_count);
    } else if (c->policies[player] == STANDARD) {
        int best = INT32_MIN, ties = 0;
        for (int i = 0; i < c->option_count; i++) best = most(best, c->options[i].weight);
        for (int i = 0; i < c->option_count; i++) ties += c->options[i].weight == best;
        for (int tie = draw_below(own, ties); (tie -= c->options[position].weight == best) >= 0;) position++;
    } else {
        return wait_for(b, site, player);
    }
    if (is_logging(b)) log_step(b, site, 0, player, c->options[position].action);
    return position;
}

/* ---- Driving */

/* Whatever enters a game's code calls this first, since the core may have loaded another state. */
INLINE void meet_state(Control *c) {
    c->changed = UINT64_MAX;
    begin_counting(c);
}

INLINE void begin_run(Control *c) {
    c->halted = RUNNING;
    meet_state(c);
    c->by_hand = c->header.manual || c->answer != NO_ANSWER;
    int is_plain = !c->logging && c->answer == NO_ANSWER;
    look_ahead(c, CHANCE);
    memset(c->quick, 0, sizeof c->quick);
    for (int seat = 0; is_plain && seat < MOST_PLAYERS; seat++)
        if ((c->quick[seat] = c->policies[seat] == RANDOM)) look_ahead(c, seat);
}

INLINE void end_battle(Control *c, int status) {
    c->header.status = status;
    c->header.player = NOBODY;
    c->header.frame_words = c->frames.used = c->option_count = 0;
}

/* Whether the battle is over; a battle that was played to its end with no winner is a draw. */
INLINE int conclude(void *b) {
    Control *c = CONTROL(b);
    if (c->halted == WAITING) {
        c->header.frame_words = c->frames.used;
        return 0;
    }
    end_battle(c, c->header.winner < 0 ? DRAWN : WON);
    c->header.site = 0;
    begin_counting(c);
    return 1;
}

typedef struct {
    Control *control;
    void (*procedure)(void *, void *), *given;
    int has_survived;
} Job;

/* The jump lands here, in a frame that holds nothing of value. */
static __attribute__((noinline, unused)) void *run_job(void *given) {
    Job *job = (Job *)given;
    if (_setjmp(job->control->escape)) return NULL;
    job->procedure(job->control, job->given);
    job->has_survived = 1;
    return NULL;
}

INLINE int survives(Control *c, void (*procedure)(void *, void *), void *given) {
    Job job = {c, procedure, given, 0};
    int is_cramped = c->stack_needed && stack_left() < c->stack_needed + 2 * STACK_MARGIN;
    if (!RARELY(is_cramped) || !on_a_larger_stack(run_job, &job, c->stack_needed)) run_job(&job);
    return job.has_survived;
}

static __attribute__((unused)) void run_guarded(Control *c, void (*procedure)(void *, void *), void *given) {
    begin_run(c);
    if (!survives(c, procedure, given)) {
        end_battle(c, ABORTED);
        c->header.winner = -1;
    }
    c->answer = NO_ANSWER;
}

typedef struct {
    uint64_t seed, next, end, *tally;
    int players;
    Header header;
    Buffer frames;
    char *tail; /* where the memory and rows lie; the frames' buffer keeps a copy after them */
    size_t tail_size;
} Batch;

/* Quicker than memcpy at the size of a state. The empty asm keeps the loop from being turned back into one. */
INLINE void copy_words(void *to, const void *from, size_t size) {
    typedef char Chunk __attribute__((vector_size(32), aligned(8), may_alias));
    size_t chunks = size / sizeof(Chunk);
    _Pragma("GCC unroll 16") for (size_t at = 0; at < chunks; at++) {
        ((Chunk *)to)[at] = ((const Chunk *)from)[at];
        __asm__("");
    }
    memcpy((Chunk *)to + chunks, (const Chunk *)from + chunks, size % sizeof(Chunk));
}

/* Puts all but the fixed variables back as the batch began. Gives 0 when it is done. */
INLINE int next_battle(void *b, Batch *batch) {
    Control *c = CONTROL(b);
    if (batch->next == batch->end) return 0;
    memcpy(&c->header.steps, &batch->header.steps, sizeof(Header) - offsetof(Header, steps));
    seed_streams(&c->header, batch->seed, batch->next++, batch->players);
    for (int player = CHANCE; player < batch->players; player++) look_ahead(c, player);
    c->halted = RUNNING;
    begin_counting(c);
    if ((c->frames.used = batch->frames.used)) memcpy(c->frames.words, batch->frames.words, 8 * batch->frames.used);
    if (batch->tail_size) memcpy(batch->tail, batch->frames.words + batch->frames.used, batch->tail_size);
    return 1;
}

static __attribute__((unused)) void run_batch(Control *c, Batch batch, void (*play_battles)(void *, void *)) {
    c->header.manual = c->logging = c->wants_scores = 0;
    c->answer = NO_ANSWER;
    begin_run(c);
    batch.header = c->header;
    batch.frames = (Buffer){NULL, 0, 0};
    batch.tail_size = (char *)&c->header + size_with_rows(c, &c->header) - batch.tail;
    if (!reserve(&batch.frames, c->header.frame_words + batch.tail_size / 8 + 1)) {
        batch.tally[TALLY_ABORTED] += batch.end - batch.next;
        return;
    }
    if ((batch.frames.used = c->header.frame_words)) memcpy(batch.frames.words, c->frames.words, 8 * batch.frames.used);
    memcpy(batch.frames.words + batch.frames.used, batch.tail, batch.tail_size);
    while (!survives(c, play_battles, &batch)) batch.tally[TALLY_ABORTED]++;
    free(batch.frames.words);
}

#endif
