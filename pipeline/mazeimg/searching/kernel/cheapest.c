/* Dijkstra's search: the cost of reaching each state of a board, for every rule that makes steps differ. */
#include <math.h>

#include "queue.h"

enum { LOOKAHEAD = 6 };

typedef struct {
    Entries buckets[RING]; /* As a heap, it uses the first alone. */
    double scale, limit, slack;
    Index waiting, last; /* The ring is no longer than it need be, so that it stays in the cache. */
} Frontier;

INLINE int offer(Frontier *frontier, double *field, Index state, double cost, const int ring)
{
    const Entry entry = {field[state] = cost, state};
    if (!ring)
        return heap_push(frontier->buckets, entry);
    Entries *bucket = &frontier->buckets[(int64_t)(cost * frontier->scale) & frontier->last];
    frontier->waiting++;
    return APPEND(*bucket, entry);
}

/* Offers the neighbours of a state. `count` and `layers` are the board's, as constants. */
INLINE int expand(const Board *board, Frontier *frontier, double *field, Entry entry, const int count,
                  const int layers, const int ring)
{
    if (field[entry.state] < entry.key)
        return 1;
    const Index cell = (Index)((size_t)entry.state / (size_t)layers);
    const int heading = (int)(entry.state - cell * layers);
    const int sliding = layers > 1 && is_sliding(board, cell, heading);
    const int may_turn = !sliding && !(board->cells[cell] & BRIDGE);
    if (board->cells[cell] & GOAL && !sliding && entry.key + frontier->slack < frontier->limit)
        frontier->limit = entry.key + frontier->slack;
    /* Which neighbours gain is found without branches, since varied costs make that unpredictable. */
    double costs[8];
    Index states[8];
    unsigned gaining = 0;
    for (int k = 0; k < count; k++) {
        const int way = way_of(k, count), turns = layers > 1 && k != heading;
        const Index next = cell + offset(way, board->stride);
        if (layers > 1 && ((turns && !may_turn) || next == board->start))
            continue;
        const int open = board->costs && !(board->octile && is_diagonal(way)) ? 1 : can_step(board, cell, way);
        const double step = step_cost(board, next, way);
        costs[k] = entry.key + (turns ? step + board->turn : step), states[k] = next * layers + (layers > 1 ? k : 0);
        gaining |= (unsigned)(open & (costs[k] < field[states[k]])) << k;
    }
    for (; gaining; gaining &= gaining - 1)
        if (!offer(frontier, field, states[lowest_bit(gaining)], costs[lowest_bit(gaining)], ring))
            return 0;
    return 1;
}

INLINE int by_ring(const Board *shared, Frontier *frontier, double *field, const int count, const int layers)
{
    const Board board = *shared; /* A copy, which no write to the field can be thought to change. */
    for (int64_t at = 0; frontier->waiting > 0 && (double)at <= frontier->limit * frontier->scale; at++) {
        Entries *bucket = &frontier->buckets[at & frontier->last];
        for (Index k = 0; k < bucket->size; k++) {
            if (layers == 1 && k + LOOKAHEAD < bucket->size) {
                const Index soon = bucket->items[k + LOOKAHEAD].state;
                PREFETCH(field + soon - board.stride), PREFETCH(field + soon + board.stride);
                if (board.costs)
                    PREFETCH(board.costs + soon - board.stride), PREFETCH(board.costs + soon + board.stride);
            }
            if (!expand(&board, frontier, field, bucket->items[k], count, layers, 1))
                return 0;
        }
        frontier->waiting -= bucket->size, bucket->size = 0;
    }
    return 1;
}

INLINE int run(const Board *board, Frontier *frontier, double *field, const int count, const int layers)
{
    if (frontier->scale > 0)
        return by_ring(board, frontier, field, count, layers);
    Entries *heap = frontier->buckets;
    while (heap->size > 0 && heap->items[0].key <= frontier->limit)
        if (!expand(board, frontier, field, heap_pop(heap), count, layers, 0))
            return 0;
    return 1;
}

/* Lowers `field`, which is infinite but at the start, to the cost of each state. It is exact up to `slack` beyond
 * the nearest goal. A step costs from `least` to `most`, and no state of the start costs more than `most`. */
Outcome spread(const Board *board, double *field, double least, double most, double slack)
{
    Frontier *frontier = calloc(1, sizeof *frontier);
    if (frontier == NULL)
        return NO_MEMORY;
    const int ring = fits_ring(least, most), count = board->count, layers = board->layers;
    frontier->scale = ring ? ring_scale(least) : 0, frontier->limit = INFINITY, frontier->slack = slack;
    frontier->last = ring ? (2 << highest_bit((uint64_t)(most * frontier->scale) + 2)) - 1 : 0;
    int fits = 1;
    for (Index state = board->start * layers; state < (board->start + 1) * layers; state++)
        if (field[state] < INFINITY)
            fits &= offer(frontier, field, state, field[state], ring);
    if (fits && layers == 1)
        fits = count == 4 ? run(board, frontier, field, 4, 1) : run(board, frontier, field, 8, 1);
    else if (fits)
        fits = count == 4 ? run(board, frontier, field, 4, 4) : run(board, frontier, field, 8, 8);
    for (int k = 0; k < RING; k++)
        free(frontier->buckets[k].items);
    free(frontier);
    return fits ? FOUND : NO_MEMORY;
}
