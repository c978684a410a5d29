/* What the searches share. None but module.c touches Python, so all of them run without the GIL. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER)
#include <intrin.h>
#define INLINE static __forceinline
#define PREFETCH(address) ((void)(address))
INLINE int lowest_bit(uint64_t bits) { unsigned long at; _BitScanForward64(&at, bits); return (int)at; }
INLINE int highest_bit(uint64_t bits) { unsigned long at; _BitScanReverse64(&at, bits); return (int)at; }
#else
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch((const void *)(address))
INLINE int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
INLINE int highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
#endif

typedef ptrdiff_t Index;

typedef struct {
    int64_t x, y;
} Point;

/* How a search ended. One that is made for some masks only gives DECLINED for the others. */
typedef enum { FOUND, NO_PATH, DECLINED, NO_MEMORY } Outcome;

/* ---- Lists that grow ---- */

#define LIST(type) struct { type *items; Index size, capacity; }

/* Whether the list has, or could be given, room for `extra` more items. Without memory it is emptied. */
#define RESERVE(list, extra)                                                                            \
    ((list).size + (extra) <= (list).capacity ||                                                        \
     ((list).items = grown((list).items, &(list).size, &(list).capacity, extra, sizeof *(list).items)))

#define APPEND(list, item) (RESERVE(list, 1) && ((list).items[(list).size++] = (item), 1))

static inline void *grown(void *items, Index *size, Index *capacity, Index extra, size_t each)
{
    const Index wanted = 2 * *size + extra + 64;
    void *larger = wanted < PTRDIFF_MAX / 4 / (Index)each ? realloc(items, (size_t)wanted * each) : NULL;
    *capacity = larger ? wanted : 0;
    if (larger == NULL)
        free(items), *size = 0;
    return larger;
}

/* ---- Moves ---- */

/* The steps to the eight neighbours in raster order. A "way" is an index into this, and 7 - way goes back. */
static const Point MOVES[8] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}};
enum { UP = 1, LEFT = 3, RIGHT = 4, DOWN = 6 };

/* The way to the kth of `count` neighbours. Where the count is a constant, this folds away. */
INLINE int way_of(int k, int count) { return count == 8 ? k : (DOWN << 12 | RIGHT << 8 | LEFT << 4 | UP) >> 4 * k & 7; }
INLINE int is_diagonal(int way) { return MOVES[way].x && MOVES[way].y; }
INLINE Index offset(int way, Index stride) { return (Index)(MOVES[way].y * stride + MOVES[way].x); }

/* √2 to 30 binary places. Sums of it are exact, so routes that tie compare as equal in whatever order they turn. */
#define ROOT_TWO (1518500250.0 / (1 << 30))

/* ---- What a search takes and gives ---- */

/* A mask as the caller has it: floor is whatever is not 0. */
typedef struct {
    const uint8_t *mask;
    Index width, height;
    Point start, end;
    int count; /* Of neighbours: 4 or 8. */
} Maze;

/* The bits of a cell in the grid of a search on a mask, which has a frame of walls. */
enum { FLOOR = 1, GOAL = 0x40 };

typedef LIST(Index) Indices;

typedef struct {
    LIST(uint8_t) ways; /* The steps from the start. */
    Index visited;
    int tied;
} Route;

/* A step between two states that lies on a cheapest route. */
typedef struct {
    Index state; /* The one at its other end. */
    int way, paid; /* `paid` is whether it costs anything. */
} Edge;

typedef LIST(Edge) Edges;

/* All the cheapest routes of a finished search. The functions add a state's edges, and give 0 without memory. */
typedef struct {
    void *search;
    int (*arrivals)(void *search, Index state, Edges *edges);
    int (*departures)(void *search, Index state, Edges *edges);
    const double *lengths; /* Of each way, from 1 to less than 3. */
    Index states, start;
    int any_will_do; /* Whether to take just one route, straight where that comes easily, and not the straightest. */
} Cheapest;

/* A breadth-first search keeps a cell's distance as 1 + distance % 3 in these bits, which tells a cell that is one
 * step nearer from one as near. */
enum { LEVEL = 0x30, FIRST_LEVEL = 0x10 };
INLINE int next_level(int level) { return 0x10302000 >> (level >> 1) & LEVEL; }
INLINE int level_before(int level) { return 0x20103000 >> (level >> 1) & LEVEL; }

INLINE Index framed(const Maze *maze, Point at) { return (Index)((at.y + 1) * (maze->width + 2) + at.x + 1); }

#if defined(__GNUC__)
#pragma GCC visibility push(hidden) /* Else a library with a function of the same name could stand in for one. */
#endif
void frame(const Maze *maze, uint8_t *grid);
Outcome breadth_first(const Maze *maze, uint8_t *grid, const Indices *ends, Route *route);
Outcome room_by_room(const Maze *maze, uint8_t *rooms, Route *route);
Outcome from_both_ends(const Maze *maze, uint8_t *rooms, Route *route);
Outcome direct(const Maze *maze, Index budget, Route *route);
Outcome jump(const Maze *maze, Route *route);
Outcome depth_first(const Maze *maze, uint8_t *grid, Indices *order, Route *route);
Outcome a_star(const Maze *maze, uint8_t *grid, Indices *order, Route *route);
Outcome straightest(const Cheapest *routes, const Indices *goals, Route *route, Indices *states);
#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#endif
