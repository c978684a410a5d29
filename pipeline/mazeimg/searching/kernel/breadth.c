/* Breadth-first search over a byte grid that has a frame of walls.
 *
 * A cell is 0 (wall) or 1 (open). Once visited, it holds in place all that the way back needs:
 *
 *     bit 0      0: no longer open
 *     bits 1-3   the way by which the search stepped into it
 *     bits 4-5   its LEVEL
 *     bit 6      GOAL, on the ends
 *
 * Neighbours are taken in raster order, as SciPy takes them, so both engines break ties alike: of all the
 * shortest paths they find the one whose steps, read from the start, come first in that order.
 */
#include "kernel.h"

enum { LOOKAHEAD = 8, FIRST_CAPACITY = 4096 };

/* Copies the mask into the middle of the grid as 0 and 1, and puts walls round it. */
void frame(const Maze *maze, uint8_t *grid)
{
    const Index width = maze->width, height = maze->height, stride = width + 2;
    memset(grid, 0, (size_t)stride);
    memset(grid + (height + 1) * stride, 0, (size_t)stride);
    for (Index y = 0; y < height; y++) {
        uint8_t *row = grid + (y + 1) * stride;
        const uint8_t *from = maze->mask + y * width;
        row[0] = row[width + 1] = 0;
        for (Index x = 0; x < width; x++)
            row[x + 1] = from[x] != 0;
    }
}

/* Visits cells, a level at a time, until an end is taken from the queue. Sets `end`, and `steps` to its distance. */
INLINE Outcome visit(const Maze *maze, uint8_t *grid, Indices *list, const int count, Index *end, Index *steps,
                     Index *visited)
{
    const Index stride = maze->width + 2;
    Index head = 0, tail = 1, taken = 0, *queue = list->items;
    int level = FIRST_LEVEL;
    queue[0] = framed(maze, maze->start);
    grid[queue[0]] ^= FIRST_LEVEL | FLOOR;

    for (Index depth = 0; head < tail; depth++) {
        const Index waiting = tail - head;
        if (tail + waiting * count > list->capacity) {
            memmove(queue, queue + head, (size_t)waiting * sizeof *queue);
            taken += head, list->size = tail = waiting, head = 0;
            if (!RESERVE(*list, 2 * waiting * count))
                return NO_MEMORY;
            queue = list->items;
        }
        level = next_level(level);
        for (const Index stop = tail; head < stop;) {
            if (head + LOOKAHEAD < stop) { /* A wide level outgrows the cache, and the time goes there. */
                const uint8_t *soon = grid + queue[head + LOOKAHEAD];
                PREFETCH(soon - stride), PREFETCH(soon), PREFETCH(soon + stride);
            }
            const Index at = queue[head++];
            if (grid[at] & GOAL) {
                *end = at, *steps = depth, *visited = taken + head;
                return FOUND;
            }
            /* Without branches, which a maze makes unpredictable: always write, and keep what was open. */
            for (int k = 0; k < count; k++) {
                const Index next = at + offset(way_of(k, count), stride);
                const uint8_t cell = grid[next], open = cell & FLOOR;
                grid[next] = (uint8_t)(cell ^ (-open & (level | way_of(k, count) << 1 | FLOOR)));
                queue[tail] = next;
                tail += open;
            }
        }
    }
    *visited = taken + head;
    return NO_PATH;
}

/* Walks back from the end and fills `ways`. Returns whether some cell of the path has a second way in. */
INLINE int trace(const uint8_t *grid, Index stride, Index at, uint8_t *ways, Index steps, const int count)
{
    Index offsets[8];
    int tied = 0;
    for (int way = 0; way < 8; way++)
        offsets[way] = offset(way, stride);
    while (steps-- > 0) {
        const int way = grid[at] >> 1 & 7, before = level_before(grid[at] & LEVEL);
        int ways_in = 0;
        for (int k = 0; k < count; k++)
            ways_in += (grid[at + offset(way_of(k, count), stride)] & LEVEL) == before;
        tied |= ways_in > 1;
        ways[steps] = (uint8_t)way, at -= offsets[way];
    }
    return tied;
}

typedef struct {
    const uint8_t *grid;
    Index stride;
} Levels;

/* Adds the eight neighbours that lie a level on, or with a `sign` of -1 a level back. */
INLINE int add_neighbours(const Levels *levels, Index at, Edges *edges, const int sign)
{
    const int level = levels->grid[at] & LEVEL, wanted = sign > 0 ? next_level(level) : level_before(level);
    if (!RESERVE(*edges, 8))
        return 0;
    for (int way = 0; way < 8; way++) {
        const Index other = at + sign * offset(way, levels->stride);
        edges->items[edges->size] = (Edge){other, way, 1};
        edges->size += (levels->grid[other] & LEVEL) == wanted;
    }
    return 1;
}

static int level_back(void *levels, Index at, Edges *edges) { return add_neighbours(levels, at, edges, -1); }
static int level_on(void *levels, Index at, Edges *edges) { return add_neighbours(levels, at, edges, 1); }

/* The route to the nearest of `ends`, which index the grid. With none, it visits all that can be reached. */
Outcome breadth_first(const Maze *maze, uint8_t *grid, const Indices *ends, Route *route)
{
    const Index stride = maze->width + 2;
    Indices list = {0};
    Index end = 0, steps = 0;
    if (!RESERVE(list, FIRST_CAPACITY))
        return NO_MEMORY;
    frame(maze, grid);
    grid[framed(maze, maze->start)] = FLOOR;
    for (Index k = 0; k < ends->size; k++)
        grid[ends->items[k]] |= grid[ends->items[k]] ? GOAL : 0;
    Outcome outcome = maze->count == 4 ? visit(maze, grid, &list, 4, &end, &steps, &route->visited)
                                       : visit(maze, grid, &list, 8, &end, &steps, &route->visited);
    list.size = 0; /* From here on it holds the nearest ends. */
    if (outcome == FOUND && !(RESERVE(route->ways, steps) && RESERVE(list, ends->size)))
        outcome = NO_MEMORY;
    if (outcome == FOUND) {
        for (Index k = 0; k < ends->size; k++)
            if ((grid[ends->items[k]] & LEVEL) == (grid[end] & LEVEL))
                list.items[list.size++] = ends->items[k];
        route->ways.size = steps;
        route->tied = maze->count == 4 ? trace(grid, stride, end, route->ways.items, steps, 4)
                                       : trace(grid, stride, end, route->ways.items, steps, 8);
        route->tied |= list.size > 1;
    }
    if (outcome == FOUND && route->tied && maze->count == 8) {
        const double lengths[8] = {ROOT_TWO, 1, ROOT_TWO, 1, 1, ROOT_TWO, 1, ROOT_TWO};
        Levels levels = {grid, stride};
        const Cheapest routes = {&levels, level_back, level_on, lengths, stride * (maze->height + 2),
                                 framed(maze, maze->start), 0};
        outcome = straightest(&routes, &list, route, NULL);
    }
    free(list.items);
    return outcome;
}
