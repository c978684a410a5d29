/* Breadth-first search over a byte grid that has a frame of walls, so that no step needs a bounds check.
 *
 * A cell is 0 (wall) or 1 (open). Once visited, it holds in place all that the way back needs:
 *
 *     bit 0      0: no longer open
 *     bits 1-3   the direction in which the search stepped into it
 *     bits 4-5   its distance from the start, as 1 + distance % 3, which tells a tie from a sibling
 *
 * Neighbours are taken in raster order, as SciPy takes them, so both engines break ties alike.
 */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER)
#define INLINE static __forceinline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

enum { OPEN = 1, LEVEL = 0x30, FIRST_LEVEL = 0x10, FIRST_CAPACITY = 4096, OUT_OF_MEMORY = -1 };

static const uint8_t NEXT_LEVEL[4] = {0, 0x20, 0x30, 0x10};

/* Visits cells from `start` until `end` is taken from the queue. Returns how many were taken. */
INLINE Py_ssize_t visit(uint8_t *grid, const Py_ssize_t *steps, const int count, Py_ssize_t start,
                        Py_ssize_t end)
{
    Py_ssize_t capacity = FIRST_CAPACITY, head = 0, tail = 0, taken = 0, step[8];
    Py_ssize_t *queue = malloc((size_t)capacity * sizeof *queue);
    if (queue == NULL)
        return OUT_OF_MEMORY;
    memcpy(step, steps, (size_t)count * sizeof *step); /* A local copy, which no store to the grid aliases. */
    queue[tail++] = start;
    grid[start] = FIRST_LEVEL;

    while (head < tail) {
        if (tail + count > capacity) {
            memmove(queue, queue + head, (size_t)(tail - head) * sizeof *queue);
            taken += head, tail -= head, head = 0;
            if (tail > capacity / 4) {
                capacity *= 2;
                Py_ssize_t *grown = realloc(queue, (size_t)capacity * sizeof *queue);
                if (grown == NULL) {
                    free(queue);
                    return OUT_OF_MEMORY;
                }
                queue = grown;
            }
        }
        const Py_ssize_t at = queue[head++];
        if (at == end)
            break;
        const uint8_t level = NEXT_LEVEL[(grid[at] & LEVEL) >> 4];
        /* Without branches, which a maze makes unpredictable: always write, and keep only what was open. */
        for (int k = 0; k < count; k++) {
            const Py_ssize_t next = at + step[k];
            const uint8_t cell = grid[next], open = cell & OPEN;
            grid[next] = (uint8_t)(cell ^ (-open & (level | k << 1 | OPEN)));
            queue[tail] = next;
            tail += open;
        }
    }
    free(queue);
    return taken + head;
}

/* Walks back from `end`, and returns the path's length. With `path`, also fills it from its last entry. */
static Py_ssize_t trace(const uint8_t *grid, const Py_ssize_t *steps, int count, Py_ssize_t start,
                        Py_ssize_t end, Py_ssize_t limit, int64_t *path, int *tied)
{
    Py_ssize_t length = 1;
    for (Py_ssize_t at = end; at != start && length < limit; length++) {
        const Py_ssize_t parent = at - steps[grid[at] >> 1 & (count - 1)];
        if (path != NULL) {
            int ways = 0;
            for (int k = 0; k < count; k++)
                ways += (grid[at + steps[k]] & LEVEL) == (grid[parent] & LEVEL);
            *tied |= ways > 1;
            path[limit - length] = at;
        }
        at = parent;
    }
    if (path != NULL)
        path[0] = start;
    return length;
}

/* Copies the mask into the middle of the grid as 0 and 1, and puts walls round it. */
static void fill(uint8_t *grid, const uint8_t *mask, Py_ssize_t width, Py_ssize_t height)
{
    const Py_ssize_t stride = width + 2;
    memset(grid, 0, (size_t)stride);
    memset(grid + (height + 1) * stride, 0, (size_t)stride);
    for (Py_ssize_t y = 0; y < height; y++) {
        uint8_t *row = grid + (y + 1) * stride;
        const uint8_t *from = mask + y * width;
        row[0] = row[width + 1] = 0;
        for (Py_ssize_t x = 0; x < width; x++)
            row[x + 1] = from[x] != 0;
    }
}

