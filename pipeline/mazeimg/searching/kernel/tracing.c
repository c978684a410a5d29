/* From the costs that cheapest.c found to a route: the steps that lie on a cheapest one, for straightest.c. */
#include "search.h"

/* Adds the edge from `tail` by a link, if it adds just its own cost. Where `head` is given, it must lead there. */
INLINE int add_if_tight(Search *search, Index tail, Link link, Index head, Edges *edges)
{
    if (tail == NONE || *cost_of(search, tail) == INFINITY)
        return 1;
    const Walker at = walker_in(search, tail);
    Walker next;
    const double step = take(&search->graph, &at, link, &next);
    const Index reached = step < 0 ? NONE : known_state(search, &next);
    if (reached == NONE || (head != NONE && reached != head))
        return 1;
    if (*cost_of(search, tail) + step != *cost_of(search, reached))
        return 1;
    return APPEND(*edges, ((Edge){head == NONE ? reached : tail, (int)link.way, step > 0}));
}

static int departures(void *context, Index state, Edges *edges)
{
    Search *search = context;
    const Graph *graph = &search->graph;
    const Index cell = walker_in(search, state).cell;
    int fits = 1;
    for (int way = 0; way < graph->count; way++)
        if (graph->cells[cell] >> way & 1)
            fits = fits && add_if_tight(search, state, link_of_step(graph, cell, way), NONE, edges);
    for (Index k = first_link(graph, cell, 0); k < graph->link_count && graph->links[k].from == cell; k++)
        fits = fits && add_if_tight(search, state, graph->links[k], NONE, edges);
    return fits;
}

/* Tries each walker that could have come by a link: with any heading, and with or without what the cell gave it. */
INLINE int add_arrivals_by(Search *search, Index state, const Walker *at, Link link, Edges *edges)
{
    const Graph *graph = &search->graph;
    if (search->stateless) {
        const double *field = search->query.field, step = cost_of_entering(graph, state, link.factor);
        const Edge edge = {(Index)link.from, (int)link.way, step > 0};
        return field[link.from] + step != field[state] || APPEND(*edges, edge);
    }
    const Effect effect = effect_at(graph, at->cell);
    const uint32_t stages = at->carry.stage && graph->via[at->carry.stage - 1] == at->cell ? 2 : 1;
    uint64_t gained = 0;
    do {
        for (uint32_t back = 0; back < stages; back++) {
            Carry carry = at->carry;
            carry.held ^= gained, carry.budget += (uint32_t)effect.toll, carry.stage -= back;
            const Index layer = layer_of(&search->states, graph, carry, 0);
            for (int k = 0; k < search->states.headings; k++) {
                const Walker before = {(Index)link.from, graph->headed ? k : any_heading(graph), carry};
                if (!add_if_tight(search, state_of(&search->states, layer, &before, 0), link, state, edges))
                    return 0;
            }
        }
    } while ((gained = (gained - effect.gives) & effect.gives));
    return 1;
}

static int arrivals(void *context, Index state, Edges *edges)
{
    Search *search = context;
    const Graph *graph = &search->graph;
    const Walker at = walker_in(search, state);
    int fits = 1;
    for (int way = 0; way < graph->count; way++) {
        const Index from = at.cell - (Index)graph->steps[way].offset;
        if (from >= 0 && from < graph->size && graph->cells[from] >> way & 1)
            fits = fits && add_arrivals_by(search, state, &at, link_of_step(graph, from, way), edges);
    }
    for (Index k = first_link(graph, at.cell, 1); k < graph->link_count && graph->backlinks[k].to == at.cell; k++)
        if (graph->cells[graph->backlinks[k].from] & LINK_OUT)
            fits = fits && add_arrivals_by(search, state, &at, graph->backlinks[k], edges);
    return fits;
}

/* The route from a state to one of the search's goals, and the cells that it enters. */
Outcome trace_route(Search *search, Index start, Route *route, Indices *cells)
{
    const Graph *graph = &search->graph;
    double lengths[MOST_STEPS + 1];
    for (int way = 0; way <= graph->count; way++)
        lengths[way] = way < graph->count ? graph->steps[way].length : 1;
    const Index states = search->stateless ? graph->size : search->states.costs.size;
    const Cheapest routes = {search, arrivals, departures, lengths, states, start, search->query.any_will_do};
    const Outcome outcome = straightest(&routes, &search->goals, route, cells);
    for (Index k = 0; k < cells->size; k++)
        cells->items[k] = walker_in(search, cells->items[k]).cell;
    return outcome;
}
