# The native half of a State. Its snapshot lies at the start of a bytes object, which clones and long jobs
# share. A step writes over it only when nothing else holds it.

cdef enum:
    ROOM_FOR_MORE_FRAMES = 128
    MOST_RECENT = 15

# The last actions of a history, which have no Python object yet.
ctypedef struct Recent:
    int32_t count
    int32_t actions[MOST_RECENT]


cdef inline bint is_among(action, tuple actions) except -1:
    cdef Py_ssize_t index
    for index in range(len(actions)):
        if PyTuple_GET_ITEM(actions, index) == <PyObject *>action:
            return True
    return action in actions


cdef inline bytes bytes_of(const Control *control):
    cdef bytes snapshot = PyBytes_FromStringAndSize(NULL, snapshot_size(control) + ROOM_FOR_MORE_FRAMES)
    save(control, PyBytes_AS_STRING(snapshot))
    return snapshot


cdef inline Header *header_of(bytes snapshot) noexcept:
    return <Header *>PyBytes_AS_STRING(snapshot)


cdef extern from *:
    """
    #define new_instance(model, arguments) Py_TYPE(model)->tp_new(Py_TYPE(model), arguments, NULL)
    #define is_unshared(object) (Py_REFCNT(object) == 1)
    #define fill_pair(pair, a, b) (PyTuple_SET_ITEM(pair, 0, Py_NewRef(a)), PyTuple_SET_ITEM(pair, 1, Py_NewRef(b)))
    #define method_for(type, method) PyDescr_NewMethod((PyTypeObject *)(type), ((PyMethodDescrObject *)(method))->d_method)
    """
    void fill_pair(tuple, object, object)
    object method_for(type, object)
    bint is_unshared(PyObject *)
    object new_instance(object model, tuple arguments)

# Without this no state can be made, so there is none that lacks a snapshot.
cdef object UNLOCK = object()
cdef tuple KEY = (UNLOCK,)


