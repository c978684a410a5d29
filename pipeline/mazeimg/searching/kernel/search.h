/* A search of cheapest.c as it runs, and as tracing.c finds it. */
#ifndef SEARCH_H
#define SEARCH_H

#include "queue.h"
#include "states.h"

typedef struct {
    Graph graph;
    Query query;
    int stateless;
    States states;
    uint32_t *richest;     /* For each cell, 1 + the layer that last left it. NULL where more isn't always better. */
    uint8_t *seen;         /* A bit for each cell that has its cost, where all steps cost the same. Else NULL. */
    Indices goals;
    Entries buckets[RING]; /* As a heap, it uses the first alone. */
    double scale;          /* Buckets to a unit of cost, or 0 for the heap. */
    Index waiting, last;   /* The ring is no longer than it need be, so that it stays in the cache. */
} Search;

INLINE double *cost_of(const Search *search, Index state)
{
    return (search->stateless ? search->query.field : search->states.costs.items) + state;
}

INLINE Walker walker_in(const Search *search, Index state)
{
    const Walker bare = {state, any_heading(&search->graph), {0, 0, 0}};
    return search->stateless ? bare : walker_at(&search->states, state);
}

/* The state of a walker, or NONE where the search never came near it. */
INLINE Index known_state(Search *search, const Walker *at)
{
    States *states = &search->states;
    return search->stateless ? at->cell : state_of(states, layer_of(states, &search->graph, at->carry, 0), at, 0);
}

#if defined(__GNUC__)
#pragma GCC visibility push(hidden)
#endif
Outcome trace_route(Search *search, Index start, Route *route, Indices *cells);
#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#endif
