# Every position that a battle can reach, and the ways between them.
# A position is kept as its 128-bit hash. Only those still to be explored keep their bytes, and going
# depth first keeps them few.

cdef enum Role:
    MINIMIZES = -1
    AVERAGES = 0
    MAXIMIZES = 1
    ENDS = 2

cdef enum:
    EDGES_SEARCHED_FOR_A_TWIN = 16

cdef uint32_t EXPLORED = 0xFFFFFFFFU
cdef size_t BYTES_ALLOWED = 1 << 30
cdef size_t BYTES_ALLOWED_PER_STATE = 64

ctypedef struct Node:
    uint32_t first, count  # its edges; an ending has none, and `first` is its number among endings
    uint32_t weight  # of all its edges
    int32_t role

ctypedef struct Edge:
    uint32_t target, weight

ctypedef struct Ending:
    double value
    int32_t count
    int32_t places[MOST_TALLIED]

ctypedef struct Slot:
    uint32_t tag, node  # the node's number plus 1

ctypedef struct Arrival:
    # On the stack it follows its packed position and its options, or an Ending.
    Key key
    uint32_t size, option_count, weight, node, frame_words
    int16_t rows, seat


cdef inline uint32_t take_alike(const Control *control, Option *options, size_t count) noexcept nogil:
    """The weight of the first option, just played, and of later ones that need not be, which lose it."""
    cdef uint64_t alike = control.alike_faces >> control.lowest_face
    cdef uint32_t weight = options[0].weight
    cdef size_t index
    for index in range(1, count if alike else 0):
        if alike >> options[index].action & 1:
            weight += options[index].weight
            options[index].weight = 0
    return weight


