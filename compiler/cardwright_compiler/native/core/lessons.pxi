# Plays battles of self-play, and writes down what training needs. See cardwright._bot.interpreted.

cdef enum:
    WHOLE_SHARE = 256

ctypedef struct ColumnSlot:
    uint64_t term
    int32_t lane_plus_one, column

ctypedef struct RowEntry:
    int32_t column, amount


cdef inline int put_int(Store store, int32_t number) except -1 nogil:
    (<int32_t *>store.add(4))[0] = number
    return 0


@cython.final
cdef class Ledger:
    cdef Cast cast
    cdef Store starts, columns, values, term_starts, weights, shares
    cdef Store slots, row, places  # the last has each column's place in `row`, if it is there

    def __cinit__(self, Cast cast):
        self.cast = cast
        self.starts, self.columns, self.values = Store(), Store(), Store()
        self.term_starts, self.weights, self.shares = Store(), Store(), Store()
        self.slots, self.row, self.places = Store(), Store(), Store()
        self.slots.zeroed(sizeof(ColumnSlot) << COLUMN_BITS)
        put_int(self.starts, 0)
        put_int(self.term_starts, 0)

    cdef int open_column(self, ColumnSlot *slot, uint64_t term, int lane) except -1 nogil:
        cdef const int32_t *ones = self.cast.first_traits + (term >> 16 & 0xFFFF)
        cdef const int32_t *others = self.cast.first_traits + (term & 0xFFFF)
        cdef const Feature *traits = self.cast.traits
        cdef size_t size = 4 * (ones[1] - ones[0]) * (others[1] - others[0])
        cdef int32_t *weights = <int32_t *>self.weights.add(size)
        cdef float *shares = <float *>self.shares.add(size)
        cdef int one, other
        slot[0] = ColumnSlot(term, lane + 1, self.places.used // 4)
        for one in range(ones[0], ones[1]):
            for other in range(others[0], others[1]):
                weights[0] = weight_of(term, traits[one], traits[other]) + lane
                shares[0] = <float>(traits[one].value * traits[other].value) / (WHOLE_TRAIT * WHOLE_TRAIT)
                weights, shares = weights + 1, shares + 1
        put_int(self.term_starts, self.weights.used // 4)
        return put_int(self.places, 0)

    cdef int add(self, const uint64_t *terms, size_t count, int lane, int amount) except -1 nogil:
        cdef size_t index, length = self.row.used // sizeof(RowEntry)
        cdef ColumnSlot *slot
        cdef int32_t *place
        self.row.add(count * sizeof(RowEntry))
        cdef RowEntry *row = <RowEntry *>self.row.data
        for index in range(count):
            slot = <ColumnSlot *>self.slots.data + ((terms[index] * GOLDEN_RATIO >> 64 - COLUMN_BITS) ^ lane)
            if RARELY(slot.term != terms[index] or slot.lane_plus_one != lane + 1):
                self.open_column(slot, terms[index], lane)
            place = <int32_t *>self.places.data + slot.column
            if <size_t>place[0] < length and row[place[0]].column == slot.column:
                row[place[0]].amount += amount
            else:
                place[0], row[length] = length, RowEntry(slot.column, amount)
                length += 1
        self.row.used = length * sizeof(RowEntry)
        return 0

    cdef int end_row(self, int total) except -1 nogil:
        cdef size_t index, kept = 0, length = self.row.used // sizeof(RowEntry)
        cdef const RowEntry *row = <RowEntry *>self.row.data
        cdef int32_t *columns = <int32_t *>self.columns.add(4 * length)
        cdef float *values = <float *>self.values.add(4 * length)
        for index in range(length):
            columns[kept], values[kept] = row[index].column, <double>row[index].amount / total
            kept += row[index].amount != 0
        self.columns.used = self.values.used = self.columns.used - 4 * (length - kept)
        self.row.used = 0
        return put_int(self.starts, self.columns.used // 4)

    cdef int add_choice(self, Thinker thinker, int count, int taken) except -1 nogil:
        cdef Weighed *weighed = thinker.weighed
        cdef const uint64_t *terms = <uint64_t *>thinker.terms.data
        cdef int index, surprise, total = 0, top = weighed[0].score
        cdef int32_t[LANES] lanes
        cdef size_t start = 0
        memset(lanes, 0, sizeof(lanes))
        for index in range(count):
            top = max(top, weighed[index].score)
        for index in range(count):  # Each score gives way to its share.
            weighed[index].score = <int>(WHOLE_SHARE * exp(<double>(weighed[index].score - top) / SCORE_UNIT) + 0.5)
            total += weighed[index].score
        for index in range(count):
            surprise = total * (index == taken) - weighed[index].score
            if surprise:
                lanes[weighed[index].lane] += surprise
                self.add(terms + start, weighed[index].end - start, weighed[index].lane, surprise)
            start = weighed[index].end
        for index in range(LANES):
            if lanes[index]:
                self.add(terms + start, thinker.context_end - start, index, lanes[index])
        return self.end_row(total)

    cdef list matrices(self):
        cdef Store store
        cdef list parts = []
        for store in (self.starts, self.columns, self.values, self.term_starts, self.weights, self.shares):
            parts.append(PyBytes_FromStringAndSize(store.data, store.used))
            store.drop()
        return parts


@cython.final
cdef class Pupil:
    cdef const Rules *rules
    cdef Thinker thinker
    cdef Ledger choices, positions
    cdef Store seats
    cdef Watch watch
    cdef size_t work

    def __cinit__(self, Workspace workspace, Bot bot):
        self.rules, self.thinker, self.watch = workspace.rules, bot.take(workspace), Watch(workspace)
        self.choices, self.positions, self.seats = Ledger(bot.cast), Ledger(bot.cast), Store()

    cdef int play(self, Control *control, size_t number) except -1 nogil:
        cdef size_t first = self.seats.used
        cdef int taken
        cdef int[MOST_PLAYERS] made
        cdef int *own
        memset(made, 0, sizeof(made))
        control.header.manual = 0
        self.work += WORK_OF_A_BATTLE
        resume(self.rules, control, NO_ANSWER)
        while control.header.status == PLAYING and self.seats.used - first < MOST_DECISIONS:
            taken = self.thinker.pick(control)
            if control.option_count > 1:
                own = &made[control.header.player]
                self.note(control, taken, not own[0] or (own[0] + number) % DECISIONS_A_POSITION == 0)
                own[0] += 1
            resume(self.rules, control, control.options[taken].action)
            self.watch.spend(1)
        return 0

    cdef int note(self, const Control *control, int taken, bint is_judged) except -1 nogil:
        cdef PyObject *sight = self.thinker.sights[control.header.player]
        self.choices.add_choice(self.thinker, control.option_count, taken)
        cdef uint64_t *terms = self.thinker.room(0, (<Sight>sight).most_terms * (1 + self.thinker.cast.figure_count))
        cdef size_t count = (<Sight>sight).position(terms) - terms if is_judged else 0
        self.positions.add(terms, count, 0, 1)
        self.positions.end_row(1)
        (<char *>self.seats.add(1))[0] = control.header.player
        self.work += self.thinker.context_end + count
        return 0


def lessons(Core origin not None, Bot bot not None, uint64_t seed, size_t most_battles, size_t most_work):
    cdef Workspace workspace = origin._workspace
    cdef Pupil pupil = Pupil(workspace, bot)
    cdef BattleBuffer battle = workspace.take()
    cdef Control *control = battle.control
    cdef bytes snapshot = origin.snapshot
    cdef const char *start = snapshot
    cdef Store store = Store()
    cdef int32_t *ending
    cdef size_t battles = 0
    with nogil:
        while battles < most_battles and pupil.work < most_work:
            load(control, start)
            seed_streams(&control.header, seed, battles, workspace.players)
            pupil.play(control, battles)
            ending = <int32_t *>store.add(4 * (2 + MOST_TALLIED))
            ending[0] = pupil.seats.used
            ending[1] = 0 if control.header.status == PLAYING else workspace.rules.tallied(control, ending + 2)
            battles += 1
    workspace.give_back(battle, 0)
    cdef list endings = []
    ending = <int32_t *>store.data
    for _ in range(battles):
        endings.append((ending[0], [ending[2 + place] for place in range(ending[1])]))
        ending += 2 + MOST_TALLIED
    seats = PyBytes_FromStringAndSize(pupil.seats.data, pupil.seats.used)
    return pupil.choices.matrices(), pupil.positions.matrices(), seats, endings, pupil.work
