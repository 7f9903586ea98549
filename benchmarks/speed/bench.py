"""The inputs of the timings, and the two graphs that they run on."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from benchmarks import full_size
from benchmarks.baselines.networkx_static import simple_graph
from benchmarks.harness import kg, own_home
from kgservice.engine import Engine
from kgservice.loaders.pairs import PairFile
from kgservice.loaders.questions import read_questions
from kgservice.records import Texts

SEED = 9  # Nothing was tuned on its samples.
FACTS = """
MATCH (head:Concept {language: 'en'})-[edge]->(tail:Concept {language: 'en'})
WHERE edge.status <> 'predicted' AND NOT (head.lemma IN $avoided OR tail.lemma IN $avoided)
RETURN [head.name, type(edge), tail.name, edge.weight] AS fact
"""


@dataclass
class Bench:
    data: Path
    folder: Path

    @property
    def partial_files(self) -> tuple[Path, Path]:
        return min(self.data.glob("conceptnet/*.csv.gz")), min(self.data.glob("numberbatch/*.txt.gz"))

    @cached_property
    def full_files(self) -> tuple[Path, Path]:
        assertions, vectors = (self.folder / name for name in full_size.NAMES)
        if not vectors.exists():
            full_size.generate(*self.partial_files, self.folder)
        return assertions, vectors

    @contextmanager
    def graph(self, *, full: bool = True) -> Iterator[None]:
        with own_home(self.folder / ("full" if full else "partial")) as home:
            if not (home / "indexes").exists():
                assertions, vectors = self.full_files if full else self.partial_files
                kg("load", "conceptnet", assertions)
                kg("load", "numberbatch", vectors)
            kg("similar", "violin")
            yield

    @cached_property
    def pairs(self) -> list[Texts]:
        distinct = sorted({(pair.text_a, pair.text_b) for pair in PairFile(self.data / "ikat")})
        return Random(SEED).sample(distinct, len(distinct))

    @cached_property
    def terms(self) -> list[str]:
        """Concepts of the pairs that are in the graph."""
        engine = Engine()
        names = {one.name for text, _ in self.pairs[:200] for one in engine.concepts(text) if one.in_graph}
        return Random(SEED).sample(sorted(names), len(names))

    @cached_property
    def questions(self) -> list[tuple[str, list[str]]]:
        items = [*read_questions(self.data / "csqa" / "dev_rand_split.jsonl")]
        return [(item.question, [*item.choices.values()]) for item in Random(SEED).sample(items, len(items))]

    @property
    def networkx_file(self) -> str:
        file, engine = self.folder / "networkx.pickle", Engine()
        if not file.exists():
            rows = engine.connection.stream(FACTS, {"avoided": engine.blocklist.lemmas})
            file.write_bytes(pickle.dumps(simple_graph(row["fact"] for row in rows)))
        return str(file)

    @property
    def gensim_file(self) -> str:
        from gensim.models import KeyedVectors

        file = self.folder / "gensim"
        if not file.exists():
            KeyedVectors.load_word2vec_format(self.full_files[1]).save(str(file))
        return str(file)
