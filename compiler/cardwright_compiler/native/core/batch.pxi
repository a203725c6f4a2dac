# Many battles of one match, stepped in one call. cardwright.adapters.batch lets in one caller at a time.

cdef enum:
    BATTLES_WITHOUT_A_CHOICE = 10000

ctypedef struct Lane:
    Buffer snapshot
    uint64_t battle


@cython.final
cdef class Batch:
    """Lane i plays battles i, i + size, i + 2 * size and so on of the seed, so no lane affects another."""

    cdef Workspace workspace
    cdef Policies policies
    cdef Encoder encoder
    cdef BattleBuffer battle
    cdef Watch watch
    cdef bytes origin
    cdef Lane *lanes
    cdef Store mask_store
    cdef uint8_t *masks
    cdef size_t size, action_count
    cdef uint64_t seed

    def __cinit__(self, Core origin not None, Encoder encoder not None, codes, size_t size, size_t actions):
        self.workspace, self.origin, self.encoder = origin._workspace, origin.snapshot, encoder
        self.policies, self.battle = Policies(self.workspace, codes), self.workspace.take()
        self.watch, self.mask_store = Watch(self.workspace), Store()
        self.masks = <uint8_t *>self.mask_store.zeroed(size * actions)
        self.lanes = <Lane *>calloc(size, sizeof(Lane))
        if self.lanes == NULL:
            raise MemoryError
        self.size, self.action_count = size, actions

    def __dealloc__(self):
        cdef size_t lane
        for lane in range(self.size):
            free(self.lanes[lane].snapshot.words)
        free(self.lanes)

    def reset(self, uint64_t seed):
        """False if the battles end before the caller has any choice."""
        cdef const char *origin = self.origin
        cdef bint has_choices = True
        cdef size_t lane = 0
        self.seed = seed
        with nogil:
            while has_choices and lane < self.size:
                self.lanes[lane].battle = lane
                has_choices = self.start(lane, origin)
                lane += 1
        return has_choices

    def copy_lanes(self):
        """The seed, and each lane's battle number and snapshot. Every lane must have started."""
        cdef const Header *header
        cdef size_t lane
        cdef list lanes = []
        for lane in range(self.size):
            header = <Header *>self.lanes[lane].snapshot.words
            lanes.append((self.lanes[lane].battle, (<char *>header)[:size_of_snapshot(self.battle.control, header)]))
        return self.seed, lanes

    def adopt_lanes(self, uint64_t seed, list lanes not None):
        """Takes what `copy_lanes` gave for this build and match."""
        cdef bytes snapshot
        cdef size_t lane
        self.seed = seed
        for lane in range(self.size):
            self.lanes[lane].battle, snapshot = lanes[lane]
            if not list_again(self.workspace.rules, self.battle.control, snapshot):
                raise ValueError("The lanes are not of this match.")
            self.park(lane)

    def first_illegal(self, action_array):
        cdef Borrowed held = Borrowed(action_array, self.size * sizeof(int64_t))
        cdef const uint64_t *actions = <uint64_t *>held.view.buf
        cdef size_t lane
        for lane in range(self.size):
            if actions[lane] >= self.action_count or not self.masks[lane * self.action_count + actions[lane]]:
                return lane
        return None

    def step(self, action_array, reward_array, status_array):
        """The actions must be legal, and no other thread may hold their array. It answers as `reset` does."""
        cdef Borrowed actions = Borrowed(action_array, self.size * sizeof(int64_t))
        cdef Borrowed rewards = Borrowed(reward_array, self.size * self.workspace.players * sizeof(float))
        cdef Borrowed statuses = Borrowed(status_array, self.size)
        cdef Control *control = self.battle.control
        cdef const char *origin = self.origin
        cdef bint has_choices = True
        cdef size_t lane = 0
        cdef float *returns = <float *>rewards.view.buf
        cdef int seat
        with nogil:
            while has_choices and lane < self.size:
                load(control, <char *>self.lanes[lane].snapshot.words)
                self.policies.advance(control, (<int64_t *>actions.view.buf)[lane])
                (<int8_t *>statuses.view.buf)[lane] = control.header.status
                if control.header.status == PLAYING:
                    self.park(lane)
                else:
                    for seat in range(self.workspace.players):
                        returns[lane * self.workspace.players + seat] = self.workspace.returns(control, seat)
                    self.lanes[lane].battle += self.size
                    has_choices = self.start(lane, origin)
                lane += 1
        return has_choices

    def look(self, observation_array, mask_array, player_array, battle_array):
        """Every lane must have started."""
        cdef Borrowed seen = Borrowed(observation_array, self.size * self.encoder.size * sizeof(float))
        cdef Borrowed masks = Borrowed(mask_array, self.size * self.action_count)
        cdef Borrowed players = Borrowed(player_array, self.size)
        cdef Borrowed battles = Borrowed(battle_array, self.size * sizeof(uint64_t))
        cdef float *rows = <float *>seen.view.buf
        cdef const Header *header
        cdef size_t lane
        with nogil:
            memcpy(masks.view.buf, self.masks, self.size * self.action_count)
            for lane in range(self.size):
                header = <Header *>self.lanes[lane].snapshot.words
                (<int8_t *>players.view.buf)[lane] = header.player
                (<uint64_t *>battles.view.buf)[lane] = self.lanes[lane].battle
                self.encoder.encode(<char *>header, header.player, rows + lane * self.encoder.size)

    cdef int start(self, size_t lane, const char *origin) except -1 nogil:
        cdef Control *control = self.battle.control
        for _ in range(BATTLES_WITHOUT_A_CHOICE):
            load(control, origin)
            seed_streams(&control.header, self.seed, self.lanes[lane].battle, self.workspace.players)
            self.policies.advance(control, NO_ANSWER)
            if control.header.status == PLAYING:
                self.park(lane)
                return True
            self.lanes[lane].battle += self.size
            self.watch.spend(WORK_OF_A_RUN)
        return False

    cdef int park(self, size_t lane) except -1 nogil:
        cdef const Control *control = self.battle.control
        cdef uint8_t *mask = <uint8_t *>memset(self.masks + lane * self.action_count, 0, self.action_count)
        cdef int index
        if not reserve(&self.lanes[lane].snapshot, snapshot_size(control) // 8):
            out_of_memory()
        save(control, <char *>self.lanes[lane].snapshot.words)
        for index in range(control.option_count):
            mask[control.options[index].action] = True
        return self.watch.spend(WORK_OF_A_RUN)
