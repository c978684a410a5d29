/* Depth-first search and A*, cell for cell as stepwise.py has them. Both take neighbours clockwise from up. */
#include "kernel.h"

static const uint8_t CLOCKWISE[8] = {UP, 2, RIGHT, 7, DOWN, 5, LEFT, 0};

INLINE int clockwise(int k, const int count) { return CLOCKWISE[k * (8 / count)]; }

/* A cell to come back to, since it had a second way on, and how long the path was there. */
typedef struct {
    Index cell, steps;
} Fork;

INLINE Outcome descend(const Maze *maze, uint8_t *grid, Indices *order, Route *route, const int count)
{
    const Index stride = maze->width + 2, end = framed(maze, maze->end);
    Index at = framed(maze, maze->start), offsets[8], visited = 1, steps = 0, room = 0, waiting = 0;
    LIST(Fork) forks = {0};
    Fork *stack = NULL;
    uint8_t *ways = NULL;
    for (int k = 0; k < count; k++)
        offsets[k] = offset(clockwise(k, count), stride);
    grid[at] = 0;
    Outcome outcome = !order || APPEND(*order, at) ? FOUND : NO_MEMORY;
    while (outcome == FOUND && at != end) {
        if (steps == room) { /* There are never more forks than steps. */
            route->ways.size = forks.size = steps;
            if (!RESERVE(route->ways, 1) || !RESERVE(forks, route->ways.capacity - steps)) {
                outcome = NO_MEMORY;
                break;
            }
            room = route->ways.capacity, ways = route->ways.items, stack = forks.items;
        }
        unsigned fresh = 0;
        for (int k = 0; k < count; k++)
            fresh |= (unsigned)grid[at + offset(clockwise(k, count), stride)] << k;
        if (fresh) {
            const int k = lowest_bit(fresh);
            stack[waiting] = (Fork){at, steps}, waiting += (fresh & (fresh - 1)) != 0;
            ways[steps++] = (uint8_t)clockwise(k, count), at += offsets[k], grid[at] = 0, visited++;
            if (order && !APPEND(*order, at))
                outcome = NO_MEMORY;
        } else if (waiting > 0)
            at = stack[--waiting].cell, steps = stack[waiting].steps;
        else
            outcome = NO_PATH;
    }
    route->ways.size = steps, route->visited = visited;
    free(forks.items);
    return outcome;
}

/* `order`, unless it is NULL, gets the cells of the grid as they are visited. */
Outcome depth_first(const Maze *maze, uint8_t *grid, Indices *order, Route *route)
{
    frame(maze, grid);
    return maze->count == 4 ? descend(maze, grid, order, route, 4) : descend(maze, grid, order, route, 8);
}

/* A* takes the least estimate, then the least distance left, then the first cell, then the first way in. The last
 * three make one key: from the top, the distance, y, x and 3 bits. A step raises the estimate by at most 2, so there is
 * a list for each of three estimates, which is sorted when its turn comes. A step that keeps the estimate leaves less
 * distance than all that wait, so from then on the list is a stack. */
enum { X_SHIFT = 3, FINISHED = 2, FEW = 12, MOST_PILES = 1024 };
typedef LIST(uint64_t) Keys;

/* Deals the keys by their value into about as many piles, and those again, until each is nearly in its place. */
static void deal_falling(uint64_t *keys, Index size, uint64_t *spare)
{
    uint64_t least = keys[0], most = keys[0];
    for (Index k = 0; k < size; k++)
        spare[k] = keys[k], least = keys[k] < least ? keys[k] : least, most = keys[k] > most ? keys[k] : most;
    if (least == most)
        return;
    const int excess = highest_bit(most - least) - highest_bit((uint64_t)(size < MOST_PILES ? size : MOST_PILES - 1));
    const int shift = excess > 0 ? excess : 0;
    const size_t piles = (size_t)((most - least) >> shift) + 1;
    uint32_t next[MOST_PILES + 1];
    memset(next, 0, (piles + 1) * sizeof *next);
    for (Index k = 0; k < size; k++)
        next[((most - spare[k]) >> shift) + 1]++;
    for (size_t pile = 1; pile < piles; pile++)
        next[pile] += next[pile - 1];
    for (Index k = 0; k < size; k++)
        keys[next[(most - spare[k]) >> shift]++] = spare[k];
    for (size_t pile = 0, first = 0; pile < piles; first = next[pile++])
        if (next[pile] - first > FEW)
            deal_falling(keys + first, (Index)(next[pile] - first), spare);
}

