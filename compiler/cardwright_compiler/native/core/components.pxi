# Splits a graph into its strongly connected components, by Tarjan's method.

cdef uint32_t SETTLED = 0x80000000U

ctypedef struct Visit:
    uint32_t node, edge, lowest


@cython.final
cdef class Components:
    """`order` lists the nodes that can be reached, a component at a time, each after all that it leads to."""

    cdef Graph graph
    cdef Store memory, visits
    cdef uint32_t *order
    cdef uint32_t *marks  # in the end, SETTLED plus where the node's component starts in `order`
    cdef uint32_t *spare  # a number for each node, free for other uses afterwards
    cdef size_t count

    def __cinit__(self, Graph graph):
        self.graph, self.memory, self.visits = graph, Store(), Store()

    cdef int find(self) except -1 nogil:
        cdef const Node *nodes = self.graph.nodes
        cdef const Edge *edges = self.graph.edges
        cdef uint32_t *marks = <uint32_t *>self.memory.zeroed(3 * self.graph.count * sizeof(uint32_t))
        self.marks, self.order, self.spare = marks, marks + self.graph.count, marks + 2 * self.graph.count
        cdef uint32_t target, mark, open_count = 1
        cdef Visit visit = Visit(0, 0, 1)
        self.count, marks[0] = 0, 1
        while True:
            if visit.edge < nodes[visit.node].count:
                target = edges[nodes[visit.node].first + visit.edge].target
                if marks[target]:
                    visit.lowest = min(visit.lowest, marks[target])
                    visit.edge += 1
                else:
                    (<Visit *>self.visits.add(sizeof(Visit)))[0] = visit
                    self.spare[open_count] = target
                    open_count += 1
                    marks[target] = open_count
                    visit = Visit(target, 0, open_count)
                continue
            self.graph.watch.spend(1)
            if visit.lowest == marks[visit.node]:
                mark = SETTLED + self.count
                while open_count >= visit.lowest:
                    open_count -= 1
                    self.order[self.count] = self.spare[open_count]
                    marks[self.spare[open_count]] = mark
                    self.count += 1
            else:
                marks[visit.node] = visit.lowest
            if not self.visits.used:
                return 0
            self.visits.used -= sizeof(Visit)
            visit = (<Visit *>(self.visits.data + self.visits.used))[0]

    cdef inline size_t start_of(self, size_t position) noexcept nogil:
        return self.marks[self.order[position]] - SETTLED

    cdef inline bint is_cycle(self, size_t start, size_t end) noexcept nogil:
        cdef const Node *node = &self.graph.nodes[self.order[start]]
        cdef size_t index
        for index in range(node.first, node.first + node.count):
            if self.graph.edges[index].target == self.order[start]:
                return True
        return end - start > 1
