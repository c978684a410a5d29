"""A graph as chains: the stretches between its junctions and loose ends."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.picture import Array


class Chains(NamedTuple):
    nodes: Array
    """Every chain's nodes in order, both of its ends included, one chain after another."""
    bounds: Array
    """Where each chain begins in `nodes`, and at last where they all end."""

    @property
    def ends(self) -> Array:
        """`(chains, 2)`: the first and the last node of each."""
        return np.column_stack([self.nodes[self.bounds[:-1]], self.nodes[self.bounds[1:] - 1]])

    def each(self, values: Array) -> list[Array]:
        """Values that go with `nodes`, cut into an array for each chain."""
        return np.split(values, self.bounds[1:-1]) if len(values) else []

    def sums(self, steps: Array) -> Array:
        """Each chain's sum of values that go with the steps from each of `nodes` to the next."""
        so_far = np.r_[0, steps.cumsum()]
        return np.asarray(so_far[self.bounds[1:] - 1] - so_far[self.bounds[:-1]])


def chains(links: Array, stops: Array) -> Chains:
    """The chains that `(N, 2)` links form. They also end at the nodes in `stops`, and a ring at any one.

    >>> found = chains(np.array([(0, 1), (2, 1), (2, 3), (2, 4), (4, 5)]), np.array([4]))
    >>> [chain.tolist() for chain in found.each(found.nodes)]
    [[0, 1, 2], [2, 3], [2, 4], [4, 5]]
    """
    if not len(links):
        return Chains(np.empty(0, np.intp), np.zeros(1, np.intp))
    names, tails = np.unique(links.ravel(), return_inverse=True)  # Step 2k goes along link k, and 2k+1 back.
    steps = np.arange(len(tails))
    heads, degrees = tails[steps ^ 1], np.bincount(tails)
    is_stop = (degrees != 2) | np.isin(names, stops)
    is_stop[_rings(tails.reshape(-1, 2), is_stop)] = True
    # At a node with two links, the step before one is the other step that leaves the node, taken backwards.
    other = np.bincount(tails, steps).astype(np.intp)[tails] - steps
    first, ranks = np.where(is_stop[tails], steps, other ^ 1), (~is_stop[tails]).astype(np.intp)
    while (more := ranks[first]).any():  # Pointer jumping doubles the stride each time.
        first, ranks = first[first], ranks + more
    forward = np.flatnonzero(first < first[steps ^ 1])
    order = forward[np.lexsort((ranks[forward], first[forward]))]
    starts = np.flatnonzero(ranks[order] == 0)
    nodes = np.insert(heads[order], starts, tails[order[starts]])
    return Chains(names[nodes], np.r_[starts + np.arange(len(starts)), len(nodes)])


def _rings(links: Array, is_stop: Array) -> Array:
    """One node of each part of the graph that has no stop."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(len(is_stop),) * 2)
    parts = csgraph.connected_components(graph, directed=False)[1]
    return np.asarray(np.unique(parts, return_index=True)[1][np.bincount(parts, is_stop) == 0])
