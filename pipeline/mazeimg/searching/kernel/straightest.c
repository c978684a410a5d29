/* Of the cheapest routes, the shortest on the ground, and of those the one with the fewest turns.
 *
 * A finished search shows which steps lie on a cheapest route: those that add just their own cost. This goes back
 * along them from the goals, by length. Each state learns the fewest turns that are left, and the ways out with which
 * that can be done. Arriving by any other way takes one turn more, so no state needs a count for each heading.
 */
#include "queue.h"

enum { PAGE = 32, ANY_WAY = 0xFFFF };

typedef struct {
    double length;
    uint32_t turns;
    uint16_t ways;  /* A bit for each. 0 until the state is met. */
    uint8_t merges; /* Whether two cheapest routes come together here. */
} Remainder;

/* Few states of a maze lie on a cheapest route, so they are kept in pages that are made when first needed. */
typedef struct {
    Remainder **pages;
    LIST(Remainder *) made;
} Table;

INLINE Remainder *look_up(Table *table, Index state)
{
    Remainder **page = &table->pages[(size_t)state / PAGE];
    if (*page == NULL) {
        if (!RESERVE(table->made, 1) || (*page = calloc(PAGE, sizeof **page)) == NULL)
            return NULL;
        table->made.items[table->made.size++] = *page;
    }
    return *page + (size_t)state % PAGE;
}

/* What is left from the start of an edge, if the route goes on by it to `there`. */
INLINE Remainder by_way_of(const Cheapest *routes, const Remainder *there, int way)
{
    const uint32_t turns = there->turns + !(there->ways >> way & 1);
    return (Remainder){there->length + routes->lengths[way], turns, (uint16_t)(1 << way), 0};
}

/* Passes what is left from a state on to those before it. The buckets are a unit of length wide. */
static int go_back(const Cheapest *routes, Table *table, Entries *buckets, Entry entry, Edges *edges)
{
    Remainder *here = look_up(table, entry.state);
    if (here->length < entry.key || entry.state == routes->start)
        return 1;
    edges->size = 0;
    if (!routes->arrivals(routes->search, entry.state, edges))
        return 0;
    Index first = 0;
    for (Index k = 0; k < edges->size; k++) {
        /* A free cell can also be entered from the cell after it, which makes no second route. */
        here->merges |= edges->size > 1 && edges->items[k].paid;
        first = routes->any_will_do && here->ways >> edges->items[k].way & 1 ? k : first;
    }
    for (Index k = first; k < edges->size && (k == first || !routes->any_will_do); k++) {
        const Edge edge = edges->items[k];
        const Remainder left = by_way_of(routes, here, edge.way);
        Remainder *before = look_up(table, edge.state);
        if (before == NULL)
            return 0;
        const int shorter = !before->ways || left.length < before->length;
        if (shorter && !APPEND(buckets[(int64_t)left.length & 3], ((Entry){left.length, edge.state})))
            return 0;
        if (shorter || (left.length == before->length && left.turns < before->turns))
            *before = left;
        else if (left.length == before->length && left.turns == before->turns)
            before->ways |= left.ways;
    }
    return 1;
}

/* Keeps its heading where that is as good as any, and else takes the first of the best ways. */
static Outcome follow(const Cheapest *routes, Table *table, Edges *edges, Route *route, Indices *states)
{
    Index state = routes->start;
    const Remainder *at = look_up(table, state);
    route->ways.size = 0;
    for (int way = 0; at != NULL && at->length > 0; route->tied |= at->merges) {
        way = at->ways >> way & 1 ? way : lowest_bit(at->ways);
        edges->size = 0;
        if (!routes->departures(routes->search, state, edges))
            return NO_MEMORY;
        const Remainder *next = NULL;
        for (Index k = 0; next == NULL && k < edges->size; k++) { /* Several links may share a way. */
            if (edges->items[k].way != way)
                continue;
            const Remainder *there = look_up(table, state = edges->items[k].state);
            if (there == NULL)
                return NO_MEMORY;
            const Remainder left = by_way_of(routes, there, way);
            next = there->ways && left.length == at->length && left.turns == at->turns ? there : NULL;
        }
        if ((at = next) == NULL)
            return NO_PATH;
        if (!APPEND(route->ways, (uint8_t)way) || (states && !APPEND(*states, state)))
            return NO_MEMORY;
    }
    return at == NULL ? NO_MEMORY : at->ways ? FOUND : NO_PATH;
}

/* The route from the start to one of `goals`, which are states of equal cost. `states`, if given, gets those that
 * it enters. */
Outcome straightest(const Cheapest *routes, const Indices *goals, Route *route, Indices *states)
{
    Table table = {calloc((size_t)(routes->states / PAGE + 1), sizeof *table.pages), {0}};
    Entries buckets[4] = {{0}};
    Edges edges = {0};
    int fits = table.pages != NULL;
    for (Index k = 0; fits && k < goals->size; k++) {
        Remainder *goal = look_up(&table, goals->items[k]);
        if ((fits = goal != NULL && APPEND(buckets[0], ((Entry){0, goals->items[k]}))))
            goal->ways = ANY_WAY;
    }
    for (int at = 0; fits && buckets[0].size + buckets[1].size + buckets[2].size + buckets[3].size; at = (at + 1) % 4) {
        for (Index k = 0; fits && k < buckets[at].size; k++)
            fits = go_back(routes, &table, buckets, buckets[at].items[k], &edges);
        buckets[at].size = 0;
    }
    route->tied |= goals->size > 1;
    const Outcome outcome = fits ? follow(routes, &table, &edges, route, states) : NO_MEMORY;
    for (Index k = 0; k < table.made.size; k++)
        free(table.made.items[k]);
    for (int k = 0; k < 4; k++)
        free(buckets[k].items);
    free(table.made.items), free(table.pages), free(edges.items);
    return outcome;
}
