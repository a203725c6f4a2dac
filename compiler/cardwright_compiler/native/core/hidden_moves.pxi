# Draws afresh where the pieces that moved unseen have gone. cardwright.contract.secrets explains the plan.

cdef enum:
    ROUTINGS_WANTED = 8
    ROUTINGS_TRIED = 64
    FRACTIONS = 1 << 30
    SEEN = 0

cdef uint64_t NAMED = <uint64_t>1 << 62

# A piece of some cohort in some group. Which piece it is does not matter yet.
ctypedef struct Token:
    uint64_t cohort, group
    int32_t since  # the first move in which it can take part
    int32_t card
    bint is_routed

ctypedef struct Move:
    uint64_t cohort, source, target
    int32_t crowd  # the tokens at its source that have no route yet, or 0 once one takes this move
    int32_t entry
    const Kind *kind
    double share

ctypedef struct Chance:
    uint64_t group
    double value


cdef int by_cohort(const void *one, const void *other) noexcept nogil:
    cdef const Token *a = <const Token *>one
    cdef const Token *b = <const Token *>other
    if a.cohort != b.cohort:
        return -1 if a.cohort < b.cohort else 1
    return a.card - b.card if a.group == b.group else -1 if a.group < b.group else 1


cdef void shuffle(
    uint64_t *stream, const int32_t *cards, const uint64_t *groups, int count, int32_t *shuffled
) noexcept nogil:
    """Each run of cards in one group is shuffled apart."""
    cdef int index, other, first = 0
    for index in range(count):
        if groups[index] != groups[first]:
            first = index
        other = first + below(stream, index - first + 1)
        shuffled[index] = shuffled[other]
        shuffled[other] = cards[index]


cdef inline double fraction(uint64_t *stream) noexcept nogil:
    return <double>below(stream, FRACTIONS) / <double>FRACTIONS


