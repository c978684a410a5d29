"""Seeds and random draws.

All chance comes from the sequence of `Random.random()`, which Python promises to keep for a seed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

import numpy as np

from mazeimg.core.errors import at_least
from mazeimg.core.picture import Array

SEEDS = 10**9
"""A seed that we draw is below this, and short enough to type."""
FITTED = range(7 * SEEDS, 8 * SEEDS)
"""The seeds that we draw for a maze in an outline, which is then fitted to a pencil and to its difficulty.
Release 0.2.0 fitted none, and the seeds that it printed must give the same mazes, so the seed has to tell."""
MANY = 10_000
"""For fewer draws than this, the plain ways are as quick."""


def as_seed(seed: int | None, fitted: bool = False) -> int:
    """The given seed, checked, or a new one."""
    seed = Random().randrange(SEEDS) + fitted * FITTED.start if seed is None else seed
    at_least("--seed", seed, 0)
    return int(seed)


@contextmanager
def lent(rng: Random) -> Iterator[np.random.MT19937]:
    """`rng` as NumPy's Mersenne Twister, which draws the same numbers, and does so from C."""
    version, words, spare = rng.getstate()
    twister = np.random.MT19937(0)
    key = np.array(words[:-1], np.uint32)
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": words[-1]}}
    yield twister
    state = twister.state["state"]
    rng.setstate((version, (*state["key"].tolist(), state["pos"]), spare))


def draws(count: int, rng: Random) -> Array:
    """`count` numbers from 0 up to 1."""
    if count < MANY:
        return np.fromiter(iter(rng.random, None), float, count)
    with lent(rng) as twister:
        return np.random.RandomState(twister).random_sample(count)


def shuffled(count: int, rng: Random) -> Array:
    """The numbers below `count`, in a random order."""
    keys = draws(count, rng)
    if count < MANY:
        return keys.argsort(kind="stable")
    # The same, several times as fast: sort each key's leading bits with its place, then mend near ties.
    bits = count.bit_length()
    order = np.sort((keys * 2 ** (63 - bits)).astype(np.int64) << bits | np.arange(count)) & (2**bits - 1)
    return np.asarray(order[keys[order].argsort(kind="stable")])
