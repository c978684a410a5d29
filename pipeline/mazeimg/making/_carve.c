/* The loops of `algorithms.py`, which says what they do. Each makes the same draws in the same order as its
 * Python twin, so a seed gives the same maze with or without a compiler.
 */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

#if defined(_MSC_VER)
#define PREFETCH(address) ((void)(address))
#else
#define PREFETCH(address) __builtin_prefetch(address)
#endif

enum { OUTSIDE = -1, LOOKAHEAD = 32 };
enum { FRESH, FRONTIER, JOINED, NO_CELL };

/* What the capsule of a NumPy bit generator holds: `bitgen_t` of numpy/random/bitgen.h. */
typedef struct {
    void *state;
    uint64_t (*next_uint64)(void *);
    uint32_t (*next_uint32)(void *);
    double (*next_double)(void *);
    uint64_t (*next_raw)(void *);
} Generator;

typedef struct {
    const int *table; /* `cells` rows of `sides` neighbours. */
    int cells, sides;
    const int *given; /* The cells to begin from or, for `kruskal`, the pairs of cells to try. */
    Py_ssize_t given_count;
    Generator *generator;
    PyObject *random; /* A function that draws, or the capsule of a generator. */
    int failed;
    uint8_t *state; /* Index OUTSIDE holds NO_CELL. */
    int *scratch;   /* A number for each cell. */
    int *choices;   /* A number for each side. */
    int *step;      /* Where the next step is written. */
} Job;

static inline int pick(Job *job, int count) {
    return (int)(job->generator->next_double(job->generator->state) * count);
}

static inline const int *neighbours(Job *job, int cell) { return job->table + (size_t)cell * job->sides; }

static inline void join(Job *job, int from, int to) {
    *job->step++ = from;
    *job->step++ = to;
}

/* Lists in `choices` the neighbours that are in the `wanted` state, and counts them. */
static inline int beside(Job *job, int cell, int wanted) {
    const int *near = neighbours(job, cell);
    int count = 0;
    for (int side = 0; side < job->sides; side++) {
        job->choices[count] = near[side];
        count += job->state[near[side]] == wanted;
    }
    return count;
}

static void dfs(Job *job) {
    int *stack = job->scratch, height = 0;
    for (Py_ssize_t at = 0; at < job->given_count; at++) {
        if (job->state[job->given[at]] == FRESH) stack[height++] = job->given[at];
        job->state[job->given[at]] = JOINED;
    }
    while (height) {
        int cell = stack[--height], fresh;
        while ((fresh = beside(job, cell, FRESH))) {
            if (fresh > 1) stack[height++] = cell;
            int next = job->choices[pick(job, fresh)];
            join(job, cell, next);
            job->state[cell = next] = JOINED;
        }
    }
}

static void prim(Job *job) {
    int *frontier = job->scratch, size = 0;
    frontier[size++] = job->given[0];
    while (size) {
        int at = pick(job, size), cell = frontier[at];
        frontier[at] = frontier[--size];
        job->state[cell] = JOINED;
        for (int fresh = beside(job, cell, FRESH), k = 0; k < fresh; k++) {
            if (job->state[job->choices[k]] == FRESH) frontier[size++] = job->choices[k];
            job->state[job->choices[k]] = FRONTIER;
        }
        int joined = beside(job, cell, JOINED);
        if (joined) join(job, job->choices[pick(job, joined)], cell);
    }
}

/* The cell that stands for a region has minus the region's size in place of a parent. */
static inline int region(int *parent, int cell) {
    for (int up; (up = parent[cell]) >= 0; cell = parent[cell]) {
        if (parent[up] < 0) return up;
        parent[cell] = parent[up];
    }
    return cell;
}

static void kruskal(Job *job) {
    int *parent = job->scratch;
    for (int cell = 0; cell < job->cells; cell++) parent[cell] = -1;
    for (Py_ssize_t at = 0; at + 1 < job->given_count; at += 2) {
        if (at + LOOKAHEAD < job->given_count) PREFETCH(parent + job->given[at + LOOKAHEAD]);
        if (at + LOOKAHEAD + 1 < job->given_count) PREFETCH(parent + job->given[at + LOOKAHEAD + 1]);
        int one = region(parent, job->given[at]), other = region(parent, job->given[at + 1]);
        if (one == other) continue;
        int larger = parent[one] < parent[other] ? one : other, smaller = one + other - larger;
        parent[larger] += parent[smaller];
        parent[smaller] = larger;
        join(job, job->given[at], job->given[at + 1]);
    }
}

