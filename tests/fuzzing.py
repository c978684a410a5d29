"""Seeded fuzzing. A run is short unless MAZEIMG_FUZZ_SECONDS gives it that much CPU time."""

import itertools
import os
import time
from random import Random


def seeded(quick):
    """A generator of chance for each round, seeded by the round's number, which a failure prints."""
    seconds = float(os.environ.get("MAZEIMG_FUZZ_SECONDS", 0))
    stop = time.process_time() + seconds
    for seed in itertools.count():
        if seed >= quick and time.process_time() >= stop:
            print(f"{seed:,} rounds")
            return
        chance = Random(seed)
        chance.round = seed
        yield chance


def damaged(chance, content, words=(b"\0", b"\xff", b"\0\0\0\0", b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff")):
    """`content` after a few edits, most of them near its two ends, where the headers are."""
    data = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        near = int(chance.expovariate(1 / 40))
        at = chance.choice([near, max(len(data) - near, 0), chance.randint(0, len(data))])
        source = chance.randint(0, len(content))
        new = chance.choice([chance.randbytes(1), chance.choice(words), content[source : source + near], b""])
        data[at : at + chance.choice([len(new), len(new), len(new), 0, near])] = new
    return bytes(data[: chance.randint(0, len(data))] if chance.random() < 0.1 else data)
