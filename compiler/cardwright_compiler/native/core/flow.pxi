# Pours probability through a graph from its start, and tallies where it ends up.

cdef enum:
    SWEEPS_BEFORE_ELIMINATION = 64
    LARGEST_ELIMINATION = 3000

cdef double SHARE_LEFT_BEHIND = 1e-16


@cython.final
cdef class Flow:
    cdef Graph graph
    cdef Components components
    cdef Store memory, matrix
    cdef double *masses
    cdef double *tally

    def __cinit__(self, Components components):
        self.graph, self.components, self.memory, self.matrix = components.graph, components, Store(), Store()

    cdef int pour(self) except -1 nogil:
        cdef size_t start, end = self.components.count
        cdef size_t cells = self.graph.count + self.graph.workspace.tally_size
        self.masses = <double *>self.memory.zeroed(cells * sizeof(double))
        self.tally = self.masses + self.graph.count
        self.masses[0] = 1
        while end:
            start = self.components.start_of(end - 1)
            if self.components.is_cycle(start, end):
                self.drain(self.components.order + start, end - start)
            else:
                self.pass_on(self.components.order[start])
            end = start
        return 0

    cdef inline int pass_on(self, uint32_t number) except -1 nogil:
        cdef const Node *node = &self.graph.nodes[number]
        cdef const Ending *ending
        cdef double mass = self.masses[number]
        cdef size_t index
        self.masses[number] = 0
        if node.role == ENDS:
            ending = &self.graph.endings[node.first]
            for index in range(<size_t>ending.count):
                self.tally[ending.places[index]] += mass
        elif mass:
            mass /= node.weight
            for index in range(node.first, node.first + node.count):
                self.masses[self.graph.edges[index].target] += mass * self.graph.edges[index].weight
        return self.graph.watch.spend(1)

    cdef inline double mass_of(self, const uint32_t *members, size_t count) noexcept nogil:
        cdef double total = 0
        cdef size_t index
        for index in range(count):
            total += self.masses[members[index]]
        return total

    cdef int drain(self, const uint32_t *members, size_t count) except -1 nogil:
        """Sweeps the mass round a cycle until it has left. One that leaks slowly is solved outright."""
        cdef double negligible = SHARE_LEFT_BEHIND * self.mass_of(members, count) + 1e-300
        cdef size_t index, sweeps = 0
        if not self.has_exit(members, count):
            self.tally[TALLY_ABORTED] += self.mass_of(members, count)
            return 0
        while self.mass_of(members, count) > negligible:
            if sweeps > SWEEPS_BEFORE_ELIMINATION + count and count <= LARGEST_ELIMINATION:
                return self.eliminate(members, count)
            for index in range(count, 0, -1):
                self.pass_on(members[index - 1])
            sweeps += 1
        return 0

    cdef bint has_exit(self, const uint32_t *members, size_t count) noexcept nogil:
        cdef const uint32_t *marks = self.components.marks
        cdef const Node *node
        cdef size_t member, index
        for member in range(count):
            node = &self.graph.nodes[members[member]]
            for index in range(node.first, node.first + node.count):
                if marks[self.graph.edges[index].target] != marks[members[0]]:
                    return True
        return False

    cdef double *tabulate(self, const uint32_t *members, size_t count) except NULL nogil:
        """A row for each member and one for the mass now in them; a column for each, and one for leaving."""
        cdef double *rows = <double *>self.matrix.zeroed((count + 1) * (count + 1) * sizeof(double))
        cdef const uint32_t *marks = self.components.marks
        cdef const Node *node
        cdef const Edge *edge
        cdef size_t row, index, column
        for row in range(count):
            self.components.spare[members[row]] = row
            rows[count * (count + 1) + row] = self.masses[members[row]]
        for row in range(count):
            node = &self.graph.nodes[members[row]]
            for index in range(node.count):
                edge = &self.graph.edges[node.first + index]
                column = count
                if marks[edge.target] == marks[members[0]]:
                    column = self.components.spare[edge.target]
                rows[row * (count + 1) + column] += <double>edge.weight / node.weight
        return rows

    cdef int eliminate(self, const uint32_t *members, size_t count) except -1 nogil:
        """Gaussian elimination that never subtracts, and so stays exact however rare the way out is."""
        cdef double *rows = self.tabulate(members, count)
        cdef size_t pivot, row, column, width = count + 1
        cdef double *visits = rows + count * width
        cdef double onward, factor
        for pivot in range(count):
            onward = 0
            for column in range(pivot + 1, width):
                onward += rows[pivot * width + column]
            if onward < 1e-290:
                self.tally[TALLY_ABORTED] += self.mass_of(members, count)
                return 0
            for row in range(pivot + 1, width):
                factor = rows[row * width + pivot] = rows[row * width + pivot] / onward
                if factor:
                    for column in range(pivot + 1, width):
                        rows[row * width + column] += factor * rows[pivot * width + column]
                    self.graph.watch.spend(count)
        for row in range(count - 1, 0, -1):
            for pivot in range(row):
                visits[pivot] += visits[row] * rows[row * width + pivot]
        for row in range(count):
            self.masses[members[row]] = visits[row]
            self.pass_on(members[row])
        return 0


cdef bint best_meets_abort(Graph graph) noexcept nogil:
    cdef size_t index
    cdef bint has_best = False
    for index in range(graph.workspace.players):
        has_best |= graph.codes[index] == BEST
    for index in range(graph.ending_store.used // sizeof(Ending) if has_best else 0):
        if graph.endings[index].places[0] == TALLY_ABORTED:
            return True
    return False


cdef object solve(Workspace workspace, const char *snapshot, Policies policies, size_t budget):
    """As `State._solve`."""
    cdef Graph graph = Graph(workspace, policies)
    cdef Components components = Components(graph)
    cdef Chooser chooser = Chooser(components)
    cdef Flow flow = Flow(components)
    cdef BattleBuffer battle = workspace.take()
    cdef bint is_whole, is_open
    with nogil:
        is_whole = graph.explore(battle.control, snapshot, min(budget, <size_t>1 << 30))
        is_open = is_whole and best_meets_abort(graph)
        if is_whole and not is_open:
            components.find()
            if graph.has_choices:
                chooser.choose()
                chooser.memory.drop()
                components.find()
            flow.pour()
    workspace.give_back(battle, 0)
    if is_open:
        return [], graph.count
    return ([flow.tally[place] for place in range(workspace.tally_size)], graph.count) if is_whole else None
