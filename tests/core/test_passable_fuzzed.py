"""The parser of `--passable`, against Python's reading of the same text, and against damaged rules."""

import warnings

import numpy as np

from fuzzing import damaged, seeded
from mazeimg import Picture, UsageError
from mazeimg.core import passable

LEVELS = [0, 1, 9, 128, 255]
COLOURS = np.random.default_rng(0).choice(LEVELS, (12, 4)).astype(np.uint8)
PICTURES = [
    Picture(COLOURS[None]),
    Picture(np.arange(12, dtype=np.uint8)[None], COLOURS),
    Picture(COLOURS[None, :, :3].astype(np.uint16) * 257),
]
PLAIN = ["light", "dark", "red", "#0f0~30", "#00ff0080 ~ 99999", "1"]
WORDS = [
    word.encode() for word in ["(" * 60, ")", "not ", "~", "#", ".", "9" * 400, "\0", "²", "٣", "İ", "=", "-"]
]


def comparison(chance):
    def value():
        return chance.choice([*"rgbargba", *map(str, LEVELS), "127.5", "256", "70000", "999999999"])

    links = (chance.choice(["==", "!=", "<", "<=", ">", ">="]) + chance.choice(["", " "]) for _ in range(3))
    return value() + "".join(next(links) + value() for _ in range(chance.choice([1, 1, 2, 3])))


def rule(chance, depth=0):
    form = chance.choice(["{} and {}", "{} or {}", "not {}", "({})", ""]) if depth < 4 else ""
    return form.format(*(rule(chance, depth + 1) for _ in range(form.count("{")))) or comparison(chance)


def floors(text):
    """What the rule makes of each picture, or None where it is refused."""
    try:
        return [passable.given_floor(picture, text).mask[0].tolist() for picture in PICTURES]
    except UsageError as error:
        assert str(error).isprintable()
        return None


def test_a_rule_means_what_python_means_and_a_damaged_one_is_refused_or_read():
    with warnings.catch_warnings(action="error"):
        for chance in seeded(quick=300):
            text = rule(chance)
            code = compile(text, "rule", "eval")
            expected = [eval(code, dict(zip("rgba", colour, strict=True))) for colour in COLOURS.tolist()]
            assert floors(chance.choice([text, text.upper()]))[:2] == [expected] * 2, text
            broken = damaged(chance, chance.choice([text, chance.choice(PLAIN)]).encode(), WORDS)
            found = floors(broken.decode(errors="surrogateescape"))
            assert found is None or found[0] == found[1], broken