static void sort_falling(uint64_t *keys, Index size, uint64_t *spare)
{
    if (size > FEW)
        deal_falling(keys, size, spare);
    for (Index k = 1, at; k < size; k++) {
        const uint64_t key = keys[k];
        for (at = k; at > 0 && keys[at - 1] < key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

INLINE int64_t least_steps(int64_t dx, int64_t dy, const int count)
{
    dx = llabs(dx), dy = llabs(dy);
    return count == 4 ? dx + dy : dx > dy ? dx : dy;
}

/* The place in the clockwise order of the kth neighbour in raster order. */
INLINE int clock_of(int k, const int count) { return count == 4 ? 0x2130 >> 4 * k & 3 : 0x34526107 >> 4 * k & 7; }

/* Some of four neighbours: what each adds to a cell's key, the last in raster order first. */
typedef struct {
    int64_t changes[4];
    Index size;
} Group;

/* Without branches, which a maze makes unpredictable: writes `most` keys, and says how many of them to keep. */
INLINE Index put(uint64_t *__restrict keys, int64_t key, const Group *__restrict group, const int most)
{
    for (int k = 0; k < most; k++)
        keys[k] = (uint64_t)(key + group->changes[k]);
    return group->size;
}

INLINE Outcome head_for_end(const Maze *maze, uint8_t *grid, Keys *lists, Indices *order, Route *route, const int count)
{
    const Index stride = maze->width + 2, end = framed(maze, maze->end);
    const Point goal = {maze->end.x + 1, maze->end.y + 1};
    const int y_shift = X_SHIFT + 1 + highest_bit((uint64_t)stride);
    const int left_shift = y_shift + 1 + highest_bit((uint64_t)maze->height + 2);
    const int64_t row = (int64_t)1 << y_shift, farther = (int64_t)1 << left_shift;
    const int64_t first = least_steps(maze->start.x - maze->end.x, maze->start.y - maze->end.y, count);
    if (!APPEND(lists[0], (uint64_t)(first * farther + (maze->start.y + 1) * row + ((maze->start.x + 1) << X_SHIFT))))
        return NO_MEMORY;
    Group groups[2][16] = {0};
    for (int k = count - 1; k >= 0; k--)
        for (int chosen = 0; chosen < 16; chosen++) {
            const Point move = MOVES[way_of(k, count)];
            Group *group = &groups[k / 4][chosen];
            if (chosen >> k % 4 & 1)
                group->changes[group->size++] = move.y * row + move.x * (1 << X_SHIFT) + clock_of(k, count);
        }
    Index visited = 0;
    for (int64_t estimate = first; lists[0].size || lists[1].size || lists[2].size; estimate++) {
        if (!RESERVE(lists[0], lists[0].size))
            return NO_MEMORY;
        if (lists[0].size > 1)
            sort_falling(lists[0].items, lists[0].size, lists[0].items + lists[0].size);
        while (lists[0].size > 0) {
            /* So many turns can be taken before a list has to grow. */
            if (!RESERVE(lists[0], count) || !RESERVE(lists[1], count) || !RESERVE(lists[2], count))
                return NO_MEMORY;
            uint64_t *now = lists[0].items, *soon = lists[1].items, *later = lists[2].items;
            Index nows = lists[0].size, soons = lists[1].size, laters = lists[2].size;
            const Index spare[3] = {lists[0].capacity - nows, lists[1].capacity - soons, lists[2].capacity - laters};
            Index turns = spare[0] < spare[2] ? spare[0] : spare[2];
            turns = (count == 8 && spare[1] < turns ? spare[1] : turns) / count;
            while (nows > 0 && turns-- > 0) {
                const int64_t key = (int64_t)now[--nows];
                const int64_t x = (key & (row - 1)) >> X_SHIFT, y = (key & (farther - 1)) >> y_shift;
                const Index cell = (Index)(y * stride + x);
                if (grid[cell] != FLOOR)
                    continue;
                grid[cell] = (uint8_t)(FINISHED | clockwise(key & 7, count) << 2), visited++;
                if (order && !APPEND(*order, cell))
                    return NO_MEMORY;
                if (cell == end) {
                    route->visited = visited;
                    return RESERVE(route->ways, estimate) ? (route->ways.size = (Index)estimate, FOUND) : NO_MEMORY;
                }
                const int64_t dx = x - goal.x, dy = y - goal.y, here = key & ~7;
                unsigned open = 0, nearer = 0, level = 0;
                for (int k = 0; k < count; k++) {
                    const Point move = MOVES[way_of(k, count)];
                    const int64_t change = least_steps(dx + move.x, dy + move.y, count) - (key >> left_shift);
                    open |= (grid[cell + offset(way_of(k, count), stride)] & 1u) << k;
                    nearer |= (unsigned)(count == 8 ? change < 0 : dx * move.x + dy * move.y < 0) << k;
                    level |= (unsigned)(count == 8 && change == 0) << k;
                }
                for (int half = count / 4 - 1; half >= 0; half--) {
                    const Group *group = groups[half];
                    const int shift = 4 * half;
                    nows += put(now + nows, here - farther, &group[(open & nearer) >> shift & 15], count / 2);
                    laters += put(later + laters, here + farther, &group[(open & ~nearer & ~level) >> shift & 15], 4);
                    if (count == 8)
                        soons += put(soon + soons, here, &group[(open & level) >> shift & 15], 4);
                }
            }
            lists[0].size = nows, lists[1].size = soons, lists[2].size = laters;
        }
        const Keys emptied = lists[0];
        lists[0] = lists[1], lists[1] = lists[2], lists[2] = emptied;
    }
    route->visited = visited;
    return NO_PATH;
}

/* Declines a grid that is too large for the key. */
Outcome a_star(const Maze *maze, uint8_t *grid, Indices *order, Route *route)
{
    const Index stride = maze->width + 2;
    if (stride * (maze->height + 2) > INT32_MAX || maze->width + maze->height > 1 << 24)
        return DECLINED;
    Keys lists[3] = {{0}};
    frame(maze, grid);
    const Outcome outcome = maze->count == 4 ? head_for_end(maze, grid, lists, order, route, 4)
                                             : head_for_end(maze, grid, lists, order, route, 8);
    for (Index steps = route->ways.size, at = framed(maze, maze->end); steps-- > 0;) {
        route->ways.items[steps] = grid[at] >> 2;
        at -= offset(grid[at] >> 2, stride);
    }
    for (int k = 0; k < 3; k++)
        free(lists[k].items);
    return outcome;
}
