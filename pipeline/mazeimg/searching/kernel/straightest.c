/* Of the cheapest routes, the shortest on the ground, and of those the one with the fewest turns.
 *
 * A finished search shows which steps lie on a cheapest route: those that add just their own cost. This goes back
 * along them from the goals, by length. Each state learns the fewest turns that are left, and the ways out with which
 * that can be done. Arriving by any other way takes one turn more, so no state needs a count for each heading.
 */
#include "queue.h"

enum { PAGE = 32, ANY_WAY = 0xFF };

typedef struct {
    double length;
    uint32_t turns;
    uint8_t ways;   /* Bit k for the kth neighbour. 0 until the state is met. */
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

/* Whether the step from layer `heading` of the cell `from`, to its kth neighbour, lies on a cheapest route to `state`.
 * Without a field, the board's cells hold the levels of a breadth-first search. */
INLINE int is_tight(const Board *board, const double *field, Index from, int heading, int k, Index state,
                    const int count)
{
    const int way = way_of(k, count), turns = board->layers > 1 && heading != k;
    if (field == NULL)
        return (board->cells[from] & LEVEL) == level_before(board->cells[state] & LEVEL);
    if (!board->cells[from] || !can_step(board, from, way))
        return 0;
    if (turns && (board->cells[from] & BRIDGE || is_sliding(board, from, heading)))
        return 0;
    const double step = step_cost(board, from + offset(way, board->stride), way);
    return field[from * board->layers + heading] + (turns ? step + board->turn : step) == field[state];
}

/* Passes what is left from a state on to those before it. The buckets are a unit of length wide. */
INLINE int go_back(const Board *board, const double *field, Table *table, Entries *buckets, Entry entry,
                   const int count)
{
    const int layers = board->layers;
    const Index cell = layers > 1 ? entry.state / count : entry.state;
    Remainder *here = look_up(table, entry.state);
    if (here->length < entry.key || cell == board->start)
        return 1;
    int ways_in = 0;
    for (int k = 0; k < count; k++) {
        const int way = way_of(k, count);
        const Index from = cell - offset(way, board->stride);
        if (layers > 1 && k != entry.state % count)
            continue;
        for (int heading = 0; heading < layers; heading++) {
            if (!is_tight(board, field, from, heading, k, entry.state, count))
                continue;
            const Entry before = {entry.key + (is_diagonal(way) ? ROOT_TWO : 1), from * layers + heading};
            const uint32_t turns = here->turns + !(here->ways >> k & 1);
            Remainder *there = look_up(table, before.state);
            if (there == NULL)
                return 0;
            const int shorter = !there->ways || before.key < there->length;
            if (shorter && !APPEND(buckets[(int64_t)before.key & 3], before))
                return 0;
            if (shorter || (before.key == there->length && turns < there->turns))
                *there = (Remainder){before.key, turns, (uint8_t)(1 << k), 0};
            else if (before.key == there->length && turns == there->turns)
                there->ways |= (uint8_t)(1 << k);
            ways_in += !(from == board->start && heading != k && board->turn == 0);
        }
    }
    /* A free cell can also be entered from the cell after it, which makes no second route. Nor, above, does a free
     * turn before the first step. */
    here->merges = ways_in > 1 && (board->turn > 0 || step_cost(board, cell, UP) > 0);
    return 1;
}

/* Keeps its heading where that is as good as any, and else takes the first of the best ways. */
static Outcome follow(const Board *board, Table *table, Route *route)
{
    const Remainder *at = NULL;
    for (int heading = 0; heading < board->layers; heading++) {
        const Remainder *each = look_up(table, board->start * board->layers + heading);
        if (each == NULL)
            return NO_MEMORY;
        if (each->ways && (!at || each->length < at->length || (each->length == at->length && each->turns < at->turns)))
            at = each, route->heading = heading;
    }
    if (at == NULL)
        return NO_PATH;
    Index cell = board->start;
    route->ways.size = 0;
    for (int k = 0; at->length > 0; route->tied |= at->merges) {
        k = at->ways >> k & 1 ? k : lowest_bit(at->ways);
        if (!APPEND(route->ways, (uint8_t)way_of(k, board->count)))
            return NO_MEMORY;
        cell += offset(way_of(k, board->count), board->stride);
        at = look_up(table, cell * board->layers + (board->layers > 1 ? k : 0));
    }
    return FOUND;
}

/* The route from the board's start to one of `goals`, which are states of equal cost. */
Outcome straightest(const Board *board, const double *field, const Indices *goals, Route *route)
{
    Table table = {calloc((size_t)(board->size * board->layers / PAGE + 1), sizeof *table.pages), {0}};
    Entries buckets[4] = {{0}};
    int fits = table.pages != NULL;
    for (Index k = 0; fits && k < goals->size; k++) {
        Remainder *goal = look_up(&table, goals->items[k]);
        if ((fits = goal != NULL && APPEND(buckets[0], ((Entry){0, goals->items[k]}))))
            goal->ways = ANY_WAY;
    }
    for (int at = 0; fits && (buckets[at].size || buckets[(at + 1) & 3].size); at = (at + 1) & 3) {
        for (Index k = 0; fits && k < buckets[at].size; k++) {
            const Entry entry = buckets[at].items[k];
            fits = board->count == 4 ? go_back(board, field, &table, buckets, entry, 4)
                   : field           ? go_back(board, field, &table, buckets, entry, 8)
                                     : go_back(board, NULL, &table, buckets, entry, 8);
        }
        buckets[at].size = 0;
    }
    route->tied |= goals->size > 1;
    const Outcome outcome = fits ? follow(board, &table, route) : NO_MEMORY;
    for (Index k = 0; k < table.made.size; k++)
        free(table.made.items[k]);
    for (int k = 0; k < 4; k++)
        free(buckets[k].items);
    free(table.made.items), free(table.pages);
    return outcome;
}
