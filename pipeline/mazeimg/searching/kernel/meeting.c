/* The path of rooms.c, from both ends at once, where neither the count of visits nor a tie is asked for.
 *
 * Two searches visit fewer rooms than one. And in a long corridor each step waits for the one before, so two that take
 * turns cost little more than one.
 *
 * The path is to be the one whose steps come first in the order up, left, right, down. The search from the start meets
 * the rooms in that order anyway. The one from the end keeps, of a room's equally short ways to the end, the first.
 * When the two touch, that one gives up the level that it hasn't finished, and the other goes on until it enters it.
 */
#include "rooms.h"

enum { FROM_START = 0x10, FROM_END = 0x20 };

typedef struct {
    Queue queue;
    Index head;
    Index level, next_level; /* Where in the queue the level of `head` begins, and the one after it. */
    uint32_t root;
    int half_step; /* From the end's pixel to `root`, where that pixel is a door. Else -1. */
} Side;

typedef enum { GOING, TOUCHED, SPENT, GAP } Progress;

/* Takes the next door of a side. One that touches the other side stays in the queue. */
INLINE Progress advance(uint8_t *rooms, const Onward *onward, const Index *steps, Side *side, const int mark)
{
    uint32_t *queue = side->queue.items;
    if (side->head == side->queue.size)
        return SPENT;
    if (mark == FROM_END) {
        const int begins = side->head == side->next_level;
        side->level = begins ? side->head : side->level;
        side->next_level = begins ? side->queue.size : side->next_level;
    }
    const uint32_t door = queue[side->head], room = door >> 2, k = door & 3, cell = rooms[room];
    if (cell <= DOORS) {
        rooms[room] = (uint8_t)(cell | (uint32_t)mark | k << WAY_SHIFT);
        side->queue.size += enter_doors(onward, room, cell & ~(8u >> k), queue + side->queue.size);
    } else if (cell & LEVEL & ~mark || cell == BROKEN) {
        return cell == BROKEN ? GAP : TOUCHED;
    } else if (mark == FROM_END && cell & mark && cell >> (3 - k) & 1) {
        /* A second way as short. The door will come up again from the other side, and is struck to show that. */
        rooms[room - steps[k]] &= (uint8_t)~(1u << k);
        rooms[room] = (uint8_t)(k > cell >> WAY_SHIFT ? (cell & ~CLOSED) | k << WAY_SHIFT : cell);
    }
    side->head++;
    return GOING;
}

/* How many doors a side may take before it needs more space, which it gets now. 0 without memory. */
static Index make_space(Side *side, Index keep)
{
    Queue *queue = &side->queue;
    if (queue->capacity - queue->size < FIRST_CAPACITY / 4) {
        if (keep > 0)
            memmove(queue->items, queue->items + keep, (size_t)(queue->size - keep) * sizeof *queue->items);
        queue->size -= keep, side->head -= keep, side->level -= keep, side->next_level -= keep;
        if (!RESERVE(*queue, queue->size + FIRST_CAPACITY))
            return 0;
    }
    return (queue->capacity - queue->size) / 4;
}

/* Begins a side in the room of a place. Gives 0 where that is a door with two rooms, or is not free. */
static int set_out(uint8_t *rooms, const Onward *onward, Place place, Side *side, int mark)
{
    side->root = place.room, side->half_step = -1;
    if (place.room == NO_DOOR) {
        const int is_back = (rooms[place.forth >> 2] & ~DOORS) == CLOSED;
        if (!is_back && (rooms[place.back >> 2] & ~DOORS) != CLOSED)
            return 0;
        const uint32_t door = is_back ? place.back : place.forth;
        side->root = door >> 2, side->half_step = door & 3;
    }
    if (rooms[side->root] > DOORS)
        return 0;
    side->queue.size = enter_doors(onward, side->root, rooms[side->root], side->queue.items);
    rooms[side->root] |= (uint8_t)mark;
    return 1;
}

