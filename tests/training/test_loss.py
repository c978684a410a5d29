"""The loss makes dear what ruins a route."""

import pytest

torch = pytest.importorskip("torch")

from training.batches import Batch  # noqa: E402

from training import loss  # noqa: E402


def stripes():
    wall = torch.zeros(1, 1, 32, 32)
    wall[..., ::8] = 1
    return wall


def wall_loss(guess, readings=(True, False)):
    labels = 255 * torch.cat([stripes(), *[torch.zeros(1, 1, 32, 32)] * 3, torch.ones(1, 1, 32, 32)], 1)
    batch = Batch(None, labels.byte(), torch.tensor([3.5]), torch.tensor([readings]))
    return float(loss.terms(16 * guess - 8, torch.zeros(1, 4, 8, 8), batch)[:2] @ loss.WEIGHTS[:2])


def test_one_break_in_a_wall_costs_more_than_mild_doubt_everywhere():
    broken = stripes()
    broken[..., 5, 8] = 0
    assert wall_loss(broken) > 5 * wall_loss(0.3 + 0.4 * stripes())


def test_either_crisp_reading_beats_grey_where_both_are_allowed():
    either = (True, True)
    assert max(wall_loss(stripes(), either), wall_loss(1 - stripes(), either)) < 0.01
    assert wall_loss(torch.full((1, 1, 32, 32), 0.5), either) > 0.5
    assert wall_loss(1 - stripes()) > 5
