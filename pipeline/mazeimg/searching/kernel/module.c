/* The searches as Python functions. Every argument is checked here, so no call can read or write out of bounds.
 * _kernel.pyi describes them. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "kernel.h"

static int refuse(const char *fault)
{
    PyErr_SetString(PyExc_ValueError, fault);
    return 0;
}

static int read_maze(Maze *maze, const Py_buffer *mask, Index width, Index start, Index end, int count)
{
    if (count != 4 && count != 8)
        return refuse("connectivity must be 4 or 8");
    if (width < 1 || mask->len < width || mask->len % width != 0)
        return refuse("the mask's length must be a multiple of its width");
    if (mask->len > PY_SSIZE_T_MAX / 128)
        return refuse("the mask is too large");
    if (start < 0 || start >= mask->len || end < 0 || end >= mask->len)
        return refuse("an end lies outside the mask");
    if (((const uint8_t *)mask->buf)[start] == 0)
        return refuse("the start lies on a wall");
    const Point first = {start % width, start / width}, last = {end % width, end / width};
    *maze = (Maze){mask->buf, width, mask->len / width, first, last, count};
    return 1;
}

/* Whether `scratch` has just `size` bytes, none of them shared with `input`. */
static int check_scratch(const Py_buffer *scratch, Index size, const Py_buffer *input)
{
    const uintptr_t from = (uintptr_t)input->buf, to = (uintptr_t)scratch->buf;
    if (scratch->len != size)
        return refuse("the scratch space has the wrong size");
    if (from < to + (uintptr_t)scratch->len && to < from + (uintptr_t)input->len)
        return refuse("the scratch space must not overlap the mask");
    return 1;
}

static int check_grid(const Py_buffer *grid, const Maze *maze, const Py_buffer *mask)
{
    return check_scratch(grid, (maze->width + 2) * (maze->height + 2), mask);
}

/* Copies a Python list of numbers below `limit`. */
static int read_indices(Indices *indices, PyObject *list, Index limit)
{
    for (Py_ssize_t k = 0; k < PyList_Size(list); k++) {
        const Index index = PyLong_AsSsize_t(PyList_GetItem(list, k));
        if (index < 0 || index >= limit)
            return PyErr_Occurred() ? 0 : refuse("an end lies outside the mask");
        if (!APPEND(*indices, index))
            return PyErr_NoMemory(), 0;
    }
    return 1;
}

/* The route's x, y pairs, as int64. */
static PyObject *path_of(Outcome outcome, Point at, const Route *route)
{
    const Index steps = route->ways.size, length = outcome == FOUND ? steps + 1 : 0;
    PyObject *path = PyByteArray_FromStringAndSize(NULL, length * (Index)sizeof at);
    if (path != NULL && length > 0) {
        Point *points = (Point *)PyByteArray_AsString(path);
        const uint8_t *ways = route->ways.items;
        for (Index k = 0; k < steps; k++)
            points[k] = at, at.x += MOVES[ways[k]].x, at.y += MOVES[ways[k]].y;
        points[steps] = at;
    }
    return path;
}

/* (path, visited, tied, heading), or None where the search declined. Frees the route. */
static PyObject *result_of(Outcome outcome, Point start, Route *route)
{
    PyObject *result = outcome == NO_MEMORY  ? PyErr_NoMemory()
                       : outcome == DECLINED ? Py_NewRef(Py_None)
                                             : Py_BuildValue("NnNi", path_of(outcome, start, route), route->visited,
                                                             PyBool_FromLong(route->tied), route->heading);
    free(route->ways.items);
    return result;
}

#define WITHOUT_GIL(statement) do { Py_BEGIN_ALLOW_THREADS statement; Py_END_ALLOW_THREADS } while (0)
#define FUNCTION(name) static PyObject *call_##name(PyObject *Py_UNUSED(module), PyObject *args)

