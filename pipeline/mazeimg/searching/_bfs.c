/* Breadth-first search over a byte grid that has a frame of walls, so that no step needs a bounds check.
 *
 * A cell is 0 (wall) or 1 (open). Once visited, it holds in place all that the way back needs:
 *
 *     bit 0      0: no longer open
 *     bits 1-3   the direction in which the search stepped into it
 *     bits 4-5   its distance from the start, as 1 + distance % 3, which tells a tie from a sibling
 *
 * Neighbours are taken in raster order, as SciPy takes them, so both engines break ties alike: of all the
 * shortest paths they give the one whose steps, read from the start, come first in that order.
 */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER)
#define INLINE static __forceinline
#define PREFETCH(address) ((void)(address))
#else
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#endif

enum { OPEN = 1, LEVEL = 0x30, FIRST_LEVEL = 0x10, FIRST_CAPACITY = 4096, LOOKAHEAD = 8, OUT_OF_MEMORY = -1 };
enum { WALKED = 1 }; /* In the marks of `direct`, beside the LEVEL bits. */

static const uint8_t NEXT_LEVEL[4] = {0, 0x20, 0x30, 0x10};

typedef struct {
    int64_t x, y;
} Point;

static const Point FOUR[4] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
static const Point EIGHT[8] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}};

/* A call's arguments, once they are checked. */
typedef struct {
    const uint8_t *mask;
    Py_ssize_t width, height;
    Point start, end; /* With no end, it is -1,0, which lies in the frame. */
    const Point *moves;
    int count;
} Maze;

static Py_ssize_t in_grid(const Maze *maze, Point at)
{
    return (Py_ssize_t)((at.y + 1) * (maze->width + 2) + at.x + 1);
}

/* Copies the mask into the middle of the grid as 0 and 1, and puts walls round it. */
static void fill(const Maze *maze, uint8_t *grid)
{
    const Py_ssize_t width = maze->width, height = maze->height, stride = width + 2;
    memset(grid, 0, (size_t)stride);
    memset(grid + (height + 1) * stride, 0, (size_t)stride);
    for (Py_ssize_t y = 0; y < height; y++) {
        uint8_t *row = grid + (y + 1) * stride;
        const uint8_t *from = maze->mask + y * width;
        row[0] = row[width + 1] = 0;
        for (Py_ssize_t x = 0; x < width; x++)
            row[x + 1] = from[x] != 0;
    }
}

/* Visits cells, a level at a time, until the end is taken from the queue. Returns how many were taken, and
 * sets `length` to the number of points in the path, where there is one. */
INLINE Py_ssize_t visit(const Maze *maze, uint8_t *grid, const Point *moves, const int count, Py_ssize_t *length)
{
    const Py_ssize_t stride = maze->width + 2, end = in_grid(maze, maze->end);
    Py_ssize_t capacity = FIRST_CAPACITY, head = 0, tail = 1, taken = 0;
    Py_ssize_t *queue = malloc((size_t)capacity * sizeof *queue);
    if (queue == NULL)
        return OUT_OF_MEMORY;
    uint8_t level = FIRST_LEVEL;
    queue[0] = in_grid(maze, maze->start);
    grid[queue[0]] = level;

    for (Py_ssize_t depth = 1; head < tail; depth++) {
        const Py_ssize_t waiting = tail - head;
        if (tail + waiting * count > capacity) {
            memmove(queue, queue + head, (size_t)waiting * sizeof *queue);
            taken += head, tail = waiting, head = 0;
            if (waiting * (count + 1) > capacity) {
                capacity = 2 * waiting * (count + 1);
                const int fits = capacity < PY_SSIZE_T_MAX / (Py_ssize_t)sizeof *queue;
                Py_ssize_t *grown = fits ? realloc(queue, (size_t)capacity * sizeof *queue) : NULL;
                if (grown == NULL) {
                    free(queue);
                    return OUT_OF_MEMORY;
                }
                queue = grown;
            }
        }
        level = NEXT_LEVEL[level >> 4];
        for (const Py_ssize_t stop = tail; head < stop;) {
            if (head + LOOKAHEAD < stop) { /* A wide level outgrows the cache, and the time goes there. */
                const uint8_t *soon = grid + queue[head + LOOKAHEAD];
                PREFETCH(soon - stride), PREFETCH(soon), PREFETCH(soon + stride);
            }
            const Py_ssize_t at = queue[head++];
            if (at == end) {
                *length = depth;
                free(queue);
                return taken + head;
            }
            /* Without branches, which a maze makes unpredictable: always write, and keep what was open. */
            for (int k = 0; k < count; k++) {
                const Py_ssize_t next = at + (Py_ssize_t)(moves[k].y * stride + moves[k].x);
                const uint8_t cell = grid[next], open = cell & OPEN;
                grid[next] = (uint8_t)(cell ^ (-open & (level | k << 1 | OPEN)));
                queue[tail] = next;
                tail += open;
            }
        }
    }
    free(queue);
    return taken + head;
}