cdef class Core:
    cdef readonly Workspace _workspace
    cdef bytes snapshot
    cdef uint64_t stamp  # lets a battle that still holds this snapshot go on without loading it
    cdef tuple actions
    cdef Recent recent
    cdef object earlier
    cdef public object _match, _chronicle
    cdef readonly list _records

    def __cinit__(self, key=None):
        if key is not UNLOCK:
            raise TypeError("A state comes from Game.start.")

    @classmethod
    def _create(cls, match, Workspace workspace not None):
        cdef Core state = cls.__new__(cls, UNLOCK)
        state._workspace, state._match, state.actions = workspace, match, ()
        state.snapshot = bytes_of(workspace.model.control)
        return state

    cdef inline BattleBuffer begin(self, BattleBuffer battle):
        if not self.stamp or battle.stamp != self.stamp:
            load(battle.control, PyBytes_AS_STRING(self.snapshot))
        battle.control.logging = self._records is not None
        battle.control.log.used = 0
        return battle

    cdef inline int finish(self, BattleBuffer battle) except -1:
        cdef Control *control = battle.control
        cdef tuple actions = self._workspace.menus.actions(control)
        if is_unshared(<PyObject *>self.snapshot) and snapshot_size(control) <= <size_t>len(self.snapshot):
            save(control, PyBytes_AS_STRING(self.snapshot))
        else:
            self.snapshot = bytes_of(control)
        self._workspace.stamps += 1
        cdef uint64_t stamp = self._workspace.stamps
        self.stamp, self.actions = stamp, actions
        if RARELY(control.log.used):
            log = (<char *>control.log.words)[:8 * control.log.used]
            free(control.log.words)
            control.log = Buffer(NULL, 0, 0)
            self._records.extend(self._workspace.core_tables.read_log(log))
        return self._workspace.give_back(battle, stamp)

    cdef Header *edit(self) except NULL:
        """The header of a new copy of the snapshot, to be written before any Python code runs."""
        self.snapshot = PyBytes_FromStringAndSize(PyBytes_AS_STRING(self.snapshot), len(self.snapshot))
        self.stamp = 0
        return header_of(self.snapshot)

    cdef int file_recent(self) except -1:
        # Making a tuple may let another thread run, so nothing is read until it is made.
        cdef tuple node = PyTuple_New(2)
        cdef bytes actions = PyBytes_FromStringAndSize(<char *>self.recent.actions, 4 * self.recent.count)
        fill_pair(node, self.earlier, actions)
        self.recent.count, self.earlier = 0, node
        return 0

    @property
    def _history(self):
        if self.recent.count:
            self.file_recent()
        return self.earlier

    @_history.setter
    def _history(self, history):
        self.recent.count, self.earlier = 0, history

    @property
    def player(self):
        """The seat that must act, `CHANCE` for a manual die or draw, or None when the battle is over."""
        return header_of(self.snapshot).player if self.actions else None

    @property
    def is_over(self):
        return header_of(self.snapshot).status != PLAYING

    def legal_actions(self):
        """The actions open to `player`, in rising order."""
        return self.actions

    def apply(self, action):
        """Takes an action and plays on to the next choice. Raises `IllegalAction` if it is not open."""
        if type(action) is not int:
            action = self._as_action(action)
        # Taking a battle may let another thread run, so it comes before the check.
        cdef BattleBuffer battle = self._workspace.take()
        if not is_among(action, self.actions):
            self._workspace.give_back(battle, battle.stamp)
            self._refuse(action)
        self.begin(battle)
        cdef int32_t answer = action
        resume(self._workspace.rules, battle.control, answer)
        self.finish(battle)
        if self.recent.count == MOST_RECENT:
            self.file_recent()
        self.recent.actions[self.recent.count] = answer
        self.recent.count += 1

    def clone(self, seed=None):
        """An independent copy. It rolls the same dice as this state, unless given a seed of its own."""
        if seed is not None:
            return self._clone_seeded(seed)
        cdef Core copy = new_instance(self, KEY)
        copy._workspace, copy._match, copy.earlier, copy.recent = self._workspace, self._match, self.earlier, self.recent
        copy.snapshot, copy.stamp, copy.actions = self.snapshot, self.stamp, self.actions
        if self._chronicle is not None:
            copy._chronicle = self._chronicle
        return copy

    def _muster(self):
        cdef BattleBuffer battle = self.begin(self._workspace.take())
        self._workspace.rules.muster(battle.control)
        self.finish(battle)

    def _advance(self, codes):
        cdef Policies policies = Policies(self._workspace, codes)
        cdef BattleBuffer battle = self.begin(self._workspace.take())
        if policies.searcher is None:
            policies.advance(battle.control, NO_ANSWER)
        else:
            with nogil:
                policies.advance(battle.control, NO_ANSWER)
        self.finish(battle)

    def _choose(self, int code):
        cdef Policies policies = Policies(self._workspace, [code] * self._workspace.players)
        cdef BattleBuffer battle = self._workspace.take()
        cdef bytes snapshot = self.snapshot
        cdef const char *data = snapshot
        cdef int32_t action
        battle.control.wants_scores = code == STANDARD
        if header_of(snapshot).player < 0 or not list_again(self._workspace.rules, battle.control, data):
            return None
        with nogil:
            action = policies.decide(battle.control)
        policies.finish()
        self._workspace.give_back(battle, 0)
        return action

    def _playouts(self, uint64_t seed, uint64_t first, uint64_t count, codes, /):
        cdef bytes snapshot = self.snapshot
        return Policies(self._workspace, codes).playouts(snapshot, seed, first, count)

    def _play_briefly(self, uint64_t seed, uint64_t first, uint64_t count, codes, double patience):
        cdef BriefRun run
        cdef Store store = Store()
        cdef double taken = -1
        begin_brief_run(&run, codes, self._workspace.tally_size, store)
        cdef BattleBuffer battle = self._workspace.take()
        load(battle.control, PyBytes_AS_STRING(self.snapshot))
        if battle.control.header.status == PLAYING:
            with nogil:
                taken = play_briefly(self._workspace.rules, battle.control, &run, seed, first, count, patience)
        self._workspace.give_back(battle, 0)
        return None if taken < 0 else (tally_of(&run), taken)

    def _explore(self, codes, size_t budget):
        cdef bytes snapshot = self.snapshot
        return solve(self._workspace, snapshot, Policies(self._workspace, codes), budget)

    def _redeal(self, int player):
        if not 0 <= player < self._workspace.players:
            raise ValueError("There is no such player.")
        cdef Dealer dealer = Dealer(self._workspace)
        cdef Store store = Store()
        cdef bytes snapshot = self.snapshot
        cdef tuple actions = self.actions
        cdef uint64_t stream = header_of(snapshot).streams[0]
        cdef Option *options = <Option *>store.zeroed(len(actions) * sizeof(Option))
        cdef int index
        for index in range(len(actions)):
            options[index].action = actions[index]
        dealer.study(snapshot, player)
        dealer.is_telling = False  # The runtime has seen to that.
        dealer.deal(&stream)
        cdef BattleBuffer battle = self._workspace.take()
        if not dealer.survives(battle.control, options, len(actions)):
            self._workspace.give_back(battle, 0)
            return None
        self.finish(battle)
        if header_of(snapshot).player != player:
            return ()
        return tuple([dealer.renamed_action(options[index].action) for index in range(len(actions))])

    def _dump(self):
        cdef size_t size = size_of_snapshot(self._workspace.model.control, header_of(self.snapshot))
        return PyBytes_FromStringAndSize(PyBytes_AS_STRING(self.snapshot), size)

    def _adopt(self, bytes snapshot not None):
        """Takes a snapshot whose every cell is in range. False, with no change, if the rules disown it."""
        cdef const Control *model = self._workspace.model.control
        cdef size_t size = len(snapshot)
        if size < model.state_size or size != size_of_snapshot(model, header_of(snapshot)):
            return False
        if not 0 <= header_of(snapshot).rows <= self._workspace.rules.most_rows:
            return False
        cdef BattleBuffer battle = self._workspace.take()
        load(battle.control, snapshot)
        if battle.control.header.frame_words and not list_again(self._workspace.rules, battle.control, snapshot):
            return False
        self.finish(battle)
        return True

    def _reseed(self, uint64_t seed, uint64_t battle):
        seed_streams(self.edit(), seed, battle, self._workspace.players)

    def _skip_draw(self, int player):
        if not 0 <= player < self._workspace.players:
            raise ValueError("There is no such player.")
        skip_draw(&self.edit().streams[1 + player])

    def _has_stopped_a_search(self):
        return (<Secrets>self._workspace.core_tables.secrets).has_stopped_a_search

    def _streams(self):
        return header_of(self.snapshot).streams

    def _set_streams(self, streams):
        cdef uint64_t[1 + MOST_PLAYERS] checked = streams
        memcpy(self.edit().streams, checked, sizeof(checked))

    def _is_manual(self):
        return header_of(self.snapshot).manual != 0

    def _set_manual(self, bint manual):
        self.edit().manual = manual

    def _pending_site(self):
        return header_of(self.snapshot).site

    def _result(self):
        cdef Header header = header_of(self.snapshot)[0]
        return header.status, header.winner, header.fault, header.site if header.status == ABORTED else 0

    def _start_log(self):
        self._records = []

    def _survey(self, list asked not None):
        cdef int32_t[2] pair
        cdef bytes snapshot = self.snapshot
        cdef BattleBuffer battle = self._workspace.take()
        cdef bint is_whole = False
        cdef list answers = []
        for pair[0], pair[1] in asked:
            if not is_whole:
                load(battle.control, snapshot)
            is_whole = self._workspace.rules.survey(battle.control, pair)
            answers.append(pair[0] if is_whole else None)
        self._workspace.give_back(battle, 0)
        return answers

    def _drop_choice(self):
        cdef Header *header = self.edit()
        header.frame_words, header.player, header.status, self.actions = 0, NOBODY, DRAWN, ()

    def _tallied(self):
        cdef int32_t[MOST_TALLIED] places
        cdef BattleBuffer battle = self.begin(self._workspace.take())
        cdef int count = 0
        if battle.control.header.status != PLAYING:
            count = self._workspace.rules.tallied(battle.control, places)
        self._workspace.give_back(battle, 0)
        return [places[index] for index in range(count)]


def state_type(type python_half not None, module):
    """Python calls a C method more quickly when it belongs to the object's own type, not to a base."""
    cdef type made = type("State", (Core, python_half), {"__slots__": (), "__module__": module})
    for name in ("legal_actions", "apply", "clone"):
        setattr(made, name, method_for(made, Core.__dict__[name]))
    return made
