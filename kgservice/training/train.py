"""`kg train`: from examples to a bundle."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import T5ForConditionalGeneration

from kgservice import settings
from kgservice.engine import Engine
from kgservice.errors import InputError
from kgservice.evaluation.report import Row
from kgservice.files import digest, file_digest
from kgservice.loaders.cn100k import Triple
from kgservice.methods.verified.scoring import gather
from kgservice.models.adapted import adapted_t5
from kgservice.models.base import DISTILGPT2, FLAN_T5, MINILM, ROBERTA_LARGE, WEIGHTS, BaseModel
from kgservice.models.bundle import Bundle
from kgservice.models.minilm import MiniLM
from kgservice.models.networks import fastest_float
from kgservice.models.retriever import PREFIX
from kgservice.models.verifier import Verifier
from kgservice.progress import notice
from kgservice.qa.statements import StatementEncoder
from kgservice.records import MultipleChoice
from kgservice.text.clauses import VERBS
from kgservice.training.comet import CometTask
from kgservice.training.corec import CorecTask
from kgservice.training.corpus import Explained, Marked
from kgservice.training.explainer import ExplainerTask
from kgservice.training.judge import JudgeTask
from kgservice.training.kagnet import train_kagnet
from kgservice.training.loop import Schedule, Task, fit
from kgservice.training.retriever import RetrieverTask
from kgservice.training.verifier import UNCALIBRATED, VerifierTask, by_threshold, calibrated, calibrates
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import CN13

RETRIEVER_EPOCHS = 4

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Recipe:
    base: BaseModel
    schedule: Schedule
    options: dict[str, Any]


# The options were chosen on CN-100k's dev1.
RECIPES = {
    "corec": Recipe(MINILM, Schedule(epochs=6, rate=1.5e-4), {"relation_bias": 0.4}),
    "comet": Recipe(DISTILGPT2, Schedule(epochs=3, rate=2e-4), {"attestation": 1.5, "retriever_share": 0.35}),
    "judge": Recipe(MINILM, Schedule(epochs=6, rate=3e-2), {}),
    "explainer": Recipe(FLAN_T5, Schedule(epochs=2, rate=7e-4), {}),
    "verifier": Recipe(FLAN_T5, Schedule(epochs=1, rate=6e-4), {"calibration": UNCALIBRATED}),
    "kagnet": Recipe(ROBERTA_LARGE, Schedule(epochs=2, rate=4e-4), {}),
}
ADAPTATION = Schedule(epochs=2, rate=1.5e-4)  # Gentle, since a sheet is small and the model should forget nothing.


@dataclass(frozen=True)
class Training:
    """Into a folder, which is replaced. The same training again goes on from the last checkpoint."""

    kind: str
    recipe: Recipe
    folder: Path
    device: str

    def on_triples(self, triples: Sequence[Triple]) -> Bundle:
        kept, base = _usable(self.kind, triples), self.recipe.base.folder
        checkpoint = self._checkpoint([*map(tuple, kept)])
        if self.kind == "corec":
            arrays = self._differences(CorecTask(base, kept), checkpoint)
        elif self.kind == "judge":
            judge = JudgeTask(base, kept)
            arrays = self._differences(judge, checkpoint) | {"relations": np.array(judge.network.relations)}
        else:
            generator = CometTask(base, kept)
            arrays = self._differences(generator, checkpoint) | {"writable": np.array(generator.writable, np.int32)}
            arrays |= self._retriever(kept, checkpoint.with_suffix(".retriever.pt"))
        return self._publish(self._draft(arrays), checkpoint, triples=len(kept))

    def on_explained(self, pairs: Sequence[Explained], start: Bundle | None = None) -> Bundle:
        if not any(relation in VERBS for pair in pairs for _, relation, _ in pair.triples):
            raise InputError(f"The explainer learns useful or accepted edges of {', '.join(VERBS)}, and there is none.")
        checkpoint = self._checkpoint([start and start.version, *map(tuple, pairs)])
        task = ExplainerTask(self._t5(start), self._tokenizer, pairs)
        return self._publish(self._draft(self._trained(task, checkpoint)), checkpoint, pairs=len(pairs))

    def in_rounds(self, rounds: Sequence[Sequence[Marked]], start: Bundle) -> tuple[Bundle, list[Row]]:
        """Each round goes on from the one before, and repeats its pairs."""
        pairs = [pair for some in rounds[-2:] for pair in some]
        earlier = self._checkpoint([start.version, *map(tuple, pairs)]).with_suffix("")
        if len(rounds) > 1:
            before = replace(self, folder=earlier)
            start = Bundle.read(earlier) if earlier.exists() else before.in_rounds(rounds[:-1], start)[0]
        outcome = self.on_marked(pairs, start, varied=True)
        shutil.rmtree(earlier, ignore_errors=True)
        return outcome

    def on_marked(self, pairs: Sequence[Marked], start: Bundle, *, varied: bool = False) -> tuple[Bundle, list[Row]]:
        """Some pairs are kept back to calibrate it, as it will be used: rounded, converted and in int8.

        Only where the pairs are `varied`, as a user's may not be, are the texts of different ones unrelated.
        """
        kept_back = [pair for pair in pairs if calibrates(pair)]
        taught = [pair for pair in pairs if not calibrates(pair)]
        checkpoint = self._checkpoint([start.version, *map(tuple, pairs)])
        draft = self._draft(
            self._trained(VerifierTask(self._t5(start), self._tokenizer, taught, varied=varied), checkpoint)
        )
        notice(f"Calibrating on {len(kept_back):,} pairs.")
        evidence = gather([pair[:2] for pair in kept_back], Verifier(draft, self.device), MiniLM(self.device))
        seen = [
            (one, mark)
            for pair, some in zip(kept_back, evidence, strict=True)
            for one, mark in zip(some, pair.marks, strict=True)
            if mark is not None
        ]
        calibration = calibrated(seen, self.recipe.options["calibration"])
        draft = replace(draft, options={"calibration": calibration})
        return self._publish(draft, checkpoint, pairs=len(taught), calibration_marks=len(seen)), by_threshold(
            seen, calibration
        )

    def on_questions(self, engine: Engine, train: Sequence[MultipleChoice], dev: Sequence[MultipleChoice]) -> Bundle:
        engine.knowledge.with_facts("KagNet")
        checkpoint = self._checkpoint([(item.question, [*item.choices.items()], item.key) for item in train])
        torch.manual_seed(self.recipe.schedule.seed)
        encoder = StatementEncoder(self.recipe.base.folder, self.device)
        model = train_kagnet(engine, encoder, (train, dev), self.recipe.schedule, checkpoint, self.device)
        draft = replace(self._draft(_trainable(model)), options={"blend": model.blend})
        return self._publish(draft, checkpoint, questions=len(train))

    def _retriever(self, triples: Sequence[Triple], checkpoint: Path) -> Arrays:
        notice("Training the retriever.")
        task = RetrieverTask(MiniLM(self.device).embed, triples)
        fit(task, replace(self.recipe.schedule, epochs=RETRIEVER_EPOCHS), checkpoint, self.device)
        arrays = {PREFIX + name: value.detach().numpy() for name, value in task.network.items()}
        return arrays | {f"{PREFIX}terms": np.array(task.terms)}

    def _t5(self, start: Bundle | None) -> T5ForConditionalGeneration:
        if start and start.base.sha256 != self._base.sha256:
            raise InputError(f"This goes on from a model that is built on {start.base.name}. Drop --base.")
        torch.manual_seed(self.recipe.schedule.seed)
        dtype = fastest_float(self.device)
        return adapted_t5(self.recipe.base.folder, dtype, start.read_arrays() if start else None)

    @property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.recipe.base.folder / "tokenizer.json"))

    def _trained(self, task: Task[Any], checkpoint: Path) -> Arrays:
        fit(task, self.recipe.schedule, checkpoint, self.device)
        return _trainable(task.network)

    def _differences(self, task: Task[Any], checkpoint: Path) -> Arrays:
        """Train, and return how far each weight has moved."""
        start = _trainable(task.network)
        return {name: value - start[name] for name, value in self._trained(task, checkpoint).items()}

    @cached_property
    def _base(self) -> BaseModel:
        return replace(self.recipe.base, sha256=file_digest(self.recipe.base.folder / WEIGHTS))

    def _checkpoint(self, data: object) -> Path:
        return settings.home() / "checkpoints" / f"{self.kind}-{digest(data, self._base, self.recipe.schedule)}.pt"

    def _draft(self, arrays: Arrays) -> Bundle:
        draft = Bundle(self.folder.with_name(f".{self.folder.name}.draft"), self._base, self.recipe.options)
        draft.folder.mkdir(parents=True, exist_ok=True)
        draft.write_arrays(arrays)
        return draft

    def _publish(self, draft: Bundle, checkpoint: Path, **counts: int) -> Bundle:
        draft.write_card(training={**asdict(self.recipe.schedule), **counts})
        shutil.rmtree(self.folder, ignore_errors=True)
        draft.folder.rename(self.folder)
        for done in checkpoint.parent.glob(f"{checkpoint.stem}.*"):
            done.unlink()
        return Bundle.read(self.folder)


def _trainable(network: torch.nn.Module) -> Arrays:
    return {name: value.detach().numpy().copy() for name, value in network.named_parameters() if value.requires_grad}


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
