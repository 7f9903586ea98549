"""`kg train`: from triples to a bundle, scored as it will be used: rounded, converted and in int8."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from kgservice import settings
from kgservice.errors import InputError
from kgservice.evaluation.models import score_comet, score_corec
from kgservice.files import built_once, digest, file_digest
from kgservice.loaders.cn100k import Triple
from kgservice.models.base import DISTILGPT2, MINILM, WEIGHTS, BaseModel
from kgservice.models.bundle import Bundle
from kgservice.models.comet import Comet
from kgservice.models.corec import Corec
from kgservice.progress import notice
from kgservice.training.comet import CometTask
from kgservice.training.corec import CorecTask
from kgservice.training.loop import Schedule, fit
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import CN13


@dataclass(frozen=True)
class Recipe:
    base: BaseModel
    schedule: Schedule
    options: dict[str, float]


RECIPES = {
    "corec": Recipe(MINILM, Schedule(epochs=4, rate=1.5e-4), {}),
    "comet": Recipe(DISTILGPT2, Schedule(epochs=3, rate=2e-4), {"attestation": 0.0}),
}


def train(kind: str, triples: Sequence[Triple], recipe: Recipe, folder: Path, device: str) -> Bundle:
    """Train into a new folder. The same call again goes on from the last checkpoint."""
    blocklist = Blocklist.load()
    usable = [triple for triple in triples if triple.relation in CN13]
    kept = [triple for triple in usable if not blocklist.blocks_edge(triple.head, triple.tail)]
    if not kept:
        raise InputError(f"No triple to train on. The models learn these relations: {', '.join(CN13)}.")
    notice(
        f"Training on {len(kept):,} triples; {len(triples) - len(usable):,} with other relations and "
        f"{len(usable) - len(kept):,} blocked ones are left out."
    )
    base_folder = recipe.base.folder
    base = BaseModel(recipe.base.name, recipe.base.revision, file_digest(base_folder / WEIGHTS))
    task: Any = (CorecTask if kind == "corec" else CometTask)(base_folder, kept)
    parameters = {name: value for name, value in task.network.named_parameters() if value.requires_grad}
    start = {name: value.detach().clone() for name, value in parameters.items()}

    checkpoint = settings.home() / "checkpoints" / f"{kind}-{digest([*map(tuple, kept)], base, recipe.schedule)}.pt"
    fit(task, recipe.schedule, checkpoint, _torch_device(device))
    arrays = {name: (value.detach() - start[name]).numpy() for name, value in parameters.items()}
    if kind == "comet":
        arrays["writable"] = np.array(task.writable, np.int32)

    def save(draft: Path) -> None:
        bundle = Bundle(draft, base, recipe.options)
        bundle.write_arrays(arrays)
        bundle.write_card(training={**asdict(recipe.schedule), "triples": len(kept)})

    shutil.rmtree(folder, ignore_errors=True)
    built_once(folder, save)
    checkpoint.unlink()
    return Bundle.read(folder)


def score(kind: str, bundle: Bundle, triples: Sequence[Triple], device: str) -> list[dict[str, Any]]:
    """Return the paper's scores on the CN-13 triples among these, one row for each setting."""
    triples = [triple for triple in triples if triple.relation in CN13]
    if kind == "comet":
        return [{"set": "CN-13", **score_comet(Comet(bundle, device), triples)}]
    corec = Corec(bundle, device)
    return [
        {
            "set": name,
            "threshold": threshold,
            **score_corec(corec, triples, threshold=threshold, random=random),
        }
        for name, random in (("CN-13", False), ("CN-13 + RANDOM", True))
        for threshold in (0.5, 0.9)
    ]


def _torch_device(device: str) -> str:
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA device. Use --device cpu.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"
