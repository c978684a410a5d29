/* The breadth-first search's very path with four neighbours, found on open ground without visiting all of it. */
#include "kernel.h"

enum { WALKED = 1 }; /* In the marks, beside the LEVEL bits. */

/* The steps from `at` to the end if there were no walls. */
INLINE Index distance(const Maze *maze, Point at)
{
    return (Index)(llabs(at.x - maze->end.x) + llabs(at.y - maze->end.y));
}

/* The index of the neighbour that `way` leads to, or -1 where that is no floor. */
INLINE int64_t neighbour(const Maze *maze, Point at, int way, Point *next)
{
    *next = (Point){at.x + MOVES[way].x, at.y + MOVES[way].y};
    if (next->x < 0 || next->x >= maze->width || next->y < 0 || next->y >= maze->height)
        return -1;
    const int64_t index = next->y * maze->width + next->x;
    return maze->mask[index] ? index : -1;
}

INLINE uint8_t level_of(Index steps) { return (uint8_t)((1 + steps % 3) << 4); }

/* A*, for the number of steps in a shortest path, or -1 where `budget` cells aren't enough to find one. A step
 * raises the estimate by 0 or 2, so two stacks do for a heap. Each settled cell gets its LEVEL. */
static Index measure(const Maze *maze, uint8_t *marks, Index budget)
{
    LIST(Point) stacks[2] = {{0}};
    Index estimate = distance(maze, maze->start), length = -1;
    int fits = APPEND(stacks[estimate >> 1 & 1], maze->start);
    while (fits && budget > 0 && (stacks[0].size || stacks[1].size)) {
        const int now = estimate >> 1 & 1;
        if (stacks[now].size == 0) {
            estimate += 2;
            continue;
        }
        const Point at = stacks[now].items[--stacks[now].size];
        uint8_t *mark = &marks[at.y * maze->width + at.x];
        if (*mark)
            continue;
        const Index steps = estimate - distance(maze, at);
        *mark = level_of(steps), budget--;
        if (steps == estimate) {
            length = steps;
            break;
        }
        for (int k = 3; fits && k >= 0; k--) { /* So the first move is tried first, as in `walk`. */
            Point next;
            const int64_t index = neighbour(maze, at, way_of(k, 4), &next);
            const int stack = (steps + 1 + distance(maze, next)) >> 1 & 1;
            if (index >= 0 && !marks[index])
                fits = APPEND(stacks[stack], next);
        }
    }
    free(stacks[0].items), free(stacks[1].items);
    return length;
}

/* Goes depth first, by steps that keep to a shortest way from the start: into a settled cell of the next level,
 * or into another from which a straight run just makes up `length`. The first path that is found comes first
 * in raster order, so it is the breadth-first search's. Returns whether it arrived within `budget` cells. */
static int walk(const Maze *maze, uint8_t *marks, uint8_t *ways, Index length, Index budget)
{
    Index steps = 0;
    Point at = maze->start, next;
    while (budget > 0 && steps < length) {
        int k = 0;
        for (; k < 4; k++) {
            const int64_t index = neighbour(maze, at, way_of(k, 4), &next);
            const Index spare = length - steps - 1 - distance(maze, next);
            if (index >= 0 && (marks[index] ? marks[index] == level_of(steps + 1) && spare >= 0 : spare == 0)) {
                marks[index] |= WALKED, budget--;
                break;
            }
        }
        if (k < 4)
            ways[steps++] = (uint8_t)way_of(k, 4), at = next;
        else if (steps-- > 0)
            at.x -= MOVES[ways[steps]].x, at.y -= MOVES[ways[steps]].y;
        else
            return 0;
    }
    return steps == length;
}

/* Declines where heading for the end doesn't find it within about `budget` cells. */
Outcome direct(const Maze *maze, Index budget, Route *route)
{
    uint8_t *marks = calloc((size_t)(maze->width * maze->height), 1);
    if (marks == NULL)
        return NO_MEMORY;
    const Index length = measure(maze, marks, budget);
    const int arrived =
        length >= 0 && RESERVE(route->ways, length) && walk(maze, marks, route->ways.items, length, budget);
    route->ways.size = arrived ? length : 0;
    free(marks);
    return arrived ? FOUND : DECLINED;
}
