# The policy search:N: Monte Carlo tree search over information sets.
# The options at hand meet in rounds that each drop the worse half. Within a round they all get the same
# imagined cards and dice, so that luck cancels out.

cdef enum:
    DEALS_TRIED = 200

# How far an option that the rules' own policy prefers may trail, after one playout, and still lead.
cdef double BENEFIT_OF_DOUBT = 0.5

ctypedef struct Candidate:
    double merit, total
    int32_t action, canonical, is_preferred
    uint32_t lot


cdef int by_merit(const void *first, const void *second) noexcept nogil:
    cdef const Candidate *one = <const Candidate *>first
    cdef const Candidate *other = <const Candidate *>second
    if one.merit != other.merit:
        return -1 if one.merit > other.merit else 1
    if one.lot != other.lot:
        return -1 if one.lot < other.lot else 1
    return one.canonical - other.canonical


cdef inline int rounds_for(int candidates) noexcept nogil:
    cdef int rounds = 0
    while 1 << rounds < candidates:
        rounds += 1
    return rounds


@cython.final
cdef class Searcher:
    cdef Workspace workspace
    cdef BattleBuffer battle
    cdef Dealer dealer
    cdef Tree tree
    cdef Watch watch
    cdef Store truth, store
    cdef const Control *real
    cdef Candidate *candidates
    cdef uint64_t seed, samples

    def __cinit__(self, Workspace workspace):
        self.workspace, self.battle, self.watch = workspace, workspace.take(), Watch(workspace)
        self.dealer, self.tree = Dealer(workspace), Tree(workspace)
        self.truth, self.store = Store(), Store()

    cdef int32_t decide(self, Control *real, int playouts, PyObject *guide) except -1 nogil:
        """The action for the seat that a battle waits for. It takes one number from that seat's stream.

        A guide is a `Thinker` that stands in for the rules' own policy.
        """
        cdef int index, rounds, each, played = 0, left = real.option_count, seat = real.header.player
        cdef Candidate *candidate
        if left == 1:
            return real.options[0].action
        skip_draw(&real.header.streams[1 + seat])
        self.tree.guide = guide
        self.real, self.seed, self.samples = real, mix(real.header.streams[1 + seat]), 0
        self.dealer.study(keep(real, self.truth), seat)
        if not self.nominate():
            return self.candidates[0].action
        self.tree.clear(playouts, self.dealer.sees_all)
        while left * rounds_for(left) > playouts:
            left -= 1
        for rounds in range(rounds_for(left), 0, -1):
            each = max(1, playouts // (rounds * left))
            playouts -= each * left
            while each and self.imagine():
                for index in range(left):
                    self.sample(&self.candidates[index])
                each, played = each - 1, played + 1
            for index in range(left if played else 0):
                candidate = &self.candidates[index]
                candidate.merit = candidate.total + candidate.is_preferred * BENEFIT_OF_DOUBT * sqrt(played)
            qsort(self.candidates, left, sizeof(Candidate), by_merit)
            left = (left + 1) // 2
        return self.candidates[0].action

    cdef int nominate(self) except -1 nogil:
        """Ranks the options by their scores in an imagined battle, for the true scores may tell a secret."""
        cdef Control *control = self.battle.control
        cdef int index, other, ties, count = self.real.option_count
        cdef Candidate *candidate
        cdef int32_t top, action
        self.candidates = <Candidate *>self.store.zeroed(count * sizeof(Candidate))
        for index in range(count):
            candidate = &self.candidates[index]
            candidate.action = self.real.options[index].action
            candidate.canonical = self.dealer.renamed_action(candidate.action)
            candidate.lot = mix(self.seed + candidate.canonical)
        cdef bint is_imagined = self.imagine()
        if is_imagined:
            self.tree.score(control)
            top = top_score(control, &ties)
            for index in range(count):
                candidate, other = &self.candidates[index], index
                action = self.dealer.renamed_action(candidate.action)
                while control.options[other].action != action:
                    other = (other + 1) % count
                candidate.merit = control.options[other].weight
                candidate.is_preferred = control.options[other].weight == top
        qsort(self.candidates, count, sizeof(Candidate), by_merit)
        return is_imagined

    cdef int imagine(self) except -1 nogil:
        """Makes a battle that looks the same to the seat, with cards and dice of its own."""
        cdef Control *control = self.battle.control
        cdef Header *header = <Header *>self.truth.data
        cdef uint64_t stream
        header.steps = header.manual = 0
        control.wants_scores = self.tree.guide == NULL
        for _ in range(DEALS_TRIED):
            self.watch.spend(WORK_OF_A_RUN)
            seed_streams(header, self.seed, self.samples, self.workspace.players)
            self.samples += 1
            stream = header.streams[0]
            self.dealer.deal(&stream)
            if self.samples > 1 and self.dealer.sees_all:
                return True
            if self.dealer.survives(control, self.real.options, self.real.option_count):
                return True
            if self.dealer.sees_all:
                break
        return False

    cdef inline int sample(self, Candidate *candidate) except -1 nogil:
        load(self.battle.control, self.dealer.dealt.data)
        candidate.total += self.tree.play(
            self.battle.control, self.dealer.renamed_action(candidate.action), mix(candidate.canonical)
        )
        return self.watch.spend(WORK_OF_A_RUN)