/* Walks back from the end and fills `path`. Returns whether some point of it has a second way in. */
INLINE int trace(const Maze *maze, const uint8_t *grid, const Point *moves, const int count, Point *path,
                 Py_ssize_t length)
{
    Py_ssize_t steps[8], at = in_grid(maze, maze->end);
    Point point = maze->end;
    int tied = 0;
    for (int k = 0; k < count; k++)
        steps[k] = (Py_ssize_t)(moves[k].y * (maze->width + 2) + moves[k].x);
    while (--length > 0) {
        const int way = grid[at] >> 1 & (count - 1), before = grid[at - steps[way]] & LEVEL;
        int ways = 0;
        for (int k = 0; k < count; k++)
            ways += (grid[at + steps[k]] & LEVEL) == before;
        tied |= ways > 1;
        path[length] = point;
        point.x -= moves[way].x, point.y -= moves[way].y, at -= steps[way];
    }
    path[0] = point;
    return tied;
}

/* The steps from `at` to the end if there were no walls. */
INLINE Py_ssize_t distance(const Maze *maze, Point at, const int count)
{
    const int64_t dx = llabs(at.x - maze->end.x), dy = llabs(at.y - maze->end.y);
    return (Py_ssize_t)(count == 4 ? dx + dy : dx > dy ? dx : dy);
}

/* The index of the neighbour that `move` leads to, or -1 where that is no floor. */
INLINE int64_t neighbour(const Maze *maze, Point at, Point move, Point *next)
{
    *next = (Point){at.x + move.x, at.y + move.y};
    if (next->x < 0 || next->x >= maze->width || next->y < 0 || next->y >= maze->height)
        return -1;
    const int64_t index = next->y * maze->width + next->x;
    return maze->mask[index] ? index : -1;
}

INLINE uint8_t level_of(Py_ssize_t steps) { return (uint8_t)((1 + steps % 3) << 4); }

typedef struct {
    Point *points;
    Py_ssize_t size, capacity;
} Stack;

INLINE int push(Stack *stack, Point at)
{
    if (stack->size == stack->capacity) {
        const Py_ssize_t capacity = 2 * stack->capacity + FIRST_CAPACITY;
        const int fits = capacity < PY_SSIZE_T_MAX / (Py_ssize_t)sizeof at;
        Point *grown = fits ? realloc(stack->points, (size_t)capacity * sizeof at) : NULL;
        if (grown == NULL)
            return 0;
        stack->points = grown, stack->capacity = capacity;
    }
    stack->points[stack->size++] = at;
    return 1;
}

/* A*, for the number of points in a shortest path, or 0 where `budget` cells aren't enough to find one.
 * A step raises the estimate by at most 2, so three stacks do for a heap. Each settled cell gets its LEVEL. */
