/* Dijkstra's search on a graph whose rules are data: the one search for every rule.
 *
 * It goes between states: a cell, with the heading and what the walker carries. Where neither matters, a state is just
 * a cell, and the costs lie in the caller's field. In a graph of a few places it is A*, with the bounds of bounds.c.
 *
 * `expand` serves every graph. The three functions after it do the same more quickly for the commonest kinds.
 */
#include "search.h"

enum { LOOKAHEAD = 8 };

INLINE int enqueue(Search *search, Entry entry)
{
    if (search->scale == 0)
        return heap_push(search->buckets, entry);
    Entries *bucket = &search->buckets[(int64_t)(entry.key * search->scale) & search->last];
    search->waiting++;
    return APPEND(*bucket, entry);
}

/* Of two states that promise the same, A* is to take the one that has come further. So the bound weighs a little more,
 * by less than two routes' costs could differ. */
#define EAGERNESS (1 + 1e-12)

INLINE double key_of(const Search *search, const Walker *at, Index layer, double cost)
{
    const Graph *graph = &search->graph;
    if (graph->apart)
        return cost + EAGERNESS * tour_bound(graph, at, search->states.layers.items[layer].spanning);
    return cost;
}

/* The layer of a walker that has left this cell, and carried all that this one does. NONE where we know of none. */
INLINE Index rival_of(const Search *search, const Walker *at)
{
    const Index rival = search->richest ? (Index)search->richest[at->cell] - 1 : NONE;
    if (rival == NONE)
        return NONE;
    const Carry own = at->carry, other = search->states.layers.items[rival].carry;
    return !(own.held & ~other.held) && own.budget <= other.budget && own.stage <= other.stage ? rival : NONE;
}

/* Whether a step that is `open` is the first into its cell, which is then marked as seen. */
INLINE unsigned is_first_sight(uint8_t *seen, Index cell, unsigned open)
{
    const unsigned byte = seen[cell >> 3], bit = open << (cell & 7);
    seen[cell >> 3] = (uint8_t)(byte | bit);
    return (~byte & bit) != 0;
}

/* Where only the heading is carried: whether a walker has left this cell for less by more than `margin`. That one can
 * make every turn for less. */
INLINE int is_outturned(const Search *search, Index cell, double cost, double margin)
{
    const Graph *graph = &search->graph;
    const int only_turns = graph->headed && !graph->momentum && !graph->marks && !graph->via_count;
    return only_turns && cost > search->query.field[cell] + margin && !(graph->cells[cell] & BRIDGE);
}

/* Offers the state that a step or a link leads to. */
INLINE int offer(Search *search, const Walker *at, Index layer, double cost, Link link)
{
    Walker next;
    const double step = take(&search->graph, at, link, &next);
    /* By the ring, whoever has left a cell did so for no more than any step into it costs now. */
    if (step < 0 || (step > 0 && search->scale > 0 && rival_of(search, &next) != NONE))
        return 1;
    if (is_outturned(search, next.cell, cost + step, search->graph.turn))
        return 1;
    if (search->seen && !is_first_sight(search->seen, next.cell, 1))
        return 1;
    if (!is_same(next.carry, at->carry))
        layer = layer_of(&search->states, &search->graph, next.carry, 1);
    const Index state = search->stateless ? next.cell : state_of(&search->states, layer, &next, 1);
    if (state == NONE || cost + step >= *cost_of(search, state))
        return state != NONE;
    return enqueue(search, (Entry){key_of(search, &next, layer, *cost_of(search, state) = cost + step), state});
}

/* Whether another walker left this cell for less, and carried all that this one does. */
INLINE int is_outdone(Search *search, const Walker *at, Index layer, double cost)
{
    const Index rival = rival_of(search, at);
    if (rival != NONE && *cost_of(search, state_of(&search->states, rival, at, 0)) < cost)
        return 1;
    search->richest[at->cell] = (uint32_t)layer + 1;
    return 0;
}

