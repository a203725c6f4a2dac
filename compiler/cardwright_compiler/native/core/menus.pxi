# The legal actions as a sorted tuple. The same few come up again and again, so they are kept.

cdef enum:
    MENU_BITS = 9
    LONGEST_MENU_KEPT = 15

ctypedef struct Menu:
    int32_t count
    int32_t actions[LONGEST_MENU_KEPT]


@cython.final
cdef class Menus:
    cdef Menu[1 << MENU_BITS] menus
    cdef list tuples

    def __cinit__(self):
        self.tuples = [()] * (1 << MENU_BITS)

    cdef inline tuple actions(self, const Control *control):
        cdef int index, count = control.option_count
        cdef uint64_t key = 0
        if control.header.status != PLAYING or not control.header.frame_words:
            return ()
        for index in range(count):
            key = (key + control.options[index].action + 1) * GOLDEN_RATIO
        key >>= 64 - MENU_BITS
        cdef Menu *menu = &self.menus[key]
        if menu.count == count:
            for index in range(count):
                if menu.actions[index] != control.options[index].action:
                    break
            else:
                return <tuple>self.tuples[key]
        cdef tuple made = tuple(sorted([control.options[index].action for index in range(count)]))
        if count <= LONGEST_MENU_KEPT:
            menu.count, self.tuples[key] = count, made
            for index in range(count):
                menu.actions[index] = control.options[index].action
        return made
