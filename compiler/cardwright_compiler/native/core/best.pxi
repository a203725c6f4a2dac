# The policy best: values every position by expectimax, and leaves each of its choices one edge.
# A battle that never ends is worth 0, like an aborted one.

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
        cdef Node *node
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
                self.justify(order[start], False)
            for index in range(start, end):
                node = &self.graph.nodes[order[index]]
                if node.role == MAXIMIZES or node.role == MINIMIZES:
                    node[0] = Node(node.first, 1, self.graph.edges[node.first].weight, AVERAGES)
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
                self.is_doubtful[members[index]] = True
            self.spread_trust(members, count, False)
            self.spread_trust(members, count, True)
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

    cdef int spread_trust(self, const uint32_t *members, size_t count, bint may_stall) except -1 nogil:
        cdef bint has_spread = True
        cdef size_t index
        while has_spread:
            has_spread = False
            for index in range(count):
                if self.is_doubtful[members[index]] and self.justify(members[index], may_stall):
                    self.is_doubtful[members[index]], has_spread = False, True
                self.graph.watch.spend(1)
        return 0

    cdef bint justify(self, uint32_t number, bint may_stall) noexcept nogil:
        """Whether play from here makes headway. If so, the edge to take is moved to the front."""
        cdef const Node *node = &self.graph.nodes[number]
        if node.role == ENDS:
            return True
        cdef Edge *edges = self.graph.edges + node.first
        cdef double value = self.values[number]
        cdef bint is_idle = may_stall and fabs(value) <= EQUAL_VALUES
        cdef bint would_stall = node.role * value < -EQUAL_VALUES
        cdef int64_t index, chosen = -1
        for index in range(node.count):
            if node.role * (value - self.values[edges[index].target]) > EQUAL_VALUES:
                continue
            if self.is_doubtful[edges[index].target] and not is_idle:
                if would_stall:
                    return False
            elif chosen < 0:
                chosen = index
        if chosen > 0:
            edges[0], edges[chosen] = edges[chosen], edges[0]
        return chosen >= 0
