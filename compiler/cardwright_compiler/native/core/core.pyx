# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
# cython: auto_pickle=False, binding=False, always_allow_keywords=True
"""Steps, solves and searches any game, through the contract in battle.h. Only the runtime uses it."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_New
from libc.math cimport exp, fabs, sqrt
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc, qsort, realloc
from libc.string cimport memchr, memcmp, memcpy, memset
from posix.stdlib cimport posix_memalign
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from battle cimport *

include "terms.pxi"
include "memory.pxi"
include "menus.pxi"
include "workspace.pxi"
include "brief_runs.pxi"
include "prepared.pxi"
include "listing.pxi"
include "assembly.pxi"
include "stock.pxi"
include "secrets.pxi"
include "hidden_moves.pxi"
include "redeal.pxi"
include "senses.pxi"
include "attention.pxi"
include "sight.pxi"
include "bot.pxi"
include "tree.pxi"
include "search.pxi"
include "policies.pxi"
include "packing.pxi"
include "graph.pxi"
include "components.pxi"
include "best.pxi"
include "flow.pxi"
include "state.pxi"
include "copying.pxi"
include "describe.pxi"
include "observe.pxi"
include "batch.pxi"
include "lessons.pxi"