/* Runs both sides until the next door of the first leads into a room of the second. */
static Outcome meet(uint8_t *rooms, const Onward *onward, const Index *steps, Side *sides)
{
    Progress progress = GOING;
    while (progress == GOING) {
        const Index first = make_space(sides, sides[0].head), second = make_space(sides + 1, sides[1].level);
        if (!first || !second)
            return NO_MEMORY;
        Side forth = sides[0], back = sides[1]; /* Copies, which no write to a room can be thought to change. */
        for (Index turns = first < second ? first : second; turns > 0; turns--)
            if ((progress = advance(rooms, onward, steps, &forth, FROM_START)) != GOING ||
                (progress = advance(rooms, onward, steps, &back, FROM_END)) != GOING)
                break;
        sides[0] = forth, sides[1] = back;
    }
    if (progress != TOUCHED)
        return progress == GAP ? DECLINED : NO_PATH;
    for (Index at = sides[1].level; at < sides[1].head; at++) {
        const uint32_t door = sides[1].queue.items[at], room = door >> 2;
        if ((rooms[room] & ~DOORS) == (FROM_END | (door & 3) << WAY_SHIFT) && room != sides[1].root)
            rooms[room] &= DOORS;
    }
    for (progress = GOING; progress == GOING; progress = advance(rooms, onward, steps, sides, FROM_START))
        if (!make_space(sides, sides[0].head))
            return NO_MEMORY;
    return progress == TOUCHED ? FOUND : DECLINED;
}

/* Walks from where the sides met to both ends. A step between rooms is two equal ways, and so one uint16_t. */
static Outcome trace(const uint8_t *rooms, const Index *steps, const Side *sides, Route *route)
{
    const uint32_t door = sides[0].queue.items[sides[0].head];
    const Index roots[2] = {sides[0].root, sides[1].root};
    const uint16_t pairs[4] = {UP * 0x101, LEFT * 0x101, RIGHT * 0x101, DOWN * 0x101};
    Index early = (door >> 2) - steps[door & 3], late = door >> 2;
    LIST(uint16_t) before = {0}, after = {0};
    int fits = APPEND(before, pairs[door & 3]);
    while (fits && (early != roots[0] || late != roots[1])) {
        fits = RESERVE(before, FIRST_CAPACITY) && RESERVE(after, FIRST_CAPACITY);
        for (Index n = 0; fits && n < FIRST_CAPACITY && (early != roots[0] || late != roots[1]); n++) {
            const int in = rooms[early] >> WAY_SHIFT, out = rooms[late] >> WAY_SHIFT;
            if (early != roots[0])
                before.items[before.size++] = pairs[in], early -= steps[in];
            if (late != roots[1])
                after.items[after.size++] = pairs[3 - out], late -= steps[out];
        }
    }
    if ((fits = fits && RESERVE(route->ways, 2 * (before.size + after.size) + 2))) {
        uint8_t *at = route->ways.items;
        if (sides[0].half_step >= 0)
            *at++ = (uint8_t)way_of(sides[0].half_step, 4);
        for (Index k = before.size; k-- > 0; at += 2)
            memcpy(at, before.items + k, 2);
        for (Index k = 0; k < after.size; k++, at += 2)
            memcpy(at, after.items + k, 2);
        if (sides[1].half_step >= 0)
            *at++ = (uint8_t)way_of(3 - sides[1].half_step, 4);
        route->ways.size = at - route->ways.items;
    }
    free(before.items), free(after.items);
    return fits ? FOUND : NO_MEMORY;
}

Outcome from_both_ends(const Maze *maze, uint8_t *rooms, Route *route)
{
    Plan plan;
    Place start, end;
    if (!make_plan(maze, rooms, &plan, &start, &end))
        return DECLINED;
    const Onward onward = onward_in(&plan);
    const Index steps[4] = {-plan.stride, -1, 1, plan.stride};
    Side sides[2];
    memset(sides, 0, sizeof sides);
    const int fits = RESERVE(sides[0].queue, FIRST_CAPACITY) && RESERVE(sides[1].queue, FIRST_CAPACITY);
    Outcome outcome = fits ? DECLINED : NO_MEMORY;
    if (fits && set_out(rooms, &onward, start, sides, FROM_START) &&
        set_out(rooms, &onward, end, sides + 1, FROM_END))
        outcome = meet(rooms, &onward, steps, sides);
    if (outcome == FOUND)
        outcome = trace(rooms, steps, sides, route);
    free(sides[0].queue.items), free(sides[1].queue.items);
    return outcome;
}
