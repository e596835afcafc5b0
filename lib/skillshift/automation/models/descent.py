"""The training loop of the neural models."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from skillshift.automation.examples import Examples, Positions
from skillshift.automation.scorer import Weights
from skillshift.text.pretrained import device

BATCH = 16


def descend(module: Any, loss: Callable[[Positions], Any], size: int, steps: int, rate: float, seed: int) -> None:
    """AdamW on shuffled batches of `size` examples. The rate warms up for a tenth of the steps, then falls to 0."""
    free = [each for each in module.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(free, rate, fused=True)
    warm = max(steps // 10, 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / warm, 1 - step / steps))
    random, waiting = np.random.default_rng(seed), list[Positions]()
    torch.manual_seed(seed)
    module.train()
    for _ in range(steps):
        waiting = waiting or np.array_split(random.permutation(size), steps_in(1, size))
        optimiser.zero_grad()
        loss(waiting.pop()).backward()
        torch.nn.utils.clip_grad_norm_(free, 1)
        optimiser.step()
        schedule.step()
    module.eval()


def steps_in(epochs: int, size: int) -> int:
    return epochs * -(-size // BATCH)


def classify(
    module: Any, logits: Callable[[Positions], Any], taught: Examples, epochs: int, rate: float, seed: int
) -> None:
    """Train by cross-entropy. `logits` gives those of some of the examples."""
    labels = torch.as_tensor(taught.labels.copy(), device=device())

    def loss(rows: Positions) -> Any:
        return torch.nn.functional.cross_entropy(logits(rows), labels[rows])

    descend(module, loss, len(taught), steps_in(epochs, len(taught)), rate, seed)


def arrays_of(module: Any) -> Weights:
    return {f"net.{name}": values.cpu().numpy() for name, values in module.state_dict().items()}


def restored(module: Any, weights: Weights) -> Any:
    own = {name.removeprefix("net."): torch.tensor(each) for name, each in weights.items() if name.startswith("net.")}
    module.load_state_dict(own)
    return module.eval()
