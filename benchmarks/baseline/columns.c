/* Speed baseline in plain C: Final War, up to three Units a side, random choices.
 *
 *   cc -O2 columns.c -o columns
 *   ./columns BATTLES SEED UNIT... -- UNIT...
 *
 * UNIT is PR,HEALTH,ENEMY_BONUS,KEYWORD_BITS. Prints wins, wins, draws and CPU seconds.
 * Follows docs/games/finalwar.md for ten keywords and knows nothing else. Armies are run-time
 * data. Slots 0-2 are one side, 3-5 the other; a set of units is a 6-bit mask.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define INLINE static inline __attribute__((always_inline))
#define RARE(x) __builtin_expect(!!(x), 0)

enum { ROUND_CAP = 100, POISON_MAX_PR = 9, POISON_ON = 6 };
enum {
    FIRST_STRIKE = 1, ATTACK_LAST = 2, ATTACK_TWICE = 4, DOUBLE_DAMAGE = 8, REGENERATE = 16,
    ENERGY_DRAIN = 32, TURN_TO_STONE = 64, POISON = 128, ACID_REPRISAL = 256,
};

typedef struct { int pr, health, enemy_bonus, keywords; } Card;
typedef struct { Card card[6]; int health[6]; unsigned present, phase[3], regenerate; } Setup;
typedef struct { uint64_t rng; int *health; unsigned alive, doomed, poisoned, scarred; } State;

INLINE uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    return z ^ z >> 31;
}

INLINE uint32_t next32(State *s) { return mix(s->rng += 0x9E3779B97F4A7C15ULL) >> 32; }

/* Unbiased integer in [0, n), by multiplication and rejection. */
INLINE uint32_t below(State *s, uint32_t n) {
    uint64_t m = (uint64_t)next32(s) * n;
    if (RARE((uint32_t)m < n))
        while ((uint32_t)m < -n % n) m = (uint64_t)next32(s) * n;
    return m >> 32;
}

INLINE int d12(State *s) { return below(s, 12) + 1; }

/* A random member of a non-empty 3-bit set. A forced choice draws nothing. */
INLINE int choose(State *s, unsigned set) {
    static const uint8_t size[8] = {0, 1, 1, 2, 1, 2, 2, 3};
    static const uint8_t nth[8][4] = {{0}, {0}, {1}, {0, 1}, {2}, {0, 2}, {1, 2}, {0, 1, 2}};
    return nth[set][size[set] == 1 ? 0 : below(s, size[set])];
}

INLINE int over(const State *s) { return !(s->alive & 7) | !(s->alive >> 3); }

INLINE int wound(State *s, int unit, int points) {
    int health = s->health[unit], lost = points < health ? points : health;
    s->health[unit] = health - lost;
    s->doomed |= (unsigned)(health == lost) << unit;
    return lost;
}

INLINE void strike(const Setup *m, State *s, int attacker, int victim) {
    const Card *a = &m->card[attacker], *v = &m->card[victim];
    int needed = a->pr + v->enemy_bonus, die = d12(s);
    int hit = (die != 12) & ((die <= needed) | (die == 1));
    int points = (1 + !!(a->keywords & DOUBLE_DAMAGE)) & -hit;
    if (RARE(die == 1 && needed > 1)) points++, s->doomed |= (unsigned)(d12(s) == 1) << victim;
    int lost = wound(s, victim, points);
    int effects = (a->keywords & (TURN_TO_STONE | POISON | ENERGY_DRAIN)) | (v->keywords & ACID_REPRISAL);
    if (!(effects & -hit)) return;

    if (effects & TURN_TO_STONE && v->pr <= a->pr) s->doomed |= 1u << victim;
    if (effects & POISON && v->pr <= POISON_MAX_PR)
        s->poisoned |= (unsigned)(d12(s) <= POISON_ON) << victim;
    if (effects & ACID_REPRISAL) {
        if (lost && !(a->keywords & ACID_REPRISAL)) s->scarred |= 1u << attacker, wound(s, attacker, lost);
    } else if (effects & ENERGY_DRAIN) {
        s->health[attacker] = a->health;
    }
}

/* Returns whether a side is gone. `own` and `foe` are first slots: 0 or 3. */
INLINE int play_phase(const Setup *m, State *s, unsigned waiting, int own) {
    for (; (waiting &= s->alive); own ^= 3) {
        own ^= waiting >> own & 7 ? 0 : 3;
        int foe = own ^ 3, attacker = own + choose(s, waiting >> own & 7);
        int victim = foe + choose(s, s->alive >> foe & 7);
        waiting &= ~(1u << attacker);
        strike(m, s, attacker, victim);
        if (m->card[attacker].keywords & ATTACK_TWICE) strike(m, s, attacker, victim);
        s->alive &= ~s->doomed;
        if (over(s)) return 1;
    }
    return 0;
}

INLINE void end_round(const Setup *m, State *s) {
    s->scarred |= s->poisoned;
    for (unsigned set = s->poisoned & s->alive; set; set &= set - 1) wound(s, __builtin_ctz(set), 1);
    s->alive &= ~s->doomed;
    for (unsigned set = m->regenerate & s->alive & ~s->scarred; set; set &= set - 1)
        s->health[__builtin_ctz(set)] = m->health[__builtin_ctz(set)];
}

/* Returns the winning side, or 2 for a draw. */
INLINE int battle(const Setup *m, uint64_t rng) {
    int health[6], first, second;
    memcpy(health, m->health, sizeof health);
    State s = {rng, health, m->present, 0, 0, 0};
    do first = d12(&s), second = d12(&s);
    while (first == second);
    for (int round = 0; round < ROUND_CAP; round++) {
#pragma GCC unroll 3
        for (int phase = 0; phase < 3; phase++)
            if (play_phase(m, &s, m->phase[phase], first > second ? 0 : 3)) break;
        end_round(m, &s);
        if (over(&s)) return s.alive & 7 ? 0 : s.alive ? 1 : 2;
    }
    return 2;
}

static int enlist(Setup *m, int slot, const char *text) {
    Card *c = &m->card[slot];
    if (sscanf(text, "%d,%d,%d,%d", &c->pr, &c->health, &c->enemy_bonus, &c->keywords) != 4) return 0;
    m->health[slot] = c->health;
    m->present |= 1u << slot;
    m->phase[c->keywords & ATTACK_LAST ? 2 : c->keywords & FIRST_STRIKE ? 0 : 1] |= 1u << slot;
    m->regenerate |= (unsigned)!!(c->keywords & REGENERATE) << slot;
    return 1;
}

int main(int argc, char **argv) {
    Setup m = {0};
    int valid = argc > 5;
    for (int i = 3, slot = 0, end = 3; valid && i < argc; i++) {
        if (!strcmp(argv[i], "--")) slot = 3, end = 6;
        else valid = slot < end && enlist(&m, slot++, argv[i]);
    }
    if (!valid || !(m.present & 7) || !(m.present >> 3)) {
        fputs("usage: columns BATTLES SEED UNIT... -- UNIT...\n", stderr);
        return 2;
    }
    uint64_t battles = strtoull(argv[1], NULL, 10), key = mix(strtoull(argv[2], NULL, 10));
    unsigned long long tally[3] = {0};
    clock_t start = clock();
    for (uint64_t i = 0; i < battles; i++) tally[battle(&m, mix(key + i))]++;
    printf("%llu %llu %llu %f\n", tally[0], tally[1], tally[2], (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
