/* The least that it can cost to collect the items that are left, in a graph of a few places. It guides A*.
 *
 * One bound is a spanning tree over those items, which is close on open ground. The other is the round trip on a tree
 * that is nowhere longer than the maze. In a maze without loops it is exact, but for doors.
 */
#include <math.h>

#include "graph.h"

INLINE Apart apart(const Graph *graph, Index a, Index b) { return graph->apart[a * graph->size + b]; }

INLINE int is_left(const Graph *graph, Index place, uint64_t held)
{
    return (effect_at(graph, place).gives & graph->wanted & ~held) != 0;
}

/* The length of the shortest tree that joins the items that are not held (Prim). */
double spanning_bound(const Graph *graph, uint64_t held)
{
    Index places[MOST_PLACES], count = 0;
    double gaps[MOST_PLACES], total = 0;
    for (Index place = 0; place < graph->size; place++)
        if (is_left(graph, place, held))
            gaps[count] = INFINITY, places[count++] = place;
    for (Index nearest = 0; count > 1; total += gaps[nearest]) {
        const Index joined = places[nearest];
        count--, places[nearest] = places[count], gaps[nearest] = gaps[count], nearest = 0;
        for (Index k = 0; k < count; k++) {
            const double gap = apart(graph, joined, places[k]).least;
            gaps[k] = gap < gaps[k] ? gap : gaps[k], nearest = gaps[k] < gaps[nearest] ? k : nearest;
        }
    }
    return total;
}

/* The larger of the two bounds. The places are numbered in the order in which a walk round the tree meets them. Where
 * there is just one end, it is place 0. */
double tour_bound(const Graph *graph, const Walker *at, double spanning)
{
    const int has_end = graph->one_end;
    double round_trip = 0, farthest = 0, first = INFINITY, last = INFINITY;
    Index head = -1, before = -1;
    for (Index place = 0; place < graph->size; place++) {
        if (is_left(graph, place, at->carry.held)) {
            const Apart gap = apart(graph, at->cell, place);
            const double home = has_end ? apart(graph, 0, place).least : 0;
            first = gap.least < first ? gap.least : first, last = home < last ? home : last;
            farthest = gap.on_tree > farthest ? gap.on_tree : farthest;
        } else if (place != at->cell && !(has_end && place == 0)) {
            continue;
        }
        round_trip += before < 0 ? 0 : apart(graph, before, place).on_tree;
        head = head < 0 ? place : head, before = place;
    }
    round_trip += apart(graph, before, head).on_tree;
    const double on_tree = round_trip - (has_end ? apart(graph, at->cell, 0).on_tree : farthest);
    const double joined = first < INFINITY ? first + spanning + last : 0;
    return on_tree > joined ? on_tree : joined;
}