FUNCTION(breadth_first)
{
    Py_buffer mask, grid;
    Py_ssize_t width, start;
    PyObject *list, *result = NULL;
    int count;
    Maze maze;
    Indices ends = {0};
    if (!PyArg_ParseTuple(args, "y*nnO!iw*", &mask, &width, &start, &PyList_Type, &list, &count, &grid))
        return NULL;
    if (read_maze(&maze, &mask, width, start, start, count) && check_grid(&grid, &maze, &mask) &&
        read_indices(&ends, list, mask.len)) {
        Route route = {0};
        Outcome outcome;
        for (Index k = 0; k < ends.size; k++)
            ends.items[k] = framed(&maze, (Point){ends.items[k] % width, ends.items[k] / width});
        WITHOUT_GIL(outcome = breadth_first(&maze, grid.buf, &ends, &route));
        result = result_of(outcome, maze.start, &route);
    }
    free(ends.items), PyBuffer_Release(&mask), PyBuffer_Release(&grid);
    return result;
}

FUNCTION(direct)
{
    Py_buffer mask;
    Py_ssize_t width, start, end, budget;
    PyObject *result = NULL;
    Maze maze;
    if (!PyArg_ParseTuple(args, "y*nnnn", &mask, &width, &start, &end, &budget))
        return NULL;
    if (read_maze(&maze, &mask, width, start, end, 4)) {
        Route route = {0};
        Outcome outcome;
        WITHOUT_GIL(outcome = direct(&maze, budget, &route));
        result = result_of(outcome, maze.start, &route);
    }
    PyBuffer_Release(&mask);
    return result;
}

FUNCTION(room_by_room)
{
    Py_buffer mask, rooms;
    Py_ssize_t width, start, end;
    PyObject *result = NULL;
    int counting;
    Maze maze;
    if (!PyArg_ParseTuple(args, "y*nnnw*p", &mask, &width, &start, &end, &rooms, &counting))
        return NULL;
    if (read_maze(&maze, &mask, width, start, end, 4) &&
        check_scratch(&rooms, (maze.width / 2 + 3) * (maze.height / 2 + 3), &mask)) {
        Route route = {0};
        Outcome outcome;
        WITHOUT_GIL(outcome = room_by_room(&maze, rooms.buf, counting, &route));
        result = result_of(outcome, maze.start, &route);
    }
    PyBuffer_Release(&mask), PyBuffer_Release(&rooms);
    return result;
}

FUNCTION(jump)
{
    Py_buffer mask;
    Py_ssize_t width, start, end;
    PyObject *result = NULL;
    Maze maze;
    if (!PyArg_ParseTuple(args, "y*nnn", &mask, &width, &start, &end))
        return NULL;
    if (read_maze(&maze, &mask, width, start, end, 8)) {
        Route route = {0};
        Outcome outcome;
        WITHOUT_GIL(outcome = jump(&maze, &route));
        result = result_of(outcome, maze.start, &route);
    }
    PyBuffer_Release(&mask);
    return result;
}

static PyObject *stepwise(PyObject *args, Outcome (*solver)(const Maze *, uint8_t *, Indices *, Route *))
{
    Py_buffer mask, grid;
    Py_ssize_t width, start, end;
    PyObject *result = NULL;
    int count, watching;
    Maze maze;
    if (!PyArg_ParseTuple(args, "y*nnniw*p", &mask, &width, &start, &end, &count, &grid, &watching))
        return NULL;
    if (read_maze(&maze, &mask, width, start, end, count) && check_grid(&grid, &maze, &mask)) {
        Route route = {0};
        Indices order = {0};
        Outcome outcome;
        WITHOUT_GIL(outcome = solver(&maze, grid.buf, watching ? &order : NULL, &route));
        const Index bytes = order.size * (Index)sizeof(Index);
        if ((result = result_of(outcome, maze.start, &route)) != NULL)
            result = Py_BuildValue("NN", result, PyByteArray_FromStringAndSize((char *)order.items, bytes));
        free(order.items);
    }
    PyBuffer_Release(&mask), PyBuffer_Release(&grid);
    return result;
}

FUNCTION(depth_first) { return stepwise(args, depth_first); }
FUNCTION(a_star) { return stepwise(args, a_star); }

