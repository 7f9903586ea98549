"""`kg train`: from triples to a bundle."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from kgservice import settings
from kgservice.errors import InputError
from kgservice.files import digest, file_digest
from kgservice.loaders.cn100k import Triple
from kgservice.models.base import DISTILGPT2, MINILM, WEIGHTS, BaseModel
from kgservice.models.bundle import Bundle
from kgservice.models.minilm import MiniLM
from kgservice.models.networks import torch_device
from kgservice.models.retriever import PREFIX
from kgservice.progress import notice
from kgservice.training.comet import CometTask
from kgservice.training.corec import CorecTask
from kgservice.training.judge import JudgeTask
from kgservice.training.loop import Schedule, Task, fit
from kgservice.training.retriever import RetrieverTask
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import CN13

RETRIEVER_EPOCHS = 4


@dataclass(frozen=True)
class Recipe:
    base: BaseModel
    schedule: Schedule
    options: dict[str, float]


# The options were chosen on CN-100k's dev1.
RECIPES = {
    "corec": Recipe(MINILM, Schedule(epochs=6, rate=1.5e-4), {"relation_bias": 0.4}),
    "comet": Recipe(DISTILGPT2, Schedule(epochs=3, rate=2e-4), {"attestation": 1.5, "retriever_share": 0.35}),
    "judge": Recipe(MINILM, Schedule(epochs=6, rate=3e-2), {}),
}


def train(kind: str, triples: Sequence[Triple], recipe: Recipe, folder: Path, device: str) -> Bundle:
    """Train into a folder, replacing it. The same call again goes on from the last checkpoint."""
    kept, device = _usable(kind, triples), torch_device(device)
    base = BaseModel(recipe.base.name, recipe.base.revision, file_digest(recipe.base.folder / WEIGHTS))
    checkpoint = settings.home() / "checkpoints" / f"{kind}-{digest([*map(tuple, kept)], base, recipe.schedule)}.pt"
    second_checkpoint = checkpoint.with_suffix(".retriever.pt")
    if kind == "corec":
        arrays = _differences(CorecTask(recipe.base.folder, kept), recipe.schedule, checkpoint, device)
    elif kind == "judge":
        judge = JudgeTask(recipe.base.folder, kept)
        arrays = _differences(judge, recipe.schedule, checkpoint, device)
        arrays["relations"] = np.array(judge.network.relations)
    else:
        generator = CometTask(recipe.base.folder, kept)
        arrays = _differences(generator, recipe.schedule, checkpoint, device)
        arrays["writable"] = np.array(generator.writable, np.int32)
        notice("Training the retriever.")
        retriever = RetrieverTask(MiniLM(device).embed, kept)
        fit(retriever, replace(recipe.schedule, epochs=RETRIEVER_EPOCHS), second_checkpoint, device)
        arrays |= {PREFIX + name: value.detach().numpy() for name, value in retriever.network.items()}
        arrays[f"{PREFIX}terms"] = np.array(retriever.terms)

    draft = Bundle(folder.with_name(f".{folder.name}.draft"), base, recipe.options)
    draft.folder.mkdir(parents=True, exist_ok=True)
    draft.write_arrays(arrays)
    draft.write_card(training={**asdict(recipe.schedule), "triples": len(kept)})
    shutil.rmtree(folder, ignore_errors=True)
    draft.folder.rename(folder)
    for done in (checkpoint, second_checkpoint):
        done.unlink(missing_ok=True)
    return Bundle.read(folder)


def _usable(kind: str, triples: Sequence[Triple]) -> list[Triple]:
    blocklist = Blocklist.load()
    known = [triple for triple in triples if triple.relation in CN13 or kind == "judge"]
    kept = [triple for triple in known if not blocklist.blocks_edge(triple.head, triple.tail)]
    if not kept:
        raise InputError(f"No triple to train on. The models learn these relations: {', '.join(CN13)}.")
    notice(
        f"Training on {len(kept):,} triples; {len(triples) - len(known):,} with other relations and "
        f"{len(known) - len(kept):,} blocked ones are left out."
    )
    return kept


def _differences(task: Task[Any], schedule: Schedule, checkpoint: Path, device: str) -> dict[str, np.ndarray]:
    """Train, and return how far each weight has moved."""
    start = {name: value.detach().clone() for name, value in task.network.named_parameters() if value.requires_grad}
    fit(task, schedule, checkpoint, device)
    return {name: (task.network.get_parameter(name).detach() - value).numpy() for name, value in start.items()}
