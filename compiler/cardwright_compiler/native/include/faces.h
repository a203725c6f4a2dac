/* Tests of a die that is only ever tested. Each notes which other faces would have passed or failed with it,
 * so that exact odds need play only one face of each sort. */
#ifndef CARDWRIGHT_FACES_H
#define CARDWRIGHT_FACES_H

#include "play.h"

INLINE void watch_faces(void *b, int lowest_face) {
    CONTROL(b)->alike_faces = UINT64_MAX;
    CONTROL(b)->lowest_face = lowest_face;
}

INLINE int sort_faces(void *b, int passes, uint64_t passing) {
    if (is_by_hand(b)) CONTROL(b)->alike_faces &= passes ? passing : ~passing;
    return passes;
}

INLINE uint64_t faces_below(int64_t bound) {
    return bound <= 0 ? 0 : bound > 63 ? UINT64_MAX : (1ULL << bound) - 1;
}

INLINE int face_below(void *b, int face, int64_t bound) {
    return sort_faces(b, face < bound, faces_below(bound));
}

INLINE int face_at_most(void *b, int face, int64_t bound) { return face_below(b, face, bound + 1); }

INLINE int face_is(void *b, int face, int64_t other) {
    return sort_faces(b, face == other, faces_below(other + 1) & ~faces_below(other));
}

INLINE int face_in(void *b, int face, uint64_t set) {
    return sort_faces(b, (unsigned)face < 64 && set >> face & 1, set);
}

#endif