static int expand(Search *search, Entry entry)
{
    const Graph *graph = &search->graph;
    const Walker at = walker_in(search, entry.state);
    const Index layer = search->stateless ? 0 : layer_at(&search->states, entry.state);
    const double cost = *cost_of(search, entry.state);
    if (key_of(search, &at, layer, cost) < entry.key || (search->richest && is_outdone(search, &at, layer, cost)))
        return 1;
    if (cost < search->query.field[at.cell] && !(search->query.at_rest && is_sliding(graph, &at)))
        search->query.field[at.cell] = cost;
    if (has_arrived(graph, &at) && cost <= search->query.cost) {
        search->goals.size = cost < search->query.cost ? 0 : search->goals.size;
        search->query.cost = cost;
        if (!APPEND(search->goals, entry.state))
            return 0;
    }
    unsigned ways = graph->cells[at.cell] & ((1u << graph->count) - 1);
    if (is_outturned(search, at.cell, cost, 0))
        ways &= 1u << at.heading;
    for (; ways; ways &= ways - 1)
        if (!offer(search, &at, layer, cost, link_of_step(graph, at.cell, lowest_bit(ways))))
            return 0;
    for (Index k = first_link(graph, at.cell, 0); k < graph->link_count && graph->links[k].from == at.cell; k++)
        if (!offer(search, &at, layer, cost, graph->links[k]))
            return 0;
    return 1;
}

/* The same for a plain cell of a graph without state, and about twice as fast. `count` is the graph's, as a constant.
 * Which neighbours gain is found without branches, since varied costs make that unpredictable. */
INLINE int expand_cell(Search *search, const Graph *graph, const Step *steps, double *field, Entry entry,
                       const int count)
{
    const unsigned cell = graph->cells[entry.state];
    if (cell & (LINK_OUT | END))
        return expand(search, entry);
    if (field[entry.state] < entry.key)
        return 1;
    double costs[MOST_STEPS];
    unsigned gaining = 0;
    for (int k = 0; k < count; k++) {
        const Index open = cell >> k & 1, next = entry.state + ((Index)steps[k].offset & -open);
        costs[k] = entry.key + cost_of_entering(graph, next, steps[k].factor);
        gaining |= (unsigned)(costs[k] < field[next]) << k;
    }
    for (gaining &= cell; gaining; gaining &= gaining - 1) {
        const int k = lowest_bit(gaining);
        const Index next = entry.state + (Index)steps[k].offset;
        if (!enqueue(search, (Entry){field[next] = costs[k], next}))
            return 0;
    }
    return 1;
}

/* The same where all steps cost alike, so that the first into a cell is the best. The bits of `seen` stay in the cache,
 * where the field wouldn't: a cell's cost is written only as it is taken from the queue. */
INLINE int expand_evenly(Search *search, const uint16_t *cells, const Step *steps, Entry entry, const int count)
{
    const unsigned cell = cells[entry.state];
    search->query.field[entry.state] = entry.key;
    if (cell & (LINK_OUT | END))
        return expand(search, entry);
    const double cost = entry.key + search->query.least;
    Entries *bucket = &search->buckets[(int64_t)(cost * search->scale) & search->last];
    if (!RESERVE(*bucket, count))
        return 0;
    uint8_t *seen = search->seen;
    Entry *added = bucket->items + bucket->size;
    Index fresh = 0;
    for (int k = 0; k < count; k++) {
        const Index open = cell >> k & 1, next = entry.state + ((Index)steps[k].offset & -open);
        added[fresh] = (Entry){cost, next}, fresh += is_first_sight(seen, next, (unsigned)open);
    }
    bucket->size += fresh, search->waiting += fresh;
    return 1;
}