static void wilson(Job *job) {
    int *onward = job->scratch;
    job->state[job->given[0]] = JOINED;
    for (int first = 0; first < job->cells; first++) {
        for (int cell = first; job->state[cell] != JOINED;) {
            int near = neighbours(job, cell)[pick(job, job->sides)];
            if (job->failed) return;
            if (near == OUTSIDE) continue;
            onward[cell] = near;
            cell = near;
        }
        for (int cell = first; job->state[cell] != JOINED; cell = onward[cell]) {
            job->state[cell] = JOINED;
            join(job, cell, onward[cell]);
        }
    }
}

static void spread(Job *job) {
    int *queue = job->scratch, size = 0;
    job->state[queue[size++] = job->given[0]] = JOINED;
    for (int at = 0; at < size; at++) {
        const int *near = neighbours(job, queue[at]);
        for (int side = 0; side < job->sides; side++) {
            if (job->state[near[side]] != FRESH) continue;
            job->state[queue[size++] = near[side]] = JOINED;
            join(job, queue[at], near[side]);
        }
    }
}

/* Draws by calling `Random.random`. Should that fail, the error is raised once the algorithm has ended. */
static double call(void *argument) {
    Job *job = argument;
    PyObject *result = job->failed ? NULL : PyObject_CallNoArgs(job->random);
    double value = result ? PyFloat_AsDouble(result) : -1;
    Py_XDECREF(result);
    job->failed = !(value >= 0 && value < 1);
    return job->failed ? 0 : value;
}

static int all_within(const int *values, Py_ssize_t count, int lowest, Py_ssize_t past) {
    int within = 1;
    for (Py_ssize_t at = 0; at < count; at++) within &= values[at] >= lowest && values[at] < past;
    return within;
}

/* Takes (table, sides, given, random), the arrays as C ints, and gives the steps as the same. */
static PyObject *run(PyObject *args, void (*algorithm)(Job *)) {
    Py_buffer table, given;
    PyObject *result = NULL;
    Job job = {0};
    Generator caller = {.state = &job, .next_double = call};
    if (!PyArg_ParseTuple(args, "y*iy*O", &table, &job.sides, &given, &job.random)) return NULL;
    Py_ssize_t places = table.len / (Py_ssize_t)sizeof(int);
    job.table = table.buf;
    job.cells = job.sides > 0 && places <= INT_MAX && places % job.sides == 0 ? (int)(places / job.sides) : 0;
    job.given = given.buf;
    job.given_count = given.len / (Py_ssize_t)sizeof(int);
    if (!job.cells || !job.given_count || !all_within(job.table, places, OUTSIDE, job.cells) ||
        !all_within(job.given, job.given_count, 0, job.cells)) {
        PyErr_SetString(PyExc_ValueError, "the table or the cells given are out of range");
    } else if ((job.generator =
                    PyCapsule_CheckExact(job.random) ? PyCapsule_GetPointer(job.random, "BitGenerator") : &caller)) {
        uint8_t *state = calloc((size_t)job.cells + 1, 1);
        int *steps = malloc((3 * (size_t)job.cells + job.sides) * sizeof(int));
        if (state && steps) {
            job.state = state + 1;
            job.state[OUTSIDE] = NO_CELL;
            job.step = steps;
            job.scratch = steps + 2 * (size_t)job.cells;
            job.choices = job.scratch + job.cells;
            PyThreadState *thread = job.generator == &caller ? NULL : PyEval_SaveThread();
            algorithm(&job);
            if (thread) PyEval_RestoreThread(thread);
            if (!job.failed) {
                result = PyByteArray_FromStringAndSize((char *)steps, (char *)job.step - (char *)steps);
            } else if (!PyErr_Occurred()) {
                PyErr_SetString(PyExc_ValueError, "a draw must be from 0 up to 1");
            }
        } else {
            PyErr_NoMemory();
        }
        free(state);
        free(steps);
    }
    PyBuffer_Release(&table);
    PyBuffer_Release(&given);
    return result;
}

static PyObject *run_dfs(PyObject *module, PyObject *args) { return run(args, dfs); }
static PyObject *run_prim(PyObject *module, PyObject *args) { return run(args, prim); }
static PyObject *run_kruskal(PyObject *module, PyObject *args) { return run(args, kruskal); }
static PyObject *run_wilson(PyObject *module, PyObject *args) { return run(args, wilson); }
static PyObject *run_spread(PyObject *module, PyObject *args) { return run(args, spread); }

static PyMethodDef methods[] = {
    {"dfs", run_dfs, METH_VARARGS, NULL},
    {"prim", run_prim, METH_VARARGS, NULL},
    {"kruskal", run_kruskal, METH_VARARGS, NULL},
    {"wilson", run_wilson, METH_VARARGS, NULL},
    {"spread", run_spread, METH_VARARGS, NULL},
    {NULL},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_carve", NULL, 0, methods};

PyMODINIT_FUNC PyInit__carve(void) { return PyModuleDef_Init(&definition); }
