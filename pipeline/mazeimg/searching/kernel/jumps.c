/* Jump point search (Harabor and Grastien), for octile moves at one cost.
 *
 * Among the shortest routes there is always one that takes its diagonals first, and turns otherwise only at the corner
 * of a wall. So A* need hold only those corners. The runs between them are scanned 64 cells at a time, in a copy of the
 * mask that has a bit a cell, and in another that is transposed.
 */
#include "queue.h"

/* Rows or columns as bits. A word of wall stands before and after each line, and a line of wall round them all. */
typedef struct {
    uint64_t *words;
    Index stride;
} Lines;

typedef struct {
    int32_t x, y, parent;
    int8_t way, closed; /* The way of the last step to it. */
    double cost;
} Corner;

typedef struct {
    const Maze *maze;
    Lines rows, columns;
    LIST(Corner) corners;
    Entries heap;
    uint8_t *known;   /* A bit for each cell that is among the corners, */
    int32_t *numbers; /* and then which it is. */
    int fits;
} Search;

INLINE uint64_t *line_at(Lines lines, Index line) { return lines.words + (line + 1) * lines.stride + 1; }

INLINE int is_open(const Search *search, Index x, Index y)
{
    return (line_at(search->rows, y) - 1)[(size_t)(x + 64) / 64] >> (x & 63) & 1;
}

INLINE int can_move(const Search *search, Index x, Index y, int way)
{
    const Index dx = (Index)MOVES[way].x, dy = (Index)MOVES[way].y;
    return is_open(search, x + dx, y + dy) & is_open(search, x + dx, y) & is_open(search, x, y + dy);
}

INLINE int way_along(Index dx, Index dy)
{
    const int place = 3 * ((dy > 0) - (dy < 0)) + (dx > 0) - (dx < 0) + 4;
    return place - (place > 4);
}