/* The same for a plain cell where only what is carried matters. Most steps stay in their layer, and need no walker. */
INLINE int expand_carrying(Search *search, const Graph *graph, Entry entry)
{
    States *states = &search->states;
    const Walker at = walker_at(states, entry.state);
    const Index layer = layer_at(states, entry.state);
    const double cost = states->costs.items[entry.state];
    if (graph->cells[at.cell] & (LINK_OUT | END))
        return expand(search, entry);
    if (cost < entry.key || is_outdone(search, &at, layer, cost))
        return 1;
    search->query.field[at.cell] = cost < search->query.field[at.cell] ? cost : search->query.field[at.cell];
    Index layers[2] = {layer, NONE}; /* That of a step with no mark, and that of the last mark. */
    int last_mark = 0;
    for (unsigned ways = graph->cells[at.cell] & ((1u << graph->count) - 1); ways; ways &= ways - 1) {
        const Step *step = graph->steps + lowest_bit(ways);
        Walker next = {at.cell + (Index)step->offset, at.heading, at.carry};
        const int mark = graph->marks[next.cell];
        const Effect effect = graph->effects[mark];
        next.carry.held |= effect.gives, next.carry.budget -= (uint32_t)effect.toll;
        const double total = cost + cost_of_entering(graph, next.cell, step->factor);
        if (!admits(effect, at.carry) || (total > cost && rival_of(search, &next) != NONE))
            continue;
        if ((mark != 0) & (mark != last_mark))
            layers[1] = layer_of(states, graph, next.carry, 1), last_mark = mark;
        const Index state = state_of(states, layers[mark != 0], &next, 1);
        if (state == NONE)
            return 0;
        if (total < states->costs.items[state]) {
            states->costs.items[state] = total;
            if (!enqueue(search, (Entry){total, state}))
                return 0;
        }
    }
    return 1;
}

/* Asks for the memory that two states will need: one that comes soon, and one whose page isn't at hand yet. */
INLINE void look_ahead(const Search *search, Index soon, Index later)
{
    const States *states = &search->states;
    PREFETCH(states->pages.items + later / PAGE), PREFETCH(states->costs.items + later);
    const Walker at = walker_at(states, soon);
    PREFETCH(search->graph.cells + at.cell), PREFETCH(search->query.field + at.cell);
    const uint32_t *directory = states->directories.items + layer_at(states, soon) * states->runs;
    for (int way = 0; way < search->graph.count && search->richest; way += 3) { /* Of four: up and down. */
        const Index open = search->graph.cells[at.cell] >> way & 1;
        const Index next = at.cell + ((Index)search->graph.steps[way].offset & -open);
        PREFETCH(search->richest + next), PREFETCH(directory + next / PAGE);
    }
}

/* A `count` of 0 is for any graph. Any other is the number of steps of one without state. */
INLINE int by_ring(Search *search, const int count)
{
    const Graph graph = search->graph; /* Copies, which no write to the field can be thought to change. */
    Step steps[MOST_STEPS];
    for (int k = 0; k < count; k++)
        steps[k] = graph.steps[k];
    double *field = search->query.field;
    const int is_even = search->seen != NULL, is_carrying = graph.marks && !graph.headed && !graph.via_count;
    for (int64_t at = 0; search->waiting > 0 && (double)at <= search->query.cost * search->scale; at++) {
        Entries *bucket = &search->buckets[at & search->last];
        for (Index k = 0; k < bucket->size; k++) {
            const Entry entry = bucket->items[k];
            if (count && k + LOOKAHEAD < bucket->size) { /* A wide front outgrows the cache. */
                const Index soon = bucket->items[k + LOOKAHEAD].state;
                PREFETCH(graph.cells + soon), PREFETCH(field + soon);
                for (int way = 0; way < count && !is_even; way += count == 8 ? 3 : 1) { /* Three share a row. */
                    PREFETCH((uintptr_t)field + (uintptr_t)(soon + steps[way].offset) * sizeof *field);
                    if (graph.costs)
                        PREFETCH((uintptr_t)graph.costs + (uintptr_t)(soon + steps[way].offset) * sizeof *field);
                }
            }
            if (!count && !search->stateless && k + 2 * LOOKAHEAD < bucket->size)
                look_ahead(search, bucket->items[k + LOOKAHEAD].state, bucket->items[k + 2 * LOOKAHEAD].state);
            if (!(!count    ? (is_carrying ? expand_carrying(search, &graph, entry) : expand(search, entry))
                  : is_even ? expand_evenly(search, graph.cells, steps, entry, count)
                            : expand_cell(search, &graph, steps, field, entry, count)))
                return 0;
        }
        search->waiting -= bucket->size, bucket->size = 0;
    }
    return 1;
}

