# Lists the terms of one decision, just as cardwright._bot.sight does.

# A known piece. Where there is none, its card is 0.
ctypedef struct Seen:
    int32_t domain, number, card, relation, cell, figure

ctypedef struct Recognised:
    Seen seen
    uint64_t era

cdef Seen NOBODY_SEEN = Seen(0, 0, 0, RELATION_NOBODY, -1, -1)

ctypedef struct Local:
    const GlanceStep *step
    int64_t value

ctypedef struct Nearest:
    int distance, second, friend
    const Seen *foe


cdef inline uint32_t then(uint32_t key, uint32_t word) noexcept nogil:
    return (key + word) * <uint32_t>KEY_FACTOR


cdef inline int described(int64_t number) noexcept nogil:
    return 1 + min(max(number, <int64_t>LEAST_NUMBER), <int64_t>MOST_NUMBER) - LEAST_NUMBER


cdef inline uint64_t term_of(uint32_t key, uint32_t one, uint32_t other) noexcept nogil:
    return <uint64_t>key << 32 | one << 16 | other


@cython.final
cdef class Sight:
    """One seat's. Each method that lists terms takes the place to write them, and gives their end."""

    cdef Senses senses
    cdef Glances glances
    cdef Cast cast
    cdef Attention attention
    cdef Store store
    cdef const Domain *domains
    cdef const char *state
    cdef Recognised *recognised  # for each figure
    # The pieces on one grid: the seat's side's, and its enemies'.
    cdef Seen *standing[2]
    cdef int standing_counts[2]
    cdef int standing_grid
    cdef Seen subject, other
    cdef Local[MOST_LOCALS] locals
    cdef int local_count, cause
    cdef uint32_t situation
    cdef const Verb *verbs
    cdef size_t most_terms  # of an option, a piece or a context

    def __cinit__(self, Senses senses, Glances glances, Cast cast):
        self.senses, self.glances, self.cast = senses, glances, cast
        self.attention, self.store = Attention(senses, cast), Store()
        self.domains = self.attention.domains
        self.recognised = <Recognised *>self.store.zeroed(cast.figure_count * (sizeof(Recognised) + 2 * sizeof(Seen)))
        self.standing[0] = <Seen *>(self.recognised + cast.figure_count)
        self.standing[1] = self.standing[0] + cast.figure_count
        self.most_terms = 4 * senses.most_terms + 16 * MOST_LOCALS + 64

    cdef void look(self, const Control *control) noexcept nogil:
        cdef const int64_t *frames = control.frames.words
        cdef const int64_t *frame = frames + control.header.frame_words
        cdef const GlancePoint *point
        cdef const GlanceStep *step
        cdef int64_t value, other
        cdef uint32_t taken = 0
        cdef bint is_open = True
        cdef int index
        self.state, self.standing_grid = <const char *>&control.header, 0
        self.attention.turn_to(self.state)
        self.subject = self.other = NOBODY_SEEN
        self.local_count = self.cause = 0
        while frame > frames:
            point = &self.glances.points[frame[-1]]
            frame -= 1 + point.words
            for index in range(point.first_step, point.end_step):
                step = &self.glances.steps[index]
                value = frame[step.value] if step.value_words else step.value
                other = frame[step.other] if step.other_words else step.other
                if step.what <= GLANCE_NEED_LINE:
                    is_open = step.what == GLANCE_OPEN or (is_open and self.allows(step, value, other))
                elif step.what == GLANCE_CHOICE:
                    self.situation, self.verbs = then(step.salt, taken), self.glances.verbs + step.domain
                elif not is_open or (step.has_other and other != self.senses.seat):
                    continue
                elif step.what == GLANCE_TAKEN:
                    taken = step.salt
                else:
                    self.notice(step, value)

    cdef inline bint allows(self, const GlanceStep *step, int64_t value, int64_t other) noexcept nogil:
        cdef const Script *script
        if step.what == GLANCE_NEED_PIECE:
            return value < 0 or self.knows(step.domain, value)
        if step.what == GLANCE_NEED_LINE:
            script = &self.cast.scripts[value]
            if other >= 0 and not self.knows(script.holder_domain, other % HOLDER_STRIDE):
                return False
            return self.knows(script.source_domain, script.source)
        return step.what == GLANCE_NEED_SEAT and value == self.senses.seat

    cdef inline void notice(self, const GlanceStep *step, int64_t value) noexcept nogil:
        cdef Seen seen
        if step.what == GLANCE_LINE:
            self.cause = self.cast.scripts[value].description
        elif step.what == GLANCE_PIECE:
            if (value != self.subject.number or step.domain != self.subject.domain) and self.sees(&seen, step.domain, value):
                self.other = self.subject
                self.subject = seen
        elif self.local_count < MOST_LOCALS:
            self.locals[self.local_count] = Local(step, value)
            self.local_count += 1

    cdef inline bint knows(self, int domain, int piece) noexcept nogil:
        return not self.domains[domain].known or has_bit(self.state + self.domains[domain].known, piece)

    cdef inline int relation(self, int64_t seat) noexcept nogil:
        return self.senses.relations[1 + seat] if -1 <= seat < MOST_PLAYERS else RELATION_NOBODY

    cdef inline bint sees(self, Seen *seen, int domain, int piece) noexcept nogil:
        if not 0 <= piece < self.cast.pieces_of(domain):
            return False
        seen[0] = self.recalled(self.cast.first_figures[domain], domain, piece)[0]
        if self.domains[domain].place.width:
            seen.cell = read_column(self.state, self.domains[domain].place, piece)
        return seen.card != 0

    cdef inline const Seen *recalled(self, int first_figure, int domain, int piece) noexcept nogil:
        """All but its cell."""
        cdef Recognised *known = &self.recognised[first_figure + piece]
        if RARELY(known.era != self.attention.era):
            self.recognise(known, domain, piece)
        return &known.seen

    cdef void recognise(self, Recognised *known, int domain, int piece) noexcept nogil:
        cdef const Domain *about = &self.domains[domain]
        cdef const Figure *figure = self.cast.figures + self.cast.first_figures[domain]
        cdef const char *state = self.state
        known[0] = Recognised(NOBODY_SEEN, self.attention.era)
        if not self.knows(domain, piece) or (about.present and not has_bit(state + about.present, piece)):
            return
        figure += read_column(state, about.row, piece) if about.row.width else piece
        cdef int face = read_column(state, about.face, piece) if about.face.width else figure.face
        cdef int relation = self.relation(read_column(state, about.owner, piece) if about.owner.width else figure.owner)
        cdef int card = figure.description + FACETS * min(face, figure.faces - 1)
        known.seen = Seen(domain, piece, card, relation, -1, known - self.recognised)

    cdef void find_standing(self, int grid) noexcept nogil:
        cdef const int32_t *kind = self.senses.placed
        cdef const char *state = self.state
        cdef Seen *friends = self.standing[0]
        cdef Seen *foes = self.standing[1]
        cdef Seen *end
        cdef const Seen *seen
        cdef Spot place
        cdef int piece, first, cell
        while kind[0]:
            place, first = self.domains[kind[0]].place, self.cast.first_figures[kind[0]]
            for piece in range(self.cast.pieces_of(kind[0]) if self.domains[kind[0]].grid == grid else 0):
                seen, cell = self.recalled(first, kind[0], piece), read_column(state, place, piece)
                end = foes if seen.relation == RELATION_ENEMY else friends
                end[0] = seen[0]
                end.cell = cell
                foes += (cell >= 0) & (seen.relation == RELATION_ENEMY)
                friends += (cell >= 0) & (seen.relation != RELATION_ENEMY) & (seen.relation != RELATION_NOBODY)
            kind += 1
        self.standing_grid = grid
        self.standing_counts[0], self.standing_counts[1] = friends - self.standing[0], foes - self.standing[1]

    cdef inline uint64_t *add_gauges(self, uint64_t *out, uint32_t key, int first, int count, int member, int beside) noexcept nogil:
        cdef const Gauge *gauge = self.attention.gauges + first
        cdef const char *state = self.state
        cdef const char *place
        cdef int lone = 0
        cdef int64_t value
        for _ in range(count):
            place = state + gauge.offset + member * gauge.stride
            if gauge.knowers and not has_bit(state + gauge.knowers + member * gauge.knowers_stride, self.senses.seat):
                pass
            elif gauge.form == FORM_NUMBER:
                value = read_cell(place, gauge.width)
                out[0] = term_of(then(key, gauge.salt), described(value), beside)
                out += value != gauge.usual
            elif gauge.spare < 0 or (word_at(place) ^ <uint64_t><int64_t>gauge.usual) << gauge.spare:
                out = self.add_gauge(out, then(key, gauge.salt), gauge, place, beside, &lone)
            gauge += 1
        return out

    cdef uint64_t *add_gauge(
        self, uint64_t *out, uint32_t key, const Gauge *gauge, const char *place, int beside, int *lone
    ) noexcept nogil:
        cdef int64_t value = read_cell(place, gauge.width)
        cdef uint64_t bits = word_at(place) << max(gauge.spare, 0) >> max(gauge.spare, 0)
        cdef int word, count, member
        cdef Seen seen
        if gauge.form <= FORM_PRESENCE:
            if gauge.form != FORM_PRESENCE:
                key = then(key, self.relation(value) if gauge.form == FORM_SEAT else value)
            out[0] = term_of(key, 0, beside)
            return out + 1
        if gauge.form == FORM_MEMBERS:
            while bits:
                out[0] = term_of(then(key, lowest_bit(bits)), 0, beside)
                out, bits = out + 1, bits & bits - 1
            return out
        count, member = count_bits(bits), lowest_bit(bits) if bits else 0
        for word in range(1, 1 - gauge.spare // 64):
            bits = word_at(place + 8 * word)
            if bits:
                count, member = count + count_bits(bits), 64 * word + lowest_bit(bits)
        out[0] = term_of(key, described(count), beside)
        out += count > 0
        if gauge.form == FORM_ZONE and count == 1 and self.sees(&seen, gauge.domain, member):
            out[0] = term_of(then(key, ROLE_LONE), seen.card, lone[0])
            out, lone[0] = out + 1, seen.card
        return out

    cdef uint64_t *add_fields(self, uint64_t *out, uint32_t key, int domain, int member, int card) noexcept nogil:
        cdef const Domain *about = &self.domains[domain]
        cdef const Mark *marks = self.attention.marks + about.first_mark
        cdef const uint8_t *bytes = <const uint8_t *>self.state + (member >> 3)
        cdef int index
        for index in range(about.mark_count):
            out[0] = term_of(then(key, marks[index].salt), 0, card)
            out += bytes[marks[index].offset] >> (member & 7) & 1
        return self.add_gauges(out, key, about.first_gauge, about.gauge_count, member, card + FACET_STATS if card else 0)

    cdef uint64_t *add_general(self, uint64_t *out, uint32_t key, int count, int beside) noexcept nogil:
        return self.add_gauges(out, key, 0, count, 0, beside)

    cdef inline uint64_t *add_piece(self, uint64_t *out, uint32_t key, const Seen *seen) noexcept nogil:
        cdef const Figure *figure = self.cast.figures + self.cast.first_figures[seen.domain] + seen.number
        cdef Seen parent
        out = self.add_body(out, key, seen)
        if figure.parent_domain and self.sees(&parent, figure.parent_domain, figure.parent):
            return self.add_body(out, then(key, ROLE_PARENT), &parent)
        return out

    cdef uint64_t *add_body(self, uint64_t *out, uint32_t key, const Seen *seen) noexcept nogil:
        cdef Nearest nearest
        key = then(key, seen.relation)
        out[0] = term_of(key, seen.card, 0)
        out = self.add_fields(out + 1, key, seen.domain, seen.number, seen.card)
        if seen.cell < 0:
            return out
        return self.add_place(out, then(key, ROLE_PLACE), self.domains[seen.domain].grid, seen.cell, seen, &nearest)

    cdef uint64_t *add_place(self, uint64_t *out, uint32_t key, int grid, int cell, const Seen *who, Nearest *nearest) noexcept nogil:
        cdef const uint8_t *distances = self.senses.distances + self.domains[grid].distances + cell * (self.domains[grid].size + 1)
        cdef int side = who.relation == RELATION_ENEMY
        cdef const Seen *friends = self.standing[side]
        cdef const Seen *foes = self.standing[1 - side]
        cdef int index, distance, friend = FAR, foes_beside = 0, friends_beside = 0
        cdef int abilities = who.card + FACET_ABILITIES if who.card else 0
        cdef int ranked, first = FAR << 16, second = FAR << 16  # each with the foe's index below the distance
        if self.domains[grid].mark_count + self.domains[grid].gauge_count:
            out = self.add_fields(out, key, grid, cell, 0)
        if self.standing_grid != grid:
            self.find_standing(grid)
        for index in range(self.standing_counts[1 - side]):
            distance = distances[foes[index].cell]
            ranked = distance << 16 | index
            second = min(second, max(first, ranked))
            first = min(first, ranked)
            foes_beside += distance == 1
        for index in range(self.standing_counts[side]):
            distance = distances[friends[index].cell] | FAR * (friends[index].figure == who.figure)
            friend = min(friend, distance)
            friends_beside += distance == 1
        nearest[0] = Nearest(first >> 16, second >> 16, friend, &foes[first & 0xFFFF])
        out[0] = term_of(then(key, ROLE_FOE_DISTANCE), described(first >> 16), who.card)
        out[1] = term_of(then(then(key, ROLE_FOES_BESIDE), foes_beside), described(friends_beside), abilities)
        cdef int inset = distances[self.domains[grid].size]
        out[2] = term_of(then(then(key, ROLE_INSET), inset >> 4), described(inset & 15), who.card)
        return out + 3

    cdef uint64_t *add_locals(self, uint64_t *out, uint32_t key, int beside) noexcept nogil:
        cdef int index, face, what
        cdef int64_t value
        cdef uint32_t own
        for index in range(self.local_count):
            what, value = self.locals[index].step.what, self.locals[index].value
            own = then(key, self.locals[index].step.salt)
            if what == GLANCE_POOL:
                for face in range(8):
                    out[0] = term_of(then(own, face), described(value >> 8 * face & 0xFF), beside)
                    out += value >> 8 * face & 0xFF != 0
                continue
            if what == GLANCE_NUMBER or what == GLANCE_SET:
                out[0] = term_of(own, described(count_bits(value) if what == GLANCE_SET else value), beside)
            else:
                out[0] = term_of(then(own, self.relation(value) if what == GLANCE_SEAT else value), 0, beside)
            out += 1
        return out

    cdef uint64_t *add_doings(self, uint64_t *out) noexcept nogil:
        cdef uint32_t key = then(self.situation, ROLE_OTHER)
        out[0] = term_of(then(self.situation, ROLE_CAUSE), self.cause, 0)
        out += 1
        if self.subject.card:
            out = self.add_piece(out, then(self.situation, ROLE_SUBJECT), &self.subject)
        if self.other.card:
            out[0] = term_of(then(key, self.other.relation), self.other.card, 0)
            out = self.add_fields(out + 1, key, self.other.domain, self.other.number, self.other.card)
        return self.add_locals(out, self.situation, 0)

    cdef inline uint64_t *context(self, uint64_t *out) noexcept nogil:
        return self.add_general(self.add_doings(out), self.situation, self.attention.general, 0)

    cdef uint64_t *position(self, uint64_t *out) noexcept nogil:
        cdef int domain, piece
        cdef Seen seen
        out = self.add_general(self.add_doings(out), ROLE_POSITION, self.attention.general, 0)
        for domain in range(self.senses.domain_count):
            for piece in range(self.cast.pieces_of(domain) if self.domains[domain].has_state else 0):
                if self.sees(&seen, domain, piece):
                    out = self.add_body(out, then(ROLE_POSITION, ROLE_MEMBER), &seen)
        return out

    cdef inline uint64_t *option(self, uint64_t *out, int action, int *lane) noexcept nogil:
        cdef const Verb *verb = self.verbs
        while verb.size and not 0 <= action - verb.base < verb.size:
            verb += 1
        cdef int slot = verb - self.verbs, member = action - verb.base, sort = self.domains[verb.domain].sort
        cdef uint32_t key = then(then(self.situation, ROLE_OPTION), slot // LANES)
        lane[0] = slot % LANES
        if sort == SORT_PIECE:
            return self.add_target(out, key, verb.domain, member)
        if sort == SORT_CELL:
            return self.add_destination(out, key, verb.domain, member)
        if sort == SORT_OFFER:
            return self.add_offer(out, key, self.cast.offers[member])
        if sort != SORT_UNREAD:
            return self.add_value(out, key, verb.domain, member)
        out[0] = term_of(key, 0, 0)
        return out + 1

    cdef uint64_t *add_any_piece(self, uint64_t *out, uint32_t key, int domain, int piece, Seen *seen) noexcept nogil:
        if self.sees(seen, domain, piece):
            return self.add_piece(out, key, seen)
        out[0], seen.card = term_of(then(key, ROLE_HIDDEN), 0, 0), 0
        return out + 1

    cdef inline uint64_t *add_target(self, uint64_t *out, uint32_t key, int domain, int piece) noexcept nogil:
        cdef const Seen *subject = &self.subject
        cdef const Domain *about = &self.domains[domain]
        cdef int grid = about.grid
        cdef Seen seen
        out = self.add_any_piece(out, key, domain, piece, &seen)
        if not seen.card:
            return out
        key = then(key, seen.relation)
        out[0] = term_of(then(key, ROLE_CAUSE), self.cause, seen.card + FACET_STATS)
        out += self.cause != 0
        if not subject.card:
            return out
        out[0] = term_of(then(key, ROLE_STATS), subject.card + FACET_STATS, seen.card + FACET_STATS)
        out[1] = term_of(then(key, ROLE_ABILITIES), subject.card + FACET_ABILITIES, seen.card + FACET_ABILITIES)
        out = self.add_gauges(
            out + 2, then(key, ROLE_SUBJECT), about.first_gauge, about.gauge_count, piece, subject.card + FACET_STATS
        )
        if min(seen.cell, subject.cell) < 0 or grid != self.domains[subject.domain].grid:
            return out
        out[0] = term_of(then(key, ROLE_DISTANCE), self.way(grid, seen.cell, subject.cell), subject.card + FACET_STATS)
        return out + 1

    cdef inline int way(self, int grid, int one, int other) noexcept nogil:
        return described(self.senses.distances[self.domains[grid].distances + one * (self.domains[grid].size + 1) + other])

    cdef uint64_t *add_destination(self, uint64_t *out, uint32_t key, int grid, int cell) noexcept nogil:
        cdef const Seen *who = &self.subject
        cdef Nearest nearest
        if self.domains[who.domain].grid != grid:
            who = &self.other if self.domains[self.other.domain].grid == grid else &NOBODY_SEEN
        out[0] = term_of(then(then(then(key, ROLE_CELL), self.senses.seat), cell), 0, 0)
        out[1] = term_of(then(key, ROLE_CAUSE), self.cause, 0)
        key = then(key, who.relation)
        out = self.add_place(out + 1 + (self.cause != 0), key, grid, cell, who, &nearest)
        cdef int near = min(nearest.distance, 3), foe = nearest.foe.card + FACET_STATS if nearest.distance < FAR else 0
        out[0] = term_of(then(key, ROLE_FOE), described(nearest.distance), foe)
        out[1] = term_of(then(then(then(key, ROLE_SECOND_FOE), near), min(nearest.second, 4)), described(nearest.friend), 0)
        if who.cell >= 0:
            out[2] = term_of(then(then(key, ROLE_DISTANCE), near), self.way(grid, cell, who.cell), who.card)
        out += 2 + (who.cell >= 0)
        if nearest.distance != 1:
            return out
        return self.add_fields(out, then(key, ROLE_OTHER), nearest.foe.domain, nearest.foe.number, nearest.foe.card)

    cdef uint64_t *add_offer(self, uint64_t *out, uint32_t key, OfferedBy offer) noexcept nogil:
        cdef const Script *script = &self.cast.scripts[offer.node]
        cdef Seen seen
        if not self.knows(script.source_domain, script.source):
            out[0] = term_of(then(key, ROLE_HIDDEN), 0, 0)
            return out + 1
        out[0] = term_of(key, script.description, self.cause)
        out = self.add_general(out + 1, key, self.attention.crossed, script.description)
        if self.subject.card:
            out[0] = term_of(
                then(then(key, ROLE_SUBJECT), self.subject.relation), script.description, self.subject.card + FACET_STATS
            )
            out += 1
        if offer.holder >= 0:
            return self.add_any_piece(out, then(key, ROLE_HOLDER), script.holder_domain, offer.holder, &seen)
        if script.source_domain:
            return self.add_any_piece(out, then(key, ROLE_SOURCE), script.source_domain, script.source, &seen)
        return out

    cdef uint64_t *add_value(self, uint64_t *out, uint32_t key, int domain, int member) noexcept nogil:
        cdef int index, what, sort = self.domains[domain].sort
        cdef int number = described(member) if sort == SORT_NUMBER else 0
        cdef int64_t value
        cdef uint32_t own
        out = self.add_fields(out, key, domain, member, 0)
        for index in range(self.local_count):
            what, value = self.locals[index].step.what, self.locals[index].value
            own = then(key, self.locals[index].step.salt)
            if what == GLANCE_NUMBER and sort == SORT_NUMBER:
                out[0] = term_of(then(own, ROLE_DIFFERENCE), described(member - value), 0)
            elif what == GLANCE_SET:
                out[0] = term_of(then(then(own, ROLE_AMONG), member < 64 and value >> member & 1), 0, 0)
            elif what == GLANCE_POOL and member < 8:
                out[0] = term_of(then(own, ROLE_AMONG), described(value >> 8 * member & 0xFF), 0)
            else:
                continue
            out += 1
        if sort != SORT_NUMBER:
            key = then(then(key, ROLE_MEMBER), self.relation(member) if sort == SORT_SEAT else member)
        out[0] = term_of(key, number, self.subject.card)
        return self.add_general(self.add_locals(out + 1, key, number), key, self.attention.crossed, number)
