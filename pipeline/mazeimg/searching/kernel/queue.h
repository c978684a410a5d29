/* The queue of Dijkstra's search.
 *
 * Where every step costs at least `least`, no entry can improve another that is within `least` of it. So entries go
 * into buckets of that width, in any order, and the buckets form a ring as long as the dearest step (Dial, Dinitz).
 * Where there is no such least cost, or the costs are too far apart for the ring, it is a binary heap.
 */
#ifndef QUEUE_H
#define QUEUE_H

#include "kernel.h"

enum { RING = 512 }; /* Enough for the costs of an 8-bit channel on a diagonal: 255√2. */

typedef struct {
    double key;
    Index state;
} Entry;

typedef LIST(Entry) Entries;

INLINE int fits_ring(double least, double most) { return least > 1e-100 && most >= least && most < least * (RING - 8); }

/* Buckets to a unit of cost. They are a little narrow, so that no rounding leaves a step in its own bucket. */
INLINE double ring_scale(double least) { return (1 + 1.0 / 65536) / least; }

INLINE int heap_push(Entries *heap, Entry entry)
{
    if (!RESERVE(*heap, 1))
        return 0;
    Index at = heap->size++;
    for (; at > 0 && entry.key < heap->items[(at - 1) / 2].key; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
    return 1;
}

INLINE Entry heap_pop(Entries *heap)
{
    Entry *items = heap->items;
    const Index size = --heap->size;
    const Entry top = items[0], last = items[size];
    Index at = 0;
    for (Index child = 1; child < size; child = 2 * at + 1) {
        child += items[child + 1].key < items[child].key; /* At worst that is `last`, which ends the loop. */
        if (!(items[child].key < last.key))
            break;
        items[at] = items[child], at = child;
    }
    items[at] = last;
    return top;
}

#endif
