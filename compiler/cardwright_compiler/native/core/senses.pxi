# The tables from which the policy trained reads a battle. cardwright._bot explains each of them.

ctypedef struct Mark:
    int32_t offset, salt

# `spare` counts the bits of a word that lie beyond a cell, and is negative for a cell of several words.
ctypedef struct Gauge:
    int32_t offset, width, stride, spare, usual, salt, form, domain, knowers, knowers_stride

ctypedef struct Domain:
    int32_t sort, has_state, grid, distances, size, first_mark, mark_count, first_gauge, gauge_count
    int32_t known, present  # offsets, or 0
    Spot owner, face, row, place

ctypedef struct GlanceStep:
    int64_t what, value, value_words, other, other_words, has_other, domain, salt  # with no words, a value is its own

ctypedef struct GlancePoint:
    int32_t words, first_step, end_step

ctypedef struct Verb:
    int32_t base, size, domain

ctypedef struct Figure:
    int32_t description, faces, face, owner, parent_domain, parent

ctypedef struct Script:
    int32_t description, source_domain, source, holder_domain

ctypedef struct OfferedBy:
    int32_t node, holder

ctypedef struct Feature:
    uint32_t salt
    int32_t value


cdef inline int64_t read_column(const char *state, Spot column, int index) noexcept nogil:
    if column.width == -1:
        return (<const int8_t *>state)[column.offset + index]
    return read_cell(state + column.offset + index * max(column.width, -column.width), column.width)


@cython.final
cdef class Senses:
    cdef tuple tables
    cdef const Domain *domains
    cdef const Mark *marks
    cdef const Gauge *gauges
    cdef const uint8_t *distances
    cdef int32_t[1 + MOST_PLAYERS] relations
    cdef Store store
    cdef int32_t *placed  # the kinds that stand on a grid, and then 0
    cdef int seat, domain_count, mark_count, gauge_count, general, crossed, most_terms, state_size

    def __cinit__(
        self, bytes domains not None, bytes marks not None, bytes gauges not None, bytes distances not None,
        list relations not None, int seat, int general, int crossed, int most_terms, int state_size,
    ):
        self.tables = (domains, marks, gauges, distances)
        self.domains, self.domain_count = <Domain *><char *>domains, len(domains) // sizeof(Domain)
        self.marks, self.mark_count = <Mark *><char *>marks, len(marks) // sizeof(Mark)
        self.gauges, self.gauge_count = <Gauge *><char *>gauges, len(gauges) // sizeof(Gauge)
        self.distances, self.state_size = <uint8_t *><char *>distances, state_size
        self.relations = relations + [RELATION_NOBODY] * (1 + MOST_PLAYERS - len(relations))
        self.store = Store()
        self.placed = <int32_t *>self.store.zeroed(4 * self.domain_count)
        for at, domain in enumerate([domain for domain in range(self.domain_count) if self.domains[domain].grid]):
            self.placed[at] = domain
        self.seat, self.general, self.crossed, self.most_terms = seat, general, crossed, most_terms


@cython.final
cdef class Glances:
    cdef tuple tables
    cdef const GlancePoint *points
    cdef const GlanceStep *steps
    cdef const Verb *verbs

    def __cinit__(self, bytes points not None, bytes steps not None, bytes verbs not None):
        self.tables = (points, steps, verbs)
        self.points, self.steps = <GlancePoint *><char *>points, <GlanceStep *><char *>steps
        self.verbs = <Verb *><char *>verbs


@cython.final
cdef class Cast:
    cdef tuple tables
    cdef const int32_t *first_traits
    cdef const Feature *traits
    cdef const int32_t *first_figures
    cdef const Figure *figures
    cdef const Script *scripts
    cdef const OfferedBy *offers
    cdef int figure_count

    def __cinit__(
        self, bytes first_traits not None, bytes traits not None, bytes first_figures not None,
        bytes figures not None, bytes scripts not None, bytes offers not None,
    ):
        self.tables = (first_traits, traits, first_figures, figures, scripts, offers)
        self.first_traits, self.traits = <int32_t *><char *>first_traits, <Feature *><char *>traits
        self.first_figures = <int32_t *><char *>first_figures
        self.figures, self.figure_count = <Figure *><char *>figures, len(figures) // sizeof(Figure)
        self.scripts, self.offers = <Script *><char *>scripts, <OfferedBy *><char *>offers

    cdef inline int pieces_of(self, int domain) noexcept nogil:
        return self.first_figures[domain + 1] - self.first_figures[domain]
