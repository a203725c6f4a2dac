/* Arithmetic that aborts the battle where C would go wrong. `b` is always the battle. */
#ifndef CARDWRIGHT_FAULTS_H
#define CARDWRIGHT_FAULTS_H

#include <stdio.h>

#include "sets.h"
#include "stack.h"

#define CONTROL(b) ((Control *)(b))
#define COLD static __attribute__((cold, noinline, unused))

COLD __attribute__((noreturn)) void fail(void *b, int fault, int place) {
    CONTROL(b)->header.fault = fault;
    CONTROL(b)->header.site = place;
    _longjmp(CONTROL(b)->escape, 1);
}

#define FAIL_IF(test, fault) if (RARELY(test)) fail(b, fault, place)

INLINE int plus(void *b, int x, int y, int place) { FAIL_IF(__builtin_add_overflow(x, y, &x), FAULT_OVERFLOW); return x; }
INLINE int minus(void *b, int x, int y, int place) { FAIL_IF(__builtin_sub_overflow(x, y, &x), FAULT_OVERFLOW); return x; }
INLINE int times(void *b, int x, int y, int place) { FAIL_IF(__builtin_mul_overflow(x, y, &x), FAULT_OVERFLOW); return x; }

INLINE int least(int x, int y) { return x < y ? x : y; }
INLINE int most(int x, int y) { return x > y ? x : y; }
INLINE int magnitude(int x) { return x < 0 ? -x : x; }
INLINE int floor_divide(int x, int y) { return x / y - (x % y != 0 && (x < 0) != (y < 0)); }
INLINE int floor_modulo(int x, int y) { return y == -1 ? 0 : x % y + (x % y != 0 && (x < 0) != (y < 0) ? y : 0); }

INLINE int checked_magnitude(void *b, int x, int place) { FAIL_IF(x == INT32_MIN, FAULT_OVERFLOW); return magnitude(x); }
INLINE int checked_modulo(void *b, int x, int y, int place) { FAIL_IF(!y, FAULT_DIVISION_BY_ZERO); return floor_modulo(x, y); }

INLINE int checked_divide(void *b, int x, int y, int place) {
    FAIL_IF(!y, FAULT_DIVISION_BY_ZERO);
    FAIL_IF(x == INT32_MIN && y == -1, FAULT_OVERFLOW);
    return floor_divide(x, y);
}

INLINE int present(void *b, int member, int place) { FAIL_IF(member < 0, FAULT_NONE_USED); return member; }
INLINE int within(void *b, int x, int low, int high, int place) { FAIL_IF(x < low || x > high, FAULT_OUT_OF_RANGE); return x; }
INLINE int member_if(void *b, int x, int is_member, int place) { FAIL_IF(!is_member, FAULT_OUT_OF_RANGE); return x; }
INLINE int member_at(void *b, int x, uint64_t set, int place) { return member_if(b, x, contains_safely(set, x), place); }
INLINE int unknown(void *b, int place) { fail(b, FAULT_NONE_USED, place); }

INLINE uint64_t span(void *b, int low, int high, int place) {
    if (high < low) return 0;
    FAIL_IF(low < 0 || high > 63, FAULT_OUT_OF_RANGE);
    return ((uint64_t)2 << high) - ((uint64_t)1 << low);
}

INLINE void step(void *b, int place) {
    CONTROL(b)->effort = 0;
    FAIL_IF(++CONTROL(b)->header.steps > MOST_STEPS, FAULT_TOO_LONG);
}

INLINE void exert(void *b, int place) { FAIL_IF(++CONTROL(b)->effort > MOST_STEPS, FAULT_TOO_LONG); }

INLINE void count_turns(void *b, int count, int place) {
    FAIL_IF((CONTROL(b)->turns_left -= count) < 0, FAULT_TOO_MANY_TURNS);
}

INLINE void begin_counting(Control *c) {
    c->effort = 0;
    c->attempt_turns_left = MOST_TURNS;
    c->turns_left = MOST_TURNS - c->turns_withheld;
}

#ifdef CHECK_FACTS
#define checks_facts() 1
#else
#define checks_facts() 0
#endif

static __attribute__((unused)) int confirm(int is_right) {
    if (!is_right) fputs("Cardwright: a kept fact is stale. Please report this.\n", stderr), abort();
    return is_right;
}

/* A stretch of code whose fault ends only that stretch, and which leaves the state as it was.
 * All the attempts of one run share a count of turns, apart from the battle's. */
typedef struct {
    jmp_buf escape;
    int32_t logging, effort, turns_left;
    Header header;
    void *state; /* if it may write */
} Attempt;

/* Not cold, since a new match makes hundreds of attempts, and code that is built for size copies slowly. */
static __attribute__((noinline, unused)) int begin_attempt(void *b, Attempt *attempt, int may_write) {
    Control *c = CONTROL(b);
    memcpy(attempt->escape, c->escape, sizeof(jmp_buf));
    attempt->logging = c->logging;
    attempt->effort = c->effort;
    attempt->turns_left = c->turns_left;
    c->logging = c->effort = 0;
    c->turns_left = c->attempt_turns_left;
    attempt->header = c->header;
    if (!may_write) return 1;
    if ((attempt->state = malloc(c->state_size))) memcpy(attempt->state, &c->header, c->state_size);
    return attempt->state != NULL;
}

static __attribute__((noinline, unused)) void end_attempt(void *b, Attempt *attempt, int may_write) {
    Control *c = CONTROL(b);
    memcpy(c->escape, attempt->escape, sizeof(jmp_buf));
    c->logging = attempt->logging;
    c->effort = attempt->effort;
    c->attempt_turns_left = c->turns_left;
    c->turns_left = attempt->turns_left;
    c->header = attempt->header;
    if (!may_write) return;
    if (attempt->state) memcpy(&c->header, attempt->state, c->state_size);
    c->changed = UINT64_MAX;
    free(attempt->state);
}

#define ATTEMPT(b, attempt, may_write) (begin_attempt(b, attempt, may_write) && !_setjmp(CONTROL(b)->escape))

#endif
