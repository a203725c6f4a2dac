# A view is put together from parts that are kept, so it is copied before a caller gets it.

cdef extern from "Python.h":
    bint PyDict_CheckExact(PyObject *)
    bint PyList_CheckExact(PyObject *)
    bint PyDict_Next(object, Py_ssize_t *, PyObject **, PyObject **)
    PyObject *PyList_GET_ITEM(object, Py_ssize_t)
    bint PyObject_GC_IsTracked(object)


cdef inline bint is_container(PyObject *value) noexcept:
    return PyDict_CheckExact(value) or PyList_CheckExact(value)


cpdef object copied(value):
    """JSON-ready data that shares no list or dictionary with this."""
    cdef dict entries
    cdef list items
    cdef Py_ssize_t index = 0
    cdef PyObject *name
    cdef PyObject *inner
    if type(value) is dict:
        entries = (<dict>value).copy()
        # The collector tracks every dictionary that holds a list or another dictionary.
        if PyObject_GC_IsTracked(value):
            while PyDict_Next(value, &index, &name, &inner):
                if is_container(inner):
                    entries[<object>name] = copied(<object>inner)
        return entries
    if type(value) is list:
        items = (<list>value)[:]
        for index in range(len(items)):
            inner = PyList_GET_ITEM(items, index)
            if is_container(inner):
                items[index] = copied(<object>inner)
        return items
    return value
