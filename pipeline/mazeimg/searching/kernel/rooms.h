/* A maze of one-pixel rooms, doors and pillars, as a byte a room.
 *
 * Most mazes are drawn so: on every other row and column stand pillars, which are all wall. A door between two pillars
 * then joins just two rooms, so a search can go from room to room. That takes half the steps. A room's byte holds:
 *
 *     bits 0-3   its open doors: up, left, right, down
 *     bits 4-5   not 0 once it is visited
 *     bits 6-7   the way by which the search came in
 *
 * In a room that isn't visited, those last bits mark one that is wall, or one beside a gap: a pillar that is floor, as
 * under a logo. A search declines the mask only if it comes to such a room.
 *
 * A queue holds doors, each as the room that it leads to and the way there.
 */
#ifndef ROOMS_H
#define ROOMS_H

#include "kernel.h"

enum { DOORS = 0x0F, CLOSED = 0xC0, BROKEN = 0x80, WAY_SHIFT = 6, LOOKAHEAD = 16, FIRST_CAPACITY = 4096 };
#define NO_DOOR UINT32_MAX

/* The room at column i and row j of `rooms` is the pixel 2i - shift.x, 2j - shift.y. They have a frame of wall. */
typedef struct {
    uint8_t *rooms;
    Index stride;
    Point shift;
} Plan;

/* A pixel as a search meets it. A room is `room` alone. A door is also its two entries in the queue. */
typedef struct {
    uint32_t room, back, forth;
} Place;

typedef LIST(uint32_t) Queue;

/* For each set of doors, what to add to a room's entry to get theirs. All four are written, and `count` kept. */
typedef struct {
    uint32_t beyond[16][4];
    uint8_t count[16];
} Onward;

INLINE Onward onward_in(const Plan *plan)
{
    const uint32_t stride = (uint32_t)plan->stride, steps[4] = {0 - stride, 0 - 1u, 1, stride};
    Onward onward = {{{0}}, {0}};
    for (int doors = 0; doors < 16; doors++)
        for (uint32_t k = 0; k < 4; k++)
            if (doors >> k & 1)
                onward.beyond[doors][onward.count[doors]++] = steps[k] << 2 | k;
    return onward;
}

/* Writes the entries of some of a room's doors, and gives their number. There must be space for four. */
INLINE Index enter_doors(const Onward *onward, uint32_t room, uint32_t doors, uint32_t *into)
{
    uint32_t entries[4];
    for (int n = 0; n < 4; n++)
        entries[n] = (room << 2) + onward->beyond[doors][n];
    memcpy(into, entries, sizeof entries);
    return onward->count[doors];
}

#if defined(__GNUC__)
#pragma GCC visibility push(hidden)
#endif
int make_plan(const Maze *maze, uint8_t *rooms, Plan *plan, Place *start, Place *end);
#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#endif