INLINE Py_ssize_t measure(const Maze *maze, uint8_t *marks, const Point *moves, const int count, Py_ssize_t budget)
{
    Stack stacks[3] = {{0}};
    Py_ssize_t estimate = distance(maze, maze->start, count), length = 0;
    int fits = push(&stacks[estimate % 3], maze->start);
    while (fits && budget > 0 && (stacks[0].size || stacks[1].size || stacks[2].size)) {
        Stack *stack = &stacks[estimate % 3];
        if (stack->size == 0) {
            estimate++;
            continue;
        }
        const Point at = stack->points[--stack->size];
        uint8_t *mark = &marks[at.y * maze->width + at.x];
        if (*mark)
            continue;
        const Py_ssize_t steps = estimate - distance(maze, at, count);
        *mark = level_of(steps), budget--;
        if (steps == estimate) {
            length = steps + 1;
            break;
        }
        for (int k = count - 1; fits && k >= 0; k--) { /* So the first move is tried first, as in `walk`. */
            Point next;
            const int64_t index = neighbour(maze, at, moves[k], &next);
            if (index >= 0 && !marks[index])
                fits = push(&stacks[(steps + 1 + distance(maze, next, count)) % 3], next);
        }
    }
    for (int k = 0; k < 3; k++)
        free(stacks[k].points);
    return length;
}

/* Goes depth first, by steps that keep to a shortest way from the start: into a settled cell of the next level,
 * or into another from which a straight run just makes up `length`. The first path that is found comes first
 * in raster order, so it is the breadth-first search's. Returns whether it arrived within `budget` cells. */
INLINE int walk(const Maze *maze, uint8_t *marks, const Point *moves, const int count, Point *path,
                Py_ssize_t length, Py_ssize_t budget)
{
    Py_ssize_t last = 0;
    path[0] = maze->start;
    while (budget > 0 && last >= 0 && last < length - 1) {
        int k = 0;
        for (; k < count; k++) {
            Point next;
            const int64_t index = neighbour(maze, path[last], moves[k], &next);
            const Py_ssize_t spare = length - last - 2 - distance(maze, next, count);
            if (index >= 0 && (marks[index] ? marks[index] == level_of(last + 1) && spare >= 0 : spare == 0)) {
                marks[index] |= WALKED, path[last + 1] = next, budget--;
                break;
            }
        }
        last += k < count ? 1 : -1;
    }
    return last == length - 1;
}

/* Fills `maze` and returns NULL, or returns what is wrong. */
static const char *check(Maze *maze, const Py_buffer *mask, Py_ssize_t width, Py_ssize_t start, Py_ssize_t end,
                         int count)
{
    if (count != 4 && count != 8)
        return "connectivity must be 4 or 8";
    if (width < 1 || mask->len < width || mask->len % width != 0)
        return "the mask's length must be a multiple of its width";
    if (mask->len > PY_SSIZE_T_MAX / 32)
        return "the mask is too large";
    if (start < 0 || start >= mask->len || end < -1 || end >= mask->len)
        return "an end lies outside the mask";
    if (((const uint8_t *)mask->buf)[start] == 0)
        return "the start lies on a wall";
    const Point first = {start % width, start / width};
    const Point last = {end < 0 ? -1 : end % width, end < 0 ? 0 : end / width};
    *maze = (Maze){mask->buf, width, mask->len / width, first, last, count == 4 ? FOUR : EIGHT, count};
    return NULL;
}

static PyObject *new_path(Py_ssize_t length)
{
    return PyByteArray_FromStringAndSize(NULL, length * (Py_ssize_t)sizeof(Point));
}

