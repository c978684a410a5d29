"""How wrong the network's maps are."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from training.batches import Batch
from training.network import COARSE

TERMS = ("wall", "worst spot", "outside", "mark", "opening", "width")
WEIGHTS = torch.tensor([1.0, 0.4, 0.4, 1.5, 1.2, 0.2])
# One break in a wall ruins a route, so the worst core pixel in each square of this side counts by itself.
SPOT = 16
# Marks and openings cover few pixels, and a missed one is worse than a false one.
RARE_MARKS, RARE_OPENINGS = 1.5, 4.0


def cross_entropy(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.softplus(logits) - logits * truth


def wall_terms(logits: Tensor, truth: Tensor, core: Tensor, counts: Tensor) -> Tensor:
    """For each crop, the mean loss and the mean of the worst spots."""
    loss = cross_entropy(logits, truth) * counts
    worst = functional.max_pool2d(loss * core, SPOT)
    return torch.stack([(loss * (0.5 + core * (0.5 + truth))).mean((1, 2, 3)), worst.mean((1, 2, 3))], 1)


def terms(wall_logits: Tensor, rest: Tensor, batch: Batch) -> Tensor:
    """The parts of the loss, in the order of `TERMS`."""
    labels = batch.labels / 255
    wall, outside, mark, _, core = labels.chunk(5, 1)
    # The reader takes walls from inside the maze, and only once it has brought the corridors near 12 pixels.
    in_range = (batch.log_widths > math.log2(6)) & (batch.log_widths < math.log2(26))
    counts = (1 - 0.7 * outside) * torch.where(in_range, 1.0, 0.25)[:, None, None, None]
    true = wall_terms(wall_logits, wall, core, counts)
    swapped = wall_terms(wall_logits, (1 - wall - outside).clamp(min=0), core, counts * (1 - mark))
    swaps = batch.readings[:, 1] & (~batch.readings[:, 0] | (swapped[:, 0] < true[:, 0]))
    walls = torch.where(swaps[:, None], swapped, true).mean(0)

    coarse = functional.avg_pool2d(labels[:, 1:4], COARSE)
    rarity = torch.tensor([0, RARE_MARKS, RARE_OPENINGS])[:, None, None]
    areas = (cross_entropy(rest[:, :3], coarse) * (1 + rarity * coarse)).mean((0, 2, 3))
    inside = 1 - coarse[:, 0]
    miss = functional.smooth_l1_loss(
        rest[:, 3], batch.log_widths[:, None, None].expand_as(inside), reduction="none", beta=0.25
    )
    return torch.cat([walls, areas, (miss * inside).mean()[None]])