/* The arguments that the searches on a board begin with. */
typedef struct {
    Py_buffer cells, costs, field;
    Py_ssize_t stride, start;
    Board board;
} Arguments;

#define BOARD_FORMAT "y*y*w*nn(iippddd)"
#define BOARD_ARGUMENTS(given)                                                                             \
    &given.cells, &given.costs, &given.field, &given.stride, &given.start, &given.board.count,             \
        &given.board.layers, &given.board.octile, &given.board.slide, &given.board.unit,                   \
        &given.board.diagonal, &given.board.turn

static int read_board(Arguments *given)
{
    Board *board = &given->board;
    Maze maze;
    if (!read_maze(&maze, &given->cells, given->stride, given->start, given->start, board->count))
        return 0;
    board->cells = maze.mask, board->costs = given->costs.len ? given->costs.buf : NULL;
    board->stride = maze.width, board->size = given->cells.len, board->start = given->start;
    if (board->layers != 1 && board->layers != board->count)
        return refuse("there must be one layer, or one for each neighbour");
    const Index bytes = board->size * (Index)sizeof(double);
    const int aligned = ((uintptr_t)board->costs | (uintptr_t)given->field.buf) % sizeof(double) == 0;
    if (!aligned || (board->costs && given->costs.len != bytes))
        return refuse("the costs and the field must be aligned doubles, one for each cell or state");
    for (Index y = 0; y < maze.height; y++) {
        const Index step = y == 0 || y == maze.height - 1 || maze.width == 1 ? 1 : maze.width - 1;
        for (Index at = y * maze.width; at < (y + 1) * maze.width; at += step)
            if (board->cells[at] || (board->costs && board->costs[at] != INFINITY))
                return refuse("the board must have a frame of walls");
    }
    return check_scratch(&given->field, bytes * board->layers, &given->cells) &&
           check_scratch(&given->field, bytes * board->layers, &given->costs);
}

static void release(Arguments *given)
{
    PyBuffer_Release(&given->cells), PyBuffer_Release(&given->costs), PyBuffer_Release(&given->field);
}

FUNCTION(spread)
{
    Arguments given;
    double least, most, slack;
    PyObject *result = NULL;
    if (!PyArg_ParseTuple(args, BOARD_FORMAT "ddd", BOARD_ARGUMENTS(given), &least, &most, &slack))
        return NULL;
    if (read_board(&given)) {
        Outcome outcome;
        WITHOUT_GIL(outcome = spread(&given.board, given.field.buf, least, most, slack));
        result = outcome == NO_MEMORY ? PyErr_NoMemory() : Py_NewRef(Py_None);
    }
    release(&given);
    return result;
}

FUNCTION(straightest)
{
    Arguments given;
    PyObject *list, *result = NULL;
    Indices goals = {0};
    if (!PyArg_ParseTuple(args, BOARD_FORMAT "O!", BOARD_ARGUMENTS(given), &PyList_Type, &list))
        return NULL;
    const Board *board = &given.board;
    int sound = read_board(&given) && read_indices(&goals, list, board->size * board->layers);
    for (Index k = 0; sound && k < goals.size; k++)
        sound = board->cells[goals.items[k] / board->layers] || refuse("an end lies on a wall");
    if (sound) {
        Route route = {0};
        Outcome outcome;
        WITHOUT_GIL(outcome = straightest(board, given.field.buf, &goals, &route));
        const Point start = {board->start % board->stride - 1, board->start / board->stride - 1};
        result = result_of(outcome, start, &route);
    }
    free(goals.items), release(&given);
    return result;
}

#define METHOD(name) {#name, call_##name, METH_VARARGS, NULL}

static PyMethodDef methods[] = {
    METHOD(breadth_first), METHOD(room_by_room), METHOD(direct), METHOD(jump),
    METHOD(depth_first), METHOD(a_star), METHOD(spread), METHOD(straightest), {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_kernel", "The native searches.", 0, methods, NULL, NULL, NULL, NULL,
};

PyMODINIT_FUNC PyInit__kernel(void) { return PyModuleDef_Init(&definition); }
