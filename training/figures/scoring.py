"""`python -m training.figures.scoring`: the network's scores on icon sets that it wasn't trained on."""

from collections import Counter

import numpy as np

from mazeimg.readers.captions import SPRITE, kinds
from mazeimg.structure.signs import DECIDES
from training.dice import Dice
from training.figures.examples import example
from training.figures.icons import HELD_OUT_SETS, icons

EXAMPLES = 3000
ON_COURSE = 0.7  # The cosine of 45 degrees.


def main() -> None:
    """Prints how often each kind is recognised, and how often a pair of sprites is put in order."""
    dice, no_scrap = Dice("held out"), np.zeros((8, 8, 3), np.uint8)
    seen, right = Counter[str](), Counter[str]()
    leans: dict[bool, list[float]] = {True: [], False: []}
    for _ in range(EXAMPLES):
        picture, index, heading = example(dice, icons(HELD_OUT_SETS), [no_scrap])
        if not picture.any():
            continue
        verdict, kind = kinds.classify(picture), kinds.KINDS[index]
        if kind in kinds.SPRITES:
            leans[kind != "goal"].append(SPRITE * verdict.travels * (verdict.kind == "sprite"))
            kind = "sprite"
        is_on_course = kind != "arrow" or verdict.heading @ heading > ON_COURSE * np.hypot(*verdict.heading)
        seen[kind] += 1
        right[kind] += bool(verdict.kind == kind and is_on_course)
    for kind, count in seen.items():
        print(f"{kind:10} {count:5} {right[kind] / count:.1%}")
    leads = np.subtract.outer(leans[True], leans[False])
    print(f"pairs in order {np.mean(leads >= DECIDES):.1%}, swapped {np.mean(leads <= -DECIDES):.1%}")


if __name__ == "__main__":
    main()
