# Two parts of an observation: the action in progress, and what is printed on the pieces.
# cardwright.adapters._doings and _traits explain them, and _encoder packs their tables.

ctypedef struct View:
    const char *snapshot
    int player

ctypedef struct FrameValue:
    int32_t at, words  # with no words, `at` is the value

ctypedef struct Doing:
    int32_t what
    FrameValue value, other
    int32_t has_other, position, size, first

ctypedef struct ResumePoint:
    int32_t words, first_step, end_step

ctypedef struct LinePieces:
    int32_t source, first_holder

ctypedef struct TraitSlot:
    int32_t position, piece, number, first_run, faces, first_owner, present
    Spot row, face, owner

ctypedef struct Trait:
    int32_t offset, value


cdef inline int64_t frame_value(const int64_t *frame, FrameValue place) noexcept nogil:
    return frame[place.at] if place.words else place.at


@cython.final
cdef class Doings:
    cdef tuple tables
    cdef const ResumePoint *points
    cdef const Doing *steps
    cdef const LinePieces *lines

    def __cinit__(self, bytes points not None, bytes steps not None, bytes lines not None):
        self.tables = (points, steps, lines)
        self.points, self.steps = <ResumePoint *><char *>points, <Doing *><char *>steps
        self.lines = <LinePieces *><char *>lines

    cdef void write(self, Secrets secrets, View view, const int64_t *frames, float *seen) noexcept nogil:
        cdef const int64_t *frame = frames + (<const Header *>view.snapshot).frame_words
        cdef const ResumePoint *point
        cdef const Doing *step
        cdef const LinePieces *line
        cdef int64_t value, other
        cdef bint is_open = True
        cdef int index
        while frame > frames:
            point = &self.points[frame[-1]]
            frame -= 1 + point.words
            for index in range(point.first_step, point.end_step):
                step = &self.steps[index]
                value, other = frame_value(frame, step.value), frame_value(frame, step.other)
                if step.what == DOING_OPEN:
                    is_open = True
                elif step.what == DOING_CLOSE or (step.what == DOING_NEED_SEAT and value != view.player):
                    is_open = False
                elif step.what == DOING_NEED_PIECE:
                    is_open &= value < 0 or secrets.is_known(view.snapshot, view.player, step.first + value)
                elif step.what == DOING_NEED_LINE:
                    line = &self.lines[value]
                    is_open &= secrets.is_known(view.snapshot, view.player, line.source)
                    if line.first_holder and other >= 0:
                        is_open &= secrets.is_known(view.snapshot, view.player, line.first_holder + other % HOLDER_STRIDE)
                elif not is_open or (step.has_other and other != view.player):
                    continue
                elif step.what == DOING_MARK:
                    seen[step.position] = 1
                elif step.what == DOING_NUMBER:
                    seen[step.position] = min(max(value, -step.size), step.size)
                elif step.what == DOING_MEMBER and 0 <= value < step.size:
                    if not step.first or secrets.is_known(view.snapshot, view.player, step.first + value):
                        seen[step.position + value] = 1


@cython.final
cdef class Traits:
    cdef tuple tables
    cdef const TraitSlot *slots
    cdef const int32_t *run_starts
    cdef const Trait *traits
    cdef int slot_count

    def __cinit__(self, bytes slots not None, bytes run_starts not None, bytes traits not None):
        self.tables = (slots, run_starts, traits)
        self.slots, self.slot_count = <TraitSlot *><char *>slots, len(slots) // sizeof(TraitSlot)
        self.run_starts, self.traits = <int32_t *><char *>run_starts, <Trait *><char *>traits

    cdef void write(self, Secrets secrets, View view, float *seen) noexcept nogil:
        cdef const TraitSlot *slot
        cdef int index, at
        cdef int64_t run
        for index in range(self.slot_count):
            slot = &self.slots[index]
            if not secrets.is_known(view.snapshot, view.player, slot.piece):
                continue
            if slot.present and not has_bit(view.snapshot + slot.present, slot.number):
                continue
            run = slot.first_run + slot.faces * (read_spot(view.snapshot, slot.row) if slot.row.width else slot.number)
            run += read_spot(view.snapshot, slot.face) if slot.face.width else 0
            for at in range(self.run_starts[run], self.run_starts[run + 1]):
                seen[slot.position + self.traits[at].offset] = self.traits[at].value
            if (read_spot(view.snapshot, slot.owner) if slot.owner.width else slot.first_owner) == view.player:
                seen[slot.position] = 1