@cython.final
cdef class HiddenMoves:
    cdef Secrets secrets
    cdef Store memory
    cdef int viewer, count  # of unknown pieces, or 0 if none has strayed
    cdef int token_count, move_count, chance_count
    cdef size_t routing_size
    # A routing is the moves and then the tokens. These are the one in hand; `start` and `kept` are copies.
    cdef Move *moves
    cdef Token *tokens
    cdef char *start
    cdef char *kept
    cdef Chance *chances
    cdef uint64_t *cohorts
    cdef int32_t *pool  # the unknown cards, cohort by cohort
    cdef int32_t *drawn
    cdef int32_t *since
    cdef int32_t *seen

    def __cinit__(self, Secrets secrets):
        cdef int index, entries = 0, count = secrets.piece_count
        for index in range(secrets.kind_count):
            entries += secrets.kinds[index].room
        self.secrets, self.memory = secrets, Store()
        self.routing_size = entries * sizeof(Move) + (count + entries) * sizeof(Token)
        self.moves = <Move *>self.memory.zeroed(
            3 * self.routing_size + (entries + 1) * (sizeof(Chance) + 4) + count * (8 + 3 * 4)
        )
        self.tokens = <Token *>(self.moves + entries)
        self.start = <char *>self.moves + self.routing_size
        self.kept = self.start + self.routing_size
        self.chances = <Chance *>(self.kept + self.routing_size)
        self.cohorts = <uint64_t *>(self.chances + entries + 1)
        self.pool = <int32_t *>(self.cohorts + count)
        self.drawn, self.since, self.seen = self.pool + count, self.pool + 2 * count, self.pool + 3 * count

    cdef void study(
        self, const char *truth, int viewer, const int32_t *cards, const uint64_t *groups, int count
    ) noexcept nogil:
        cdef int index
        self.viewer, self.count, self.move_count = viewer, 0, 0
        for index in range(self.secrets.kind_count):
            if tracking(&self.secrets.kinds[index], truth, viewer):
                self.count = count
        if not self.count:
            return
        memset(self.since, 0, self.secrets.piece_count * sizeof(int32_t))
        for index in range(self.secrets.kind_count):
            self.read_trail(truth, &self.secrets.kinds[index])
        for index in range(count):
            self.tokens[index] = Token(self.cohort_of(truth, cards[index]), 0, 0, cards[index], 0)
        qsort(self.tokens, count, sizeof(Token), by_cohort)
        for index in range(count):
            self.pool[index], self.cohorts[index] = self.tokens[index].card, self.tokens[index].cohort
        for index in range(count):
            self.tokens[index] = self.token(self.cohort_of(truth, cards[index]), groups[index])
        self.token_count = count
        self.undo()
        memcpy(self.start, self.moves, self.routing_size)

    cdef inline uint64_t cohort(self, const Kind *kind, int back, int64_t name) noexcept nogil:
        return NAMED + (<uint64_t>back << 32) + kind.first + max(0, min(name, kind.count - 1))

    cdef uint64_t cohort_of(self, const char *truth, int number) noexcept nogil:
        cdef const Piece *piece = &self.secrets.pieces[number]
        cdef const Kind *kind = &self.secrets.kinds[piece.kind]
        cdef int64_t name = read_row(truth, kind.cohort, self.viewer, piece.bit) if kind.room else -1
        return self.secrets.group(truth, number, False) if name < 0 else self.cohort(kind, piece.back, name)

    cdef inline Token token(self, uint64_t cohort, uint64_t group) noexcept nogil:
        return Token(cohort, group, self.since[<uint32_t>cohort] if cohort >= NAMED else self.move_count, 0, 0)

    cdef void read_trail(self, const char *truth, const Kind *kind) noexcept nogil:
        cdef int entry, back
        cdef int64_t piece, name
        for entry in range(read_row(truth, kind.length, self.viewer, 0) if kind.room else 0):
            piece = read_row(truth, kind.trail[TRAIL_PIECE], self.viewer, entry)
            name = read_row(truth, kind.trail[TRAIL_COHORT], self.viewer, entry)
            if piece < 0:
                self.since[<uint32_t>self.cohort(kind, 0, name)] = self.move_count
                continue
            back = self.secrets.pieces[kind.first + piece].back
            self.moves[self.move_count] = Move(
                self.cohort(kind, back, name),
                group_in(kind, back, read_row(truth, kind.trail[TRAIL_FROM], self.viewer, entry)),
                group_in(kind, back, read_row(truth, kind.trail[TRAIL_TO], self.viewer, entry)),
                0, entry, kind, 0,
            )
            self.move_count += 1

    cdef void undo(self) noexcept nogil:
        """Takes the tokens back to before the first move, where the viewer knows how they lay."""
        cdef int number, index
        cdef Move *move
        for number in range(self.move_count - 1, -1, -1):
            move, index = &self.moves[number], 0
            while index < self.token_count and (
                self.tokens[index].cohort != move.cohort or self.tokens[index].group != move.target
            ):
                index += 1
            self.token_count += index == self.token_count
            self.tokens[index] = self.token(move.cohort, move.source)
            for index in range(self.token_count):
                move.crowd += self.tokens[index].group == move.source and self.tokens[index].since <= number
            if move.target != SEEN:
                move.cohort = 0
        qsort(self.tokens, self.token_count, sizeof(Token), by_cohort)

    cdef bint draw(self, uint64_t *stream, int32_t *cards, const uint64_t *groups, char *dealt) noexcept nogil:
        """Lists the cards group by group. False if no way was found to where the viewer saw some turn up."""
        cdef int index, left = 0
        cdef const Move *move
        if not self.count:
            return True
        if not self.route_the_seen(stream):
            return False
        for index in range(self.token_count):
            if not self.tokens[index].is_routed:
                self.tokens[left] = Token(0, self.wander(stream, self.tokens[index]), 0, 0, 0)
                left += 1
        if left != self.count:
            return False
        for index in range(self.move_count):
            move = &self.moves[index]
            write_row(
                dealt, move.kind.trail[TRAIL_COHORT], self.viewer, move.entry,
                max(-1, <int64_t><uint32_t>move.cohort - move.kind.first),
            )
        shuffle(stream, self.pool, self.cohorts, self.count, self.drawn)
        for index in range(self.count):
            self.tokens[index].card = self.drawn[index]
        qsort(self.tokens, self.count, sizeof(Token), by_cohort)
        for index in range(self.count):
            if self.tokens[index].group != groups[index]:
                return False
            if self.secrets.pieces[self.tokens[index].card].back != <uint32_t>groups[index] >> 4:
                return False
        for index in range(self.count):
            cards[index] = self.tokens[index].card
        return True

    cdef bint route_the_seen(self, uint64_t *stream) noexcept nogil:
        """Each route ignores those after it, so one of several routings is kept, by how likely it is."""
        cdef int index, last, seen = 0
        cdef double chance, weight, total = 0
        cdef bint is_found = False
        for index in range(self.move_count):
            if (<Move *>self.start)[index].target == SEEN:
                self.seen[seen] = index
                seen += 1
        cdef int wanted = ROUTINGS_WANTED if seen > 1 else 1
        for _ in range(ROUTINGS_TRIED):
            memcpy(self.moves, self.start, self.routing_size)
            weight = 1
            for index in range(seen):
                last = self.seen[index]
                chance = self.route(stream, last)
                if chance == 0:
                    while index:
                        self.seen[index] = self.seen[index - 1]
                        index -= 1
                    self.seen[0] = last
                    break
                weight *= chance
            else:
                total += weight
                if fraction(stream) * total <= weight:
                    memcpy(self.kept, self.moves, self.routing_size)
                    is_found = True
                wanted -= 1
                if not wanted:
                    break
        memcpy(self.moves, self.kept, self.routing_size)
        return is_found

    cdef inline double chance_from(self, uint64_t group) noexcept nogil:
        cdef int index
        for index in range(self.chance_count):
            if self.chances[index].group == group:
                return self.chances[index].value
        return 0

    cdef inline void set_chance(self, uint64_t group, double value) noexcept nogil:
        cdef int index = 0
        while index < self.chance_count and self.chances[index].group != group:
            index += 1
        self.chance_count += index == self.chance_count
        self.chances[index] = Chance(group, value)

    cdef double route(self, uint64_t *stream, int last) noexcept nogil:
        """Takes a token to where it was seen, at the move `last`. Gives how likely one was to get there."""
        cdef uint64_t cohort = self.moves[last].cohort
        cdef int index, since = self.token(cohort, 0).since
        cdef double going, either, chance, total = 0
        cdef Move *move
        cdef Token *chosen = NULL
        if self.moves[last].crowd < 1:
            return 0
        self.chance_count = 0
        self.set_chance(self.moves[last].source, 1.0 / self.moves[last].crowd)
        for index in range(last - 1, since - 1, -1):
            move = &self.moves[index]
            if move.crowd > 0:
                going = self.chance_from(move.target)
                either = going + self.chance_from(move.source) * (move.crowd - 1)
                move.share = going / either if going else 0
                self.set_chance(move.source, either / move.crowd)
        for index in range(self.token_count):
            if self.tokens[index].cohort == cohort and not self.tokens[index].is_routed:
                chance = self.chance_from(self.tokens[index].group)
                total += chance
                if chance and fraction(stream) * total <= chance:
                    chosen = &self.tokens[index]
        if chosen == NULL:
            return 0
        chosen.is_routed = True
        for index in range(since, last):
            move = &self.moves[index]
            if move.source == chosen.group and move.crowd > 0:
                move.crowd -= 1
                if fraction(stream) < move.share:
                    move.cohort, move.crowd, chosen.group = cohort, 0, move.target
        self.moves[last].crowd = 0
        return total

    cdef uint64_t wander(self, uint64_t *stream, Token token) noexcept nogil:
        """The group in which a token ends, if each move takes any piece of its source."""
        cdef int index
        cdef Move *move
        for index in range(token.since, self.move_count):
            move = &self.moves[index]
            if move.source == token.group and move.crowd > 0:
                move.crowd -= 1
                if not below(stream, move.crowd + 1):
                    move.cohort, move.crowd, token.group = token.cohort, 0, move.target
        return token.group
