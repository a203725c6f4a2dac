# A view is put together from parts that are kept, so it is copied before a caller gets it.


cpdef object copied(value):
    """JSON-ready data that shares no list or dictionary with this."""
    cdef dict entries
    cdef list items
    cdef Py_ssize_t index
    if type(value) is dict:
        entries = (<dict>value).copy()
        for name, inner in (<dict>value).items():
            if type(inner) is dict or type(inner) is list:
                entries[name] = copied(inner)
        return entries
    if type(value) is list:
        items = (<list>value)[:]
        for index in range(len(items)):
            inner = items[index]
            if type(inner) is dict or type(inner) is list:
                items[index] = copied(inner)
        return items
    return value