@cython.final
cdef class Graph:
    cdef Workspace workspace
    cdef Watch watch
    cdef Packer packer
    cdef Store node_store, edge_store, ending_store, keys, table, old_table, stack, current, arrivals
    cdef int32_t[MOST_PLAYERS] codes
    cdef size_t count, mask
    cdef Node *nodes
    cdef Edge *edges
    cdef Ending *endings
    cdef bint has_choices

    def __cinit__(self, Workspace workspace, Policies policies):
        self.workspace, self.watch, self.packer, self.codes = workspace, Watch(workspace), Packer(), policies.codes
        self.node_store, self.edge_store, self.ending_store = Store(), Store(), Store()
        self.keys, self.table, self.old_table = Store(), Store(), Store()
        self.stack, self.current, self.arrivals = Store(), Store(), Store()

    cdef int explore(self, Control *control, const char *snapshot, size_t budget) except -1 nogil:
        """False past the budget. Node 0 is the start."""
        cdef Arrival *arrival
        cdef int seat
        self.mask = 1023
        self.table.zeroed((self.mask + 1) * sizeof(Slot))
        for seat in range(self.workspace.players):
            control.wants_scores |= self.codes[seat] == STANDARD
        load(control, snapshot)
        control.header.manual, control.header.steps = 1, 0
        if control.header.status == PLAYING:
            resume(self.workspace.rules, control, NO_ANSWER)
        self.packer.begin(control)
        self.admit(self.arrive(control, 1))
        while self.stack.used and self.count <= budget:
            arrival = self.arrival_at(self.stack.used)
            self.stack.used -= arrival.size
            if arrival.node != EXPLORED:
                self.current.used = 0
                memcpy(self.current.add(arrival.size), self.stack.data + self.stack.used, arrival.size)
                self.expand(control)
            if self.stack.used + self.edge_store.used > BYTES_ALLOWED + BYTES_ALLOWED_PER_STATE * budget:
                out_of_memory()
        self.nodes, self.edges = <Node *>self.node_store.data, <Edge *>self.edge_store.data
        self.endings = <Ending *>self.ending_store.data
        self.keys.drop()
        self.table.drop()
        self.stack.drop()
        return self.count <= budget

    cdef inline Arrival *arrival_at(self, size_t end) noexcept nogil:
        return <Arrival *>(self.stack.data + end) - 1

    cdef int expand(self, Control *control) except -1 nogil:
        cdef const uint64_t *packed = <uint64_t *>self.current.data
        cdef const Arrival *origin = <Arrival *>(self.current.data + self.current.used) - 1
        cdef Option *options = <Option *>origin - origin.option_count
        cdef Arrival *last
        cdef size_t index
        self.arrivals.used = 0
        for index in range(origin.option_count):
            if options[index].weight:
                self.packer.unpack(packed, <uint64_t *>options - packed, origin.frame_words, origin.rows)
                control.header.steps = control.alike_faces = 0
                resume(self.workspace.rules, control, options[index].action)
                self.arrive(control, take_alike(control, options + index, origin.option_count - index))
                (<size_t *>self.arrivals.add(sizeof(size_t)))[0] = self.stack.used
                self.watch.spend(WORK_OF_A_RUN)
        # Looking up comes second, so that the table's cache misses overlap.
        cdef Node node = Node(self.edge_store.used // sizeof(Edge), 0, 0, AVERAGES)
        for index in range(self.arrivals.used // sizeof(size_t)):
            last = self.arrival_at((<size_t *>self.arrivals.data)[index])
            self.connect(&node, self.admit(last), last.weight)
        cdef int seat = origin.seat
        if seat >= 0 and self.codes[seat] == BEST and node.count > 1:
            node.role = MAXIMIZES if self.workspace.objective >= 0 or seat % self.workspace.teams == 0 else MINIMIZES
            self.has_choices = True
        (<Node *>self.node_store.data)[origin.node] = node
        return 0

    cdef inline int connect(self, Node *node, uint32_t target, uint32_t weight) except -1 nogil:
        cdef Edge *edges = <Edge *>self.edge_store.data
        cdef size_t index
        node.weight += weight
        for index in range(node.first, node.first + min(node.count, <uint32_t>EDGES_SEARCHED_FOR_A_TWIN)):
            if edges[index].target == target:
                edges[index].weight += weight
                return 0
        if node.first + node.count == EXPLORED:
            out_of_memory()
        (<Edge *>self.edge_store.add(sizeof(Edge)))[0] = Edge(target, weight)
        node.count += 1
        return 0

    cdef inline Arrival *arrive(self, Control *control, uint32_t weight) except NULL nogil:
        """Puts the battle on the stack. All endings that are tallied alike are one."""
        cdef size_t start = self.stack.used
        cdef uint32_t option_count = 0, frame_words = control.header.frame_words
        cdef int seat = control.header.player, rows = control.header.rows
        cdef Ending *ending
        cdef Key key
        if control.header.status == PLAYING:
            self.packer.pack(self.stack)
            key = hash_words(self.stack.data + start, self.stack.used - start)
            key.high += frame_words + (<uint64_t>rows << 32)
            option_count = self.weigh_options(control, seat)
        else:
            ending = <Ending *>memset(self.stack.add(sizeof(Ending)), 0, sizeof(Ending))
            ending.value = self.workspace.lead(control)
            ending.count = self.workspace.rules.tallied(control, ending.places)
            key = hash_words(<char *>ending, sizeof(Ending))
            self.packer.pack(self.stack)
            self.stack.used = start + sizeof(Ending)
        prefetch(<Slot *>self.table.data + (key.low & self.mask))
        cdef Arrival *arrival = <Arrival *>self.stack.add(sizeof(Arrival))
        arrival[0] = Arrival(key, self.stack.used - start, option_count, weight, EXPLORED, frame_words, rows, seat)
        return arrival

    cdef inline int weigh_options(self, const Control *control, int seat) except -1 nogil:
        """Stacks the options that may be taken, each with its share, and counts them."""
        cdef int index, count = control.option_count
        cdef bint is_standard = seat >= 0 and self.codes[seat] == STANDARD
        cdef int32_t top = top_score(control, &count) if is_standard else 0
        cdef Option *taken = <Option *>self.stack.add(count * sizeof(Option))
        if seat < 0:
            memcpy(taken, control.options, count * sizeof(Option))
            return count
        for index in range(control.option_count):
            if not is_standard or control.options[index].weight == top:
                taken[0] = Option(control.options[index].action, 1)
                taken += 1
        return count

    cdef inline int64_t admit(self, Arrival *arrival) except -1 nogil:
        """The arrival's node. If it is new and has options, the arrival is marked to be explored."""
        cdef Slot *slots = <Slot *>self.table.data
        cdef Key *keys = <Key *>self.keys.data
        cdef uint32_t tag = <uint32_t>arrival.key.low, node
        cdef size_t at = tag & self.mask
        while slots[at].node:
            node = slots[at].node - 1
            if slots[at].tag == tag and memcmp(&keys[node], &arrival.key, sizeof(Key)) == 0:
                return node
            at = at + 1 & self.mask
        node = self.count
        self.count += 1
        slots[at] = Slot(tag, node + 1)
        (<Key *>self.keys.add(sizeof(Key)))[0] = arrival.key
        cdef uint32_t ending = self.ending_store.used // sizeof(Ending)
        (<Node *>self.node_store.add(sizeof(Node)))[0] = Node(ending, 0, 0, ENDS)
        if arrival.option_count:
            arrival.node = node
        else:
            memcpy(self.ending_store.add(sizeof(Ending)), <char *>arrival - sizeof(Ending), sizeof(Ending))
        if RARELY(2 * self.count > self.mask):
            self.grow_table()
        return node

    cdef int grow_table(self) except -1 nogil:
        cdef size_t index, at, size = self.mask + 1
        cdef Slot *old = <Slot *>self.table.data
        self.old_table.data, self.table.data, self.table.room = self.table.data, NULL, 0
        self.mask = (4 if size < 1 << 22 else 2) * size - 1
        cdef Slot *slots = <Slot *>self.table.zeroed((self.mask + 1) * sizeof(Slot))
        for index in range(size):
            if old[index].node:
                at = old[index].tag & self.mask
                while slots[at].node:
                    at = at + 1 & self.mask
                slots[at] = old[index]
            self.watch.spend(1)
        self.old_table.drop()
        return 0
