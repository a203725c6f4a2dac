# Spares a seat the reading of what has not changed. It alters no term.

cdef extern from * nogil:
    """
    typedef uint64_t Bytes32 __attribute__((vector_size(32), aligned(1), may_alias));
    typedef struct { Bytes32 mask, bits; size_t offset; } Strand;
    INLINE int any_differs(const Strand *strand, size_t count, const char *state) {
        Bytes32 changes = {0};
        for (; count--; strand++) changes |= (*(const Bytes32 *)(state + strand->offset) ^ strand->bits) & strand->mask;
        return (changes[0] | changes[1] | changes[2] | changes[3]) != 0;
    }
    """
    ctypedef struct Bytes32:
        pass
    ctypedef struct Strand:
        Bytes32 mask, bits
        size_t offset
    bint any_differs(const Strand *strand, size_t count, const char *state)


cdef inline bint is_usual(const char *cell, int size, int64_t usual) noexcept nogil:
    cdef int at
    for at in range(size):
        if <uint8_t>cell[at] != <uint8_t>(usual >> 8 * min(at, 7)):
            return False
    return True


@cython.final
cdef class Tripwire:
    """Tells whether any of some bytes of a state has changed. It is tripped until it is first set."""

    cdef Store store
    cdef uint8_t *covered
    cdef Strand *strands
    cdef size_t size, count
    cdef bint is_set

    def __cinit__(self, size_t state_size):
        self.store, self.size = Store(), state_size  # The header alone is longer than a strand.
        cdef size_t room = (state_size // sizeof(Bytes32) + 1) * sizeof(Strand)
        self.strands = <Strand *>self.store.zeroed(room + state_size)
        self.covered = <uint8_t *>self.strands + room

    cdef inline void uncover(self) noexcept nogil:
        memset(self.covered, 0, self.size)

    cdef inline void cover(self, int offset, int size) noexcept nogil:
        memset(self.covered + offset, 0xFF, size)

    cdef void set(self, const char *state) noexcept nogil:
        cdef const uint8_t *found = <const uint8_t *>memchr(self.covered, 0xFF, self.size)
        cdef size_t end
        self.count, self.is_set = 0, True
        while found != NULL:
            end = min(<size_t>(found - self.covered) + sizeof(Bytes32), self.size)
            self.strands[self.count].offset = end - sizeof(Bytes32)
            memcpy(&self.strands[self.count].mask, self.covered + end - sizeof(Bytes32), sizeof(Bytes32))
            self.count += 1
            found = <const uint8_t *>memchr(self.covered + end, 0xFF, self.size - end)
        self.reset(state)

    cdef inline void reset(self, const char *state) noexcept nogil:
        cdef size_t index
        for index in range(self.count):
            memcpy(&self.strands[index].bits, state + self.strands[index].offset, sizeof(Bytes32))

    cdef inline bint is_tripped(self, const char *state) noexcept nogil:
        return not self.is_set or any_differs(self.strands, self.count, state)


@cython.final
cdef class Attention:
    """A seat's senses, less the marks and gauges that have had their defaults at each look so far.

    In one match that is most of them.
    """

    cdef Senses senses
    cdef Cast cast
    cdef Store store
    cdef Tripwire unused, identities
    cdef Domain *domains
    cdef Mark *marks
    cdef Gauge *gauges
    cdef int general, crossed
    cdef uint8_t *marks_used
    cdef uint8_t *gauges_used
    cdef uint64_t era  # It moves on when the seat comes to know a piece, or one changes its face or owner.

    def __cinit__(self, Senses senses, Cast cast):
        self.senses, self.cast, self.store = senses, cast, Store()
        self.unused, self.identities = Tripwire(senses.state_size), Tripwire(senses.state_size)
        self.domains = <Domain *>self.store.zeroed(
            senses.domain_count * sizeof(Domain) + senses.mark_count * (sizeof(Mark) + 1) + senses.gauge_count * (sizeof(Gauge) + 1)
        )
        self.marks = <Mark *>(self.domains + senses.domain_count)
        self.gauges = <Gauge *>(self.marks + senses.mark_count)
        self.marks_used = <uint8_t *>(self.gauges + senses.gauge_count)
        self.gauges_used = self.marks_used + senses.mark_count
        memcpy(self.domains, senses.domains, senses.domain_count * sizeof(Domain))
        for domain in range(senses.domain_count):
            self.cover_identities(&senses.domains[domain], cast.pieces_of(domain))

    cdef void cover_identities(self, const Domain *about, int pieces) noexcept nogil:
        self.identities.cover(about.known, (pieces + 7) // 8 if about.known else 0)
        self.identities.cover(about.present, (pieces + 7) // 8 if about.present else 0)
        self.identities.cover(about.owner.offset, pieces * max(about.owner.width, -about.owner.width))
        self.identities.cover(about.face.offset, pieces * max(about.face.width, -about.face.width))
        self.identities.cover(about.row.offset, pieces * max(about.row.width, -about.row.width))

    cdef inline void turn_to(self, const char *state) noexcept nogil:
        if RARELY(self.unused.is_tripped(state)):
            self.widen(state)
        if self.identities.is_tripped(state):
            self.era += 1
            if self.identities.is_set:
                self.identities.reset(state)
            else:
                self.identities.set(state)

    cdef void widen(self, const char *state) noexcept nogil:
        cdef const Domain *whole
        cdef int domain, crossed = self.senses.crossed
        self.unused.uncover()
        self.crossed = self.keep_gauges(state, 0, crossed, 0, 1)
        self.general = self.crossed + self.keep_gauges(state, crossed, self.senses.general - crossed, self.crossed, 1)
        for domain in range(self.senses.domain_count):
            whole = &self.senses.domains[domain]
            self.domains[domain].mark_count = self.keep_marks(state, whole, self.members_of(domain))
            self.domains[domain].gauge_count = self.keep_gauges(
                state, whole.first_gauge, whole.gauge_count, whole.first_gauge, self.members_of(domain)
            )
        self.unused.set(state)

    cdef inline int members_of(self, int domain) noexcept nogil:
        return self.cast.pieces_of(domain) if self.domains[domain].sort == SORT_PIECE else self.domains[domain].size

    cdef int keep_marks(self, const char *state, const Domain *whole, int members) noexcept nogil:
        """Gives how many are used."""
        cdef const Mark *mark
        cdef int index, kept = 0, size = (members + 7) // 8
        for index in range(whole.first_mark, whole.first_mark + whole.mark_count):
            mark = &self.senses.marks[index]
            self.marks_used[index] |= not is_usual(state + mark.offset, size, 0)
            self.unused.cover(mark.offset, 0 if self.marks_used[index] else size)
            self.marks[whole.first_mark + kept] = mark[0]
            kept += self.marks_used[index]
        return kept

    cdef int keep_gauges(self, const char *state, int first, int count, int start, int members) noexcept nogil:
        """Puts those that are used at `start` and after, and gives how many they are."""
        cdef const Gauge *gauge
        cdef int index, member, size, kept = 0
        for index in range(first, first + count):
            gauge = &self.senses.gauges[index]
            size = (self.members_of(gauge.domain) + 7) // 8 if gauge.form == FORM_ZONE else 8 - gauge.spare // 8
            for member in range(members):
                self.gauges_used[index] |= not is_usual(state + gauge.offset + member * gauge.stride, size, gauge.usual)
            for member in range(0 if self.gauges_used[index] else members):
                self.unused.cover(gauge.offset + member * gauge.stride, size)
            self.gauges[start + kept] = gauge[0]
            kept += self.gauges_used[index]
        return kept