static PyObject *run_search(const Maze *maze, const Py_buffer *scratch)
{
    if (scratch->len != (maze->width + 2) * (maze->height + 2))
        return PyErr_Format(PyExc_ValueError, "the grid must be two cells wider and taller than the mask");
    const uintptr_t from = (uintptr_t)maze->mask, to = (uintptr_t)scratch->buf;
    if (from < to + (uintptr_t)scratch->len && to < from + (uintptr_t)(maze->width * maze->height))
        return PyErr_Format(PyExc_ValueError, "the grid must not overlap the mask");
    uint8_t *grid = scratch->buf;
    Py_ssize_t visited, length = 0;
    int tied = 0;

    Py_BEGIN_ALLOW_THREADS
    fill(maze, grid);
    visited = maze->count == 4 ? visit(maze, grid, FOUR, 4, &length) : visit(maze, grid, EIGHT, 8, &length);
    Py_END_ALLOW_THREADS

    if (visited == OUT_OF_MEMORY)
        return PyErr_NoMemory();
    PyObject *path = new_path(length);
    if (path == NULL)
        return NULL;
    if (length > 0) {
        Point *points = (Point *)PyByteArray_AsString(path);
        tied = maze->count == 4 ? trace(maze, grid, FOUR, 4, points, length)
                                : trace(maze, grid, EIGHT, 8, points, length);
    }
    return Py_BuildValue("NnO", path, visited, tied ? Py_True : Py_False);
}

static PyObject *run_direct(const Maze *maze, Py_ssize_t budget)
{
    if (maze->end.x < 0)
        return PyErr_Format(PyExc_ValueError, "an end lies outside the mask");
    uint8_t *marks = calloc((size_t)(maze->width * maze->height), 1);
    if (marks == NULL)
        return PyErr_NoMemory();
    Py_ssize_t length;
    int arrived = 0;

    Py_BEGIN_ALLOW_THREADS
    length = maze->count == 4 ? measure(maze, marks, FOUR, 4, budget) : measure(maze, marks, EIGHT, 8, budget);
    Py_END_ALLOW_THREADS

    PyObject *path = new_path(length);
    if (path != NULL && length > 0) {
        Point *points = (Point *)PyByteArray_AsString(path);
        Py_BEGIN_ALLOW_THREADS
        arrived = maze->count == 4 ? walk(maze, marks, FOUR, 4, points, length, budget)
                                   : walk(maze, marks, EIGHT, 8, points, length, budget);
        Py_END_ALLOW_THREADS
    }
    free(marks);
    if (path == NULL || arrived)
        return path;
    Py_DECREF(path);
    return new_path(0);
}

static PyObject *search(PyObject *module, PyObject *args)
{
    Py_buffer mask, grid;
    Py_ssize_t width, start, end;
    int count;
    Maze maze;
    (void)module;
    if (!PyArg_ParseTuple(args, "y*w*nnni", &mask, &grid, &width, &start, &end, &count))
        return NULL;
    const char *fault = check(&maze, &mask, width, start, end, count);
    PyObject *result = fault ? PyErr_Format(PyExc_ValueError, "%s", fault) : run_search(&maze, &grid);
    PyBuffer_Release(&mask);
    PyBuffer_Release(&grid);
    return result;
}

static PyObject *direct(PyObject *module, PyObject *args)
{
    Py_buffer mask;
    Py_ssize_t width, start, end, budget;
    int count;
    Maze maze;
    (void)module;
    if (!PyArg_ParseTuple(args, "y*nnnin", &mask, &width, &start, &end, &count, &budget))
        return NULL;
    const char *fault = check(&maze, &mask, width, start, end, count);
    PyObject *result = fault ? PyErr_Format(PyExc_ValueError, "%s", fault) : run_direct(&maze, budget);
    PyBuffer_Release(&mask);
    return result;
}

static PyMethodDef methods[] = {
    {"search", search, METH_VARARGS,
     "search(mask, grid, width, start, end, connectivity) -> (path, visited, tied)\n\n"
     "start and end index the flat mask; an end of -1 visits all that can be reached. grid is scratch\n"
     "space, a cell larger on each side, in which visited cells end up above 1. path holds x, y pairs of\n"
     "int64, and is empty where there is no route."},
    {"direct", direct, METH_VARARGS,
     "direct(mask, width, start, end, connectivity, budget) -> path\n\n"
     "search's path, where heading for the end finds it within about budget cells, as on open ground.\n"
     "An empty path says only that search is needed."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_bfs", "The native breadth-first search.", 0, methods, NULL, NULL, NULL, NULL,
};

PyMODINIT_FUNC PyInit__bfs(void) { return PyModuleDef_Init(&definition); }