static int run(Search *search)
{
    const int count = search->stateless ? search->graph.count : 0;
    if (search->scale > 0)
        return count == 4   ? by_ring(search, 4)
               : count == 6 ? by_ring(search, 6)
               : count == 8 ? by_ring(search, 8)
                            : by_ring(search, 0);
    /* Dijkstra's search goes on to find the ties. For A* they would be all orders of the items that cost the same. */
    Entries *heap = search->buckets;
    while (heap->size > 0 && heap->items[0].key <= search->query.cost && !(search->graph.apart && search->goals.size))
        if (!expand(search, heap_pop(heap)))
            return 0;
    return 1;
}

/* ---- From the start to the route ---- */

/* The state in which the search sets out, with its entry in the queue. NONE without memory. */
static Index set_out(Search *search)
{
    const Graph *graph = &search->graph;
    const Query *query = &search->query;
    if (!graph->apart && fits_ring(query->least, query->most)) {
        search->scale = ring_scale(query->least);
        search->last = (2 << highest_bit((uint64_t)(query->most * search->scale) + 2)) - 1;
    }
    const Walker first = {query->start, any_heading(graph), {effect_at(graph, query->start).gives, graph->budget, 0}};
    Index state = first.cell;
    search->stateless = !graph->headed && !graph->marks && !graph->via_count && !graph->apart;
    if (search->stateless && search->scale > 0 && !graph->costs && query->least == query->most) {
        if ((search->seen = calloc((size_t)graph->size / 8 + 1, 1)) == NULL)
            return NONE;
        is_first_sight(search->seen, first.cell, 1);
    }
    if (!search->stateless) {
        States *states = &search->states;
        states->runs = graph->size / PAGE + 1, states->headings = graph->headed ? halted(graph) + 1 : 1;
        states->most = query->most_states;
        if (!graph->headed && (search->richest = calloc((size_t)graph->size, sizeof *search->richest)) == NULL)
            return NONE;
        if ((state = state_of(states, layer_of(states, graph, first.carry, 1), &first, 1)) == NONE)
            return NONE;
    }
    return enqueue(search, (Entry){key_of(search, &first, 0, *cost_of(search, state) = 0), state}) ? state : NONE;
}

/* The cheapest route to an END, and the cells that it enters. It declines where the states are too many. */
Outcome cheapest(const Graph *graph, Query *query, Route *route, Indices *cells)
{
    Search *search = calloc(1, sizeof *search);
    if (search == NULL)
        return NO_MEMORY;
    search->graph = *graph, search->query = *query, search->query.cost = INFINITY;
    const Index start = set_out(search);
    Outcome outcome = start != NONE && run(search) ? NO_PATH : search->states.too_many ? DECLINED : NO_MEMORY;
    for (int k = 0; k < RING; k++)
        free(search->buckets[k].items);
    if (outcome == NO_PATH && search->goals.size)
        outcome = trace_route(search, start, route, cells);
    query->cost = outcome == FOUND ? search->query.cost : INFINITY;
    free_states(&search->states), free(search->richest), free(search->seen), free(search->goals.items), free(search);
    return outcome;
}
