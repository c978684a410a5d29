"""The first ten blocks of a pretrained MobileNetV3-Small, with a head for a figure's kind and heading."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from mazeimg.readers.captions.kinds import HEADINGS, KINDS

PRETRAINED = "timm/mobilenetv3_small_100.lamb_in1k"
# Each block's name in that file, and its stride.
BLOCKS = {"0.0": 2, "1.0": 2, "1.1": 1, "2.0": 2, "2.1": 1, "2.2": 1, "3.0": 1, "3.1": 1, "4.0": 2, "4.1": 1}
EARLY = 3  # So many blocks use ReLU. They see only edges and colours, are the slowest, and stay as they are.
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # Of the pictures that it first learnt from.
HEAD = 256

Weights = dict[str, Tensor]


def convolution(weights: Weights, name: str, norm: str = "", stride: int = 1) -> nn.Sequential:
    """The stored convolution of that name, followed by the stored batch norm if one is named."""
    outputs, inputs, size, _ = weights[f"{name}.weight"].shape
    groups = outputs if inputs == 1 else 1
    layers = {
        name: nn.Conv2d(inputs * groups, outputs, size, stride, size // 2, groups=groups, bias=not norm)
    }
    if norm:
        layers[norm] = nn.BatchNorm2d(outputs)
    for prefix, layer in layers.items():
        layer.load_state_dict({key: weights[f"{prefix}.{key}"] for key in layer.state_dict()})
    return nn.Sequential(*layers.values())


class Gate(nn.Sequential):
    """Squeeze and excitation: scales each channel by what the whole picture shows."""

    def forward(self, maps: Tensor) -> Tensor:
        return maps * functional.hardsigmoid(super().forward(functional.adaptive_avg_pool2d(maps, 1)))


class Block(nn.Sequential):
    """An inverted residual. One that keeps the shape adds to its input."""

    def forward(self, maps: Tensor) -> Tensor:
        result = super().forward(maps)
        return maps + result if result.shape == maps.shape else result


def block(weights: Weights, name: str, stride: int, activation: nn.Module) -> Block:
    norms = (f"{name}.bn{number}" for number in (1, 2, 3))
    widens = f"{name}.conv_pwl.weight" in weights
    layers = [convolution(weights, f"{name}.conv_pw", next(norms)), activation] if widens else []
    layers += [convolution(weights, f"{name}.conv_dw", next(norms), stride), activation]
    if f"{name}.se.conv_reduce.weight" in weights:
        reduce, expand = (convolution(weights, f"{name}.se.conv_{step}") for step in ("reduce", "expand"))
        layers.append(Gate(reduce, nn.ReLU(), expand))
    return Block(*layers, convolution(weights, f"{name}.conv_pw{'l' * widens}", next(norms)))


class Network(nn.Module):
    """From RGB between 0 and 1 to the logits of `KINDS` and then of `HEADINGS`."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        blocks = [
            block(weights, f"blocks.{name}", stride, nn.ReLU() if index < EARLY else nn.Hardswish())
            for index, (name, stride) in enumerate(BLOCKS.items())
        ]
        stem = convolution(weights, "conv_stem", "bn1", 2)
        self.early = nn.Sequential(stem, nn.Hardswish(), *blocks[:EARLY]).requires_grad_(False)
        self.late = nn.Sequential(*blocks[EARLY:])
        self.head = nn.Sequential(
            nn.Conv2d(blocks[-1][-1][0].out_channels, HEAD, 1, bias=False),
            nn.BatchNorm2d(HEAD),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
            nn.Conv2d(HEAD, len(KINDS) + len(HEADINGS), 1),
        )

    def forward(self, pictures: Tensor) -> Tensor:
        mean, deviation = (torch.tensor(each).view(1, 3, 1, 1) for each in (MEAN, DEVIATION))
        return self.head(self.late(self.early.eval()((pictures - mean) / deviation)))
