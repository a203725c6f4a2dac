from libc.stdint cimport int64_t, uint64_t

cdef extern from "faces.h" nogil:
    void watch_faces(void *, int)
    bint face_below(void *, int, int64_t)
    bint face_at_most(void *, int, int64_t)
    bint face_is(void *, int, int64_t)
    bint face_in(void *, int, uint64_t)