/* A bit for each of eight bytes that is not 0. */
INLINE uint64_t packed(const uint8_t *at)
{
    const uint64_t low = 0x7F7F7F7F7F7F7F7F;
    const uint64_t bytes = /* Compilers make one load of this where the low byte comes first. */
        (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
        (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
    return ((((bytes & low) + low) | bytes) & ~low) * 0x0002040810204081 >> 56;
}

/* Mirrors 64 by 64 bits in their diagonal, by swapping ever smaller quarters. */
static void transpose(uint64_t *block)
{
    uint64_t half = 0x00000000FFFFFFFF;
    for (int size = 32; size > 0; size /= 2, half ^= half << size)
        for (int base = 0; base < 64; base += 2 * size)
            for (int k = base; k < base + size; k++) {
                const uint64_t differing = (block[k] >> size ^ block[k + size]) & half;
                block[k] ^= differing << size, block[k + size] ^= differing;
            }
}

static void pack(const Maze *maze, Lines rows, Lines columns)
{
    const Index width = maze->width, height = maze->height;
    for (Index top = 0; top < height; top += 64)
        for (Index left = 0; left < width; left += 64) {
            const int across = (int)(width - left < 64 ? width - left : 64);
            const int down = (int)(height - top < 64 ? height - top : 64);
            uint64_t block[64] = {0};
            for (int y = 0; y < down; y++) {
                const uint8_t *from = maze->mask + (top + y) * width + left;
                uint64_t word = 0;
                int x = 0;
                for (; x + 8 <= across; x += 8)
                    word |= packed(from + x) << x;
                for (; x < across; x++)
                    word |= (uint64_t)(from[x] != 0) << x;
                line_at(rows, top + y)[left / 64] = block[y] = word;
            }
            transpose(block);
            for (int x = 0; x < across; x++)
                line_at(columns, left + x)[top / 64] = block[x];
        }
}

/* The cells of a word that are floor and come straight after a wall, going in the direction `sign`. */
INLINE uint64_t openings(const uint64_t *word, const int sign)
{
    return *word & ~(sign > 0 ? *word << 1 | word[-1] >> 63 : *word >> 1 | word[1] << 63);
}

/* How far it is along a line, from `at` in the direction `sign`, to the end or to a cell beside which a wall stops.
 * 0 where a wall across the line comes first. */
INLINE Index scan(Lines lines, Index line, Index at, Index end_line, Index end_at, const int sign)
{
    const uint64_t *here = line_at(lines, line), *one = here - lines.stride, *other = here + lines.stride;
    Index word = at / 64;
    uint64_t ahead = sign > 0 ? ~(uint64_t)1 << (at & 63) : ((uint64_t)1 << (at & 63)) - 1, stops;
    for (;; word += sign, ahead = ~(uint64_t)0) {
        if ((stops = (~here[word] | openings(one + word, sign) | openings(other + word, sign)) & ahead))
            break;
    }
    const int bit = sign > 0 ? lowest_bit(stops) : highest_bit(stops);
    const Index far = (word * 64 + bit - at) * sign, to_end = (end_at - at) * sign;
    if (line == end_line && to_end > 0 && to_end < far)
        return to_end;
    return here[word] >> bit & 1 ? far : 0;
}

static void arrive(Search *search, Index x, Index y, int way, double cost, int32_t parent)
{
    const Index cell = y * search->maze->width + x;
    const Corner corner = {(int32_t)x, (int32_t)y, parent, (int8_t)way, 0, cost};
    if (!search->fits)
        return;
    if (search->known[cell / 8] >> cell % 8 & 1) {
        Corner *known = &search->corners.items[search->numbers[cell]];
        if (known->cost <= cost)
            return;
        *known = corner;
    } else {
        search->known[cell / 8] |= (uint8_t)(1 << cell % 8), search->numbers[cell] = (int32_t)search->corners.size;
        search->fits = APPEND(search->corners, corner);
    }
    const int64_t dx = llabs(x - search->maze->end.x), dy = llabs(y - search->maze->end.y);
    const double rest = (double)llabs(dx - dy) + ROOT_TWO * (double)(dx < dy ? dx : dy);
    /* Of equal estimates the one nearer the end goes first, by a margin that is too small to pass a shorter route. */
    search->fits &= heap_push(&search->heap, (Entry){cost + rest * (1 + 1e-12), search->numbers[cell]});
}

INLINE void run_straight(Search *search, Index x, Index y, Index dx, Index dy, double cost, int32_t parent)
{
    const Index end_x = (Index)search->maze->end.x, end_y = (Index)search->maze->end.y;
    const Index far = dx > 0   ? scan(search->rows, y, x, end_y, end_x, 1)
                      : dx < 0 ? scan(search->rows, y, x, end_y, end_x, -1)
                      : dy > 0 ? scan(search->columns, x, y, end_x, end_y, 1)
                               : scan(search->columns, x, y, end_x, end_y, -1);
    if (far > 0)
        arrive(search, x + far * dx, y + far * dy, way_along(dx, dy), cost + (double)far, parent);
}

/* Runs one way from a corner. From every cell of a diagonal, it also runs along both of its sides. */
static void run(Search *search, int32_t number, Corner from, int way)
{
    const Index dx = (Index)MOVES[way].x, dy = (Index)MOVES[way].y;
    Index x = from.x, y = from.y;
    if (!is_diagonal(way))
        run_straight(search, x, y, dx, dy, from.cost, number);
    for (double cost = from.cost; is_diagonal(way) && can_move(search, x, y, way);) {
        x += dx, y += dy, cost += ROOT_TWO;
        if (x == search->maze->end.x && y == search->maze->end.y) {
            arrive(search, x, y, way, cost, number);
            return;
        }
        run_straight(search, x, y, dx, 0, cost, number), run_straight(search, x, y, 0, dy, cost, number);
    }
}

/* The number of the corner that is the end, or -1. */
static int32_t explore(Search *search)
{
    const Maze *maze = search->maze;
    arrive(search, (Index)maze->start.x, (Index)maze->start.y, 0, 0, -1);
    while (search->fits && search->heap.size > 0) {
        const int32_t number = (int32_t)heap_pop(&search->heap).state;
        const Corner at = search->corners.items[number];
        if (at.closed)
            continue;
        if (at.x == maze->end.x && at.y == maze->end.y)
            return number;
        search->corners.items[number].closed = 1;
        if (at.parent < 0) {
            for (int way = 0; way < 8; way++)
                run(search, number, at, way);
            continue;
        }
        const Index dx = (Index)MOVES[at.way].x, dy = (Index)MOVES[at.way].y;
        run(search, number, at, at.way);
        for (Index side = -1; side <= 1; side += 2) {
            const Index sx = side * dy, sy = side * dx;
            if (is_open(search, at.x + sx, at.y + sy) && !is_open(search, at.x + sx - dx, at.y + sy - dy))
                run(search, number, at, way_along(sx, sy)), run(search, number, at, way_along(dx + sx, dy + sy));
        }
    }
    return -1;
}

/* ---- The route, with fewer turns ---- */

typedef struct {
    Index x, y, steps; /* Where it begins, and how long it is. */
    int way;
} Leg;

typedef LIST(Leg) Legs;

/* Takes two legs in the other order, if the floor allows. That is as long, and ends in the same place. */
static int swap(const Search *search, Leg *legs)
{
    Leg swapped[2] = {legs[1], legs[0]};
    Index x = legs[0].x, y = legs[0].y;
    for (Leg *leg = swapped; leg < swapped + 2; leg++) {
        leg->x = x, leg->y = y;
        for (Index step = 0; step < leg->steps; step++, x += (Index)MOVES[leg->way].x, y += (Index)MOVES[leg->way].y)
            if (!can_move(search, x, y, leg->way))
                return 0;
    }
    legs[0] = swapped[0], legs[1] = swapped[1];
    return 1;
}

/* Adds a leg. Wherever a leg lies between two that go one way, it is moved before or after them, and they join. */
static int add_leg(const Search *search, Legs *legs, Leg leg)
{
    if (leg.steps > 0 && !APPEND(*legs, leg))
        return 0;
    while (leg.steps > 0 && legs->size > 1) {
        Leg *last = legs->items + legs->size - 1;
        if (last[-1].way == last->way)
            last[-1].steps += last->steps, legs->size--;
        else if (legs->size > 2 && last[-2].way == last->way && swap(search, last - 1))
            last[-2].steps += last[-1].steps, last[-1] = *last, legs->size--;
        else if (legs->size > 2 && last[-2].way == last->way && swap(search, last - 2)) {
            last[-1].steps += last->steps, legs->size--;
            if (legs->size > 2 && last[-3].way == last[-2].way)
                last[-3].steps += last[-2].steps, last[-2] = last[-1], legs->size--;
        } else
            break;
    }
    return 1;
}

static int trace(Search *search, int32_t end, Route *route)
{
    Corner *corners = search->corners.items;
    int32_t next = -1;
    for (int32_t at = end, before; at >= 0; at = before) /* From here on, a corner's parent is the one after it. */
        before = corners[at].parent, corners[at].parent = next, next = at;
    Legs legs = {0};
    int fits = 1;
    for (const Corner *from = corners; fits && from->parent >= 0; from = corners + from->parent) {
        const Corner *to = corners + from->parent;
        const Index dx = to->x - from->x, dy = to->y - from->y, across = (Index)llabs(dx), down = (Index)llabs(dy);
        const Leg diagonal = {from->x, from->y, across < down ? across : down, way_along(dx, dy)};
        const Index rest = (Index)llabs(across - down);
        const Point last = MOVES[to->way];
        const Leg straight = {to->x - rest * (Index)last.x, to->y - rest * (Index)last.y, rest, to->way};
        fits = add_leg(search, &legs, diagonal) && add_leg(search, &legs, straight);
    }
    for (Index k = 0; fits && k < legs.size && (fits = RESERVE(route->ways, legs.items[k].steps)); k++) {
        memset(route->ways.items + route->ways.size, legs.items[k].way, (size_t)legs.items[k].steps);
        route->ways.size += legs.items[k].steps;
    }
    free(legs.items);
    return fits;
}

/* Declines a mask whose cells can't be numbered in 32 bits. */
Outcome jump(const Maze *maze, Route *route)
{
    const size_t width = (size_t)maze->width, height = (size_t)maze->height;
    if (width * height > INT32_MAX)
        return DECLINED;
    const size_t across = (width + 63) / 64 + 2, down = (height + 63) / 64 + 2;
    Search search = {.maze = maze,
                     .rows = {calloc(across * (height + 2), sizeof(uint64_t)), (Index)across},
                     .columns = {calloc(down * (width + 2), sizeof(uint64_t)), (Index)down},
                     .known = calloc(width * height / 8 + 1, 1),
                     .numbers = malloc(width * height * sizeof(int32_t))};
    int32_t end = -1;
    if ((search.fits = search.rows.words && search.columns.words && search.known && search.numbers)) {
        pack(maze, search.rows, search.columns);
        if ((end = explore(&search)) >= 0)
            search.fits = trace(&search, end, route);
    }
    free(search.rows.words), free(search.columns.words), free(search.known), free(search.numbers);
    free(search.corners.items), free(search.heap.items);
    return !search.fits ? NO_MEMORY : end < 0 ? NO_PATH : FOUND;
}
