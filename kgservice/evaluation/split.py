"""The triples that a model is scored on, and those that it was trained on."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from kgservice.errors import InputError
from kgservice.evaluation.repeats import without_repeats
from kgservice.loaders.cn100k import Triple, fetch_cn100k, read_examples, read_labelled
from kgservice.vocabulary.relations import CN13


@dataclass(frozen=True)
class Split:
    labelled: list[Triple]  # The test file, with its false triples.
    training: list[Triple]
    files: list[Path]

    @classmethod
    def read(cls, test: Path | None, train: Path | None) -> Self:
        """With no test file, both are CN-100k's, downloaded."""
        train = train or (None if test else fetch_cn100k("train100k"))
        test = test or fetch_cn100k("test")
        labelled = read_labelled(test)
        if not any(triple.weight > 0 and triple.relation in CN13 for triple in labelled):
            raise InputError(f"{test} has no triple to score on. The models learn these relations: {', '.join(CN13)}.")
        return cls(labelled, read_examples(train) if train else [], [test, train] if train else [test])

    def parts(self, *, cn13: bool = True) -> dict[str, list[Triple]]:
        """The true triples, with and without near-repeats."""
        return {
            name: true
            for name, triples in self.labelled_parts.items()
            if (true := [triple for triple in triples if triple.weight > 0 and (triple.relation in CN13 or not cn13)])
        }

    @cached_property
    def labelled_parts(self) -> dict[str, list[Triple]]:
        fresh = without_repeats(self.labelled, self.training) if self.training else []
        return {"all": self.labelled} | ({"without near-repeats": fresh} if fresh else {})

    @property
    def note(self) -> str:
        return "" if self.training else "--train FILE adds the figures that need the training triples."