static PyObject *run(const Py_buffer *mask, const Py_buffer *scratch, Py_ssize_t width, Py_ssize_t start,
                     Py_ssize_t end, int count)
{
    if (count != 4 && count != 8)
        return PyErr_Format(PyExc_ValueError, "connectivity must be 4 or 8");
    if (width < 1 || mask->len < width || mask->len % width != 0 || mask->len > PY_SSIZE_T_MAX / 16)
        return PyErr_Format(PyExc_ValueError, "the mask's length must be a multiple of its width");
    const Py_ssize_t height = mask->len / width, stride = width + 2;
    if (scratch->len != stride * (height + 2))
        return PyErr_Format(PyExc_ValueError, "the grid must be two cells wider and taller than the mask");
    const uintptr_t from = (uintptr_t)mask->buf, to = (uintptr_t)scratch->buf;
    if (from < to + (uintptr_t)scratch->len && to < from + (uintptr_t)mask->len)
        return PyErr_Format(PyExc_ValueError, "the grid must not overlap the mask");
    if (start < 0 || start >= mask->len || end < -1 || end >= mask->len)
        return PyErr_Format(PyExc_ValueError, "an end lies outside the mask");
    if (((const uint8_t *)mask->buf)[start] == 0)
        return PyErr_Format(PyExc_ValueError, "the start lies on a wall");

    uint8_t *grid = scratch->buf;
    const Py_ssize_t four[4] = {-stride, -1, 1, stride};
    const Py_ssize_t eight[8] = {-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1};
    const Py_ssize_t *steps = count == 4 ? four : eight;
    const Py_ssize_t first = (start / width + 1) * stride + start % width + 1;
    const Py_ssize_t last = end < 0 ? 0 : (end / width + 1) * stride + end % width + 1;
    Py_ssize_t visited, length = 0;
    int tied = 0;

    Py_BEGIN_ALLOW_THREADS
    fill(grid, mask->buf, width, height);
    visited = count == 4 ? visit(grid, four, 4, first, last) : visit(grid, eight, 8, first, last);
    if (visited != OUT_OF_MEMORY && grid[last] & LEVEL)
        length = trace(grid, steps, count, first, last, visited, NULL, &tied);
    Py_END_ALLOW_THREADS

    if (visited == OUT_OF_MEMORY)
        return PyErr_NoMemory();
    PyObject *path = PyByteArray_FromStringAndSize(NULL, length * (Py_ssize_t)sizeof(int64_t));
    if (path == NULL)
        return NULL;
    if (length > 0)
        trace(grid, steps, count, first, last, length, (int64_t *)PyByteArray_AsString(path), &tied);
    return Py_BuildValue("NnO", path, visited, tied ? Py_True : Py_False);
}

static PyObject *search(PyObject *module, PyObject *args)
{
    Py_buffer mask, grid;
    Py_ssize_t width, start, end;
    int count;
    (void)module;
    if (!PyArg_ParseTuple(args, "y*w*nnni", &mask, &grid, &width, &start, &end, &count))
        return NULL;
    PyObject *result = run(&mask, &grid, width, start, end, count);
    PyBuffer_Release(&mask);
    PyBuffer_Release(&grid);
    return result;
}

static PyMethodDef methods[] = {
    {"search", search, METH_VARARGS,
     "search(mask, grid, width, start, end, connectivity) -> (path, visited, tied)\n\n"
     "start and end index the flat mask; an end of -1 visits all that can be reached. grid is scratch\n"
     "space, a cell larger on each side, in which visited cells end up above 1. path holds int64 indices\n"
     "into grid, and is empty where there is no route."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_bfs", "The native breadth-first search.", 0, methods, NULL, NULL, NULL, NULL,
};

PyMODINIT_FUNC PyInit__bfs(void) { return PyModuleDef_Init(&definition); }
