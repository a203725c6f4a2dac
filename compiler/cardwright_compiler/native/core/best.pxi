# The policy best: values every position by expectimax, and leaves each of its choices the best edges.
# It takes one of those at random, so the order of options does not count.
# A battle that never ends is worth 0.

cdef double SETTLED_CHANGE = 1e-15
cdef double EQUAL_VALUES = 1e-12


@cython.final
cdef class Chooser:
    cdef Graph graph
    cdef Components components
    cdef Store memory
    cdef double *values
    cdef uint32_t *is_doubtful

    def __cinit__(self, Components components):
        self.graph, self.components, self.memory = components.graph, components, Store()

    cdef int choose(self) except -1 nogil:
        cdef const uint32_t *order = self.components.order
        cdef size_t start = 0, end, index
        self.values = <double *>self.memory.zeroed(self.graph.count * sizeof(double))
        self.is_doubtful = <uint32_t *>memset(self.components.spare, 0, self.graph.count * sizeof(uint32_t))
        while start < self.components.count:
            end = start + 1
            while end < self.components.count and self.components.start_of(end) == start:
                end += 1
            if self.components.is_cycle(start, end):
                self.settle(order + start, end - start)
            else:
                self.values[order[start]] = self.evaluate(order[start])
            for index in range(start, end):
                self.prune(order[index])
            self.graph.watch.spend(1)
            start = end
        return 0

    cdef inline double evaluate(self, uint32_t number) noexcept nogil:
        cdef const Node *node = &self.graph.nodes[number]
        if node.role == ENDS:
            return self.graph.endings[node.first].value
        cdef const Edge *edges = self.graph.edges + node.first
        cdef double value = 0 if node.role == AVERAGES else -2
        cdef uint32_t index, leaving = 0
        for index in range(node.count):
            if node.role != AVERAGES:
                value = max(value, node.role * self.values[edges[index].target])
            elif edges[index].target != number:
                value += edges[index].weight * self.values[edges[index].target]
                leaving += edges[index].weight
        return node.role * value if node.role != AVERAGES else value / max(leaving, 1U)

    cdef int settle(self, const uint32_t *members, size_t count) except -1 nogil:
        """Choices in a circle can hold up a value that no way out bears out. Those start again from 0."""
        cdef size_t index
        cdef bint is_sound = False
        while not is_sound:
            self.iterate(members, count)
            for index in range(count):
                self.is_doubtful[members[index]] = fabs(self.values[members[index]]) > EQUAL_VALUES
            self.spread_trust(members, count)
            is_sound = True
            for index in range(count):
                if self.is_doubtful[members[index]]:
                    self.values[members[index]], is_sound = 0, False
        return 0

    cdef int iterate(self, const uint32_t *members, size_t count) except -1 nogil:
        cdef double value, change = 1
        cdef size_t index
        while change > SETTLED_CHANGE:
            change = 0
            for index in range(count):
                value = self.evaluate(members[index])
                change = max(change, fabs(value - self.values[members[index]]))
                self.values[members[index]] = value
                self.graph.watch.spend(1)
        return 0

    cdef int spread_trust(self, const uint32_t *members, size_t count) except -1 nogil:
        cdef bint has_spread = True
        cdef size_t index
        while has_spread:
            has_spread = False
            for index in range(count):
                if self.is_doubtful[members[index]] and self.makes_headway(members[index]):
                    self.is_doubtful[members[index]], has_spread = False, True
                self.graph.watch.spend(1)
        return 0

    cdef inline bint is_best(self, uint32_t number, const Edge *edge) noexcept nogil:
        cdef int role = self.graph.nodes[number].role
        return role * (self.values[number] - self.values[edge.target]) <= EQUAL_VALUES

    cdef bint makes_headway(self, uint32_t number) noexcept nogil:
        """A player who is behind would rather go round for ever, so all their best edges must lead on."""
        cdef const Node *node = &self.graph.nodes[number]
        cdef bint would_stall = node.role * self.values[number] < 0
        cdef const Edge *edge
        cdef size_t index
        for index in range(node.count):
            edge = &self.graph.edges[node.first + index]
            if self.is_best(number, edge) and self.is_doubtful[edge.target] == <uint32_t>would_stall:
                return not would_stall
        return would_stall

    cdef inline void prune(self, uint32_t number) noexcept nogil:
        cdef Node *node = &self.graph.nodes[number]
        cdef Node pruned = Node(node.first, 0, 0, AVERAGES)
        cdef Edge *edges = self.graph.edges + node.first
        cdef size_t index
        if node.role != MAXIMIZES and node.role != MINIMIZES:
            return
        for index in range(node.count):
            if self.is_best(number, &edges[index]):
                pruned.weight += edges[index].weight
                edges[pruned.count] = edges[index]
                pruned.count += 1
        node[0] = pruned
