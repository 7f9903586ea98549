"""The training loop that all models share: AdamW, a linear schedule, and checkpoints."""

import io
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Protocol, TypeVar

import torch
from torch import Tensor, nn

from kgservice.files import replacing
from kgservice.iteration import batched, grouped
from kgservice.models.networks import has_bfloat16
from kgservice.progress import progress

Batch = TypeVar("Batch")
Example = TypeVar("Example")

WARM_UP = 0.03  # Share of training.
CHECKPOINT_SECONDS = 120


class Task(Protocol[Batch]):
    """What differs between models."""

    @property
    def network(self) -> nn.Module: ...

    def batches(self, random: Random) -> Sequence[Batch]:
        """One epoch; the same for the same state of `random`."""

    def loss(self, batch: Batch) -> Tensor: ...


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    seed: int = 0
    new_rate: float = 3e-3  # Layers that start from nothing need far more than pretrained ones.


def fit(task: Task[Batch], schedule: Schedule, checkpoint: Path, device: str) -> None:
    """Train the task's network in place, going on from the checkpoint if there is one."""
    network = task.network.to(device).train()
    optimizer = _optimizer(network, schedule)
    torch.manual_seed(schedule.seed)
    reached = _restore(checkpoint, network, optimizer) if checkpoint.exists() else (0, 0)
    saved_at = time.monotonic()
    for epoch in range(reached[0], schedule.epochs):
        batches = task.batches(Random(f"{schedule.seed}/{epoch}"))
        first = reached[1] if epoch == reached[0] else 0
        with progress(f"Epoch {epoch + 1} of {schedule.epochs}", len(batches), done=first) as advance:
            for step in range(first, len(batches)):
                share = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
                for group in optimizer.param_groups:
                    group["lr"] = group["peak"] * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
                with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16(device)):
                    loss = task.loss(batches[step])
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                advance(1, f"loss {loss.item():.3f}")
                if step + 1 == len(batches) or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                    _save(checkpoint, network, optimizer, (epoch, step + 1))
                    saved_at = time.monotonic()
    network.cpu().eval()


def _optimizer(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    pretrained: list[Tensor] = []
    new: list[Tensor] = []
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            (pretrained if name.startswith(("encoder.", "decoder.")) else new).append(parameter)
    groups = [{"params": pretrained, "peak": schedule.rate}, {"params": new, "peak": schedule.new_rate}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)


def _save(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer, reached: tuple[int, int]) -> None:
    state = {
        "network": {name: value for name, value in network.named_parameters() if value.requires_grad},
        "optimizer": optimizer.state_dict(),
        "random": torch.get_rng_state(),
        "reached": reached,
    }
    torch.save(state, saved := io.BytesIO())  # PyTorch's own writer would hide that a disk is full.
    with replacing(path) as draft:
        draft.write_bytes(saved.getbuffer())


def _restore(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer) -> tuple[int, int]:
    state = torch.load(path, map_location="cpu")
    network.load_state_dict(state["network"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    torch.set_rng_state(state["random"])
    epoch, step = state["reached"]
    return epoch, step


def even_batches(
    items: Sequence[Example], length: Callable[[Example], int], size: int, random: Random
) -> list[list[Example]]:
    by_length = grouped(random.sample(items, len(items)), length)
    batches = [batch for some in by_length.values() for batch in batched(some, size)]
    return random.sample(batches, len(batches))
