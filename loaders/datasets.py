"""Sentence pairs with the knowledge that people wrote between them: IKAT, ARC, ExplaGraphs and COPA-SSE."""

import json
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kgservice import settings
from kgservice.downloads import download
from kgservice.errors import InputError, SetupError
from kgservice.files import built_once
from kgservice.loaders.pairs import PairFile, ikat_rows
from kgservice.loaders.source import Source
from kgservice.progress import progress
from kgservice.records import DataSetName, Pair, Triple

GITHUB = "https://raw.githubusercontent.com"
# For each, a part that no shipped model has seen.
URLS = {
    DataSetName.IKAT: "https://github.com/Heidelberg-NLP/IKAT-EN/archive/refs/heads/master.zip",
    DataSetName.ARC: f"{GITHUB}/UKPLab/argument-reasoning-comprehension-task/master/mturk/annotation-task/data/"
    "exported-SemEval2018-train-dev-test/test-full.txt",
    DataSetName.EXPLAGRAPHS: f"{GITHUB}/swarnaHub/ExplaGraphs/main/data/dev.tsv",
    DataSetName.COPA_SSE: f"{GITHUB}/a-brassard/copa-sse/main/test-explained.jsonl",
}
TRAINING_URLS = {
    DataSetName.EXPLAGRAPHS: f"{GITHUB}/swarnaHub/ExplaGraphs/main/data/train.tsv",
    DataSetName.COPA_SSE: f"{GITHUB}/a-brassard/copa-sse/main/dev-explained.jsonl",
}
COPA_EXPLANATIONS = 3  # The best-rated of each question.


class Gold(NamedTuple):
    pair: Pair
    sentences: Sequence[str] = ()
    triples: Sequence[Triple] = ()


@dataclass(frozen=True)
class DataSet:
    name: DataSetName
    path: Path
    golds: list[Gold]

    @property
    def topics(self) -> list[str]:
        """For each pair, what it shares with others: its essay in IKAT, its debate in ARC, and else its first text."""
        if self.name is DataSetName.IKAT:
            return [gold.pair.id.partition(":")[0] for gold in self.golds]
        return [gold.pair.meta.get("debateTitle") or gold.pair.text_a for gold in self.golds]


def read_dataset(name: DataSetName, path: Path | None = None, *, training: bool = False) -> DataSet:
    """With no path, the set is downloaded from its official location."""
    url = (TRAINING_URLS if training else URLS)[name]
    path = path or _fetch(name, url)
    try:
        golds = list(READERS[name](path))
    except (ValueError, LookupError, TypeError):
        golds = []
    if not any(gold.sentences or gold.triples for gold in golds):
        raise InputError(f"{path} is not in the published layout of {name.label}, as at {url}.")
    return DataSet(name, path, golds)


def _fetch(name: DataSetName, url: str) -> Path:
    folder = settings.cache() / "data" / name
    with progress(f"Fetching {name.label}", None) as advance:
        file = download(url, None, folder / url.rpartition("/")[2], advance)
    if file.suffix != ".zip":
        return file

    def unpack(draft: Path) -> None:
        with zipfile.ZipFile(file) as archive:
            for member in map(Path, archive.namelist()):
                if member.match("corpus/*.tsv"):
                    (draft / member.name).write_bytes(archive.read(member.as_posix()))

    try:
        return built_once(folder / "corpus", unpack)
    except zipfile.BadZipFile as error:
        raise SetupError(f"{file} is damaged. Delete it, and try again.") from error


def _ikat(path: Path) -> Iterator[Gold]:
    """From the seventh on, a pair's cells are in threes: a sentence, its type, and its triples."""
    for file in PairFile(path).files:
        for pair, cells in ikat_rows(Source(file)):
            found = re.findall(r"([^/]+?), ([^/]+?) \((\w+)\)", "/".join(cells[8::3]))
            triples = [(head.strip(), relation, tail.strip()) for head, tail, relation in found]
            yield Gold(pair, [*filter(None, map(str.strip, cells[6::3]))], triples)


def _arc(path: Path) -> Iterator[Gold]:
    for pair in PairFile(path):
        yield Gold(pair, [pair.meta[f"warrant{pair.meta['correctLabelW0orW1']}"]])


def _explagraphs(path: Path) -> Iterator[Gold]:
    for number, line in enumerate(filter(str.strip, Source(path).lines())):
        belief, argument, stance, graph = line.rstrip("\r\n").split("\t")
        triples = re.findall(r"\(([^;]+); ([^;]+); ([^;]+?)\)(?=\(|$)", graph)
        yield Gold(Pair(belief.strip(), argument.strip(), str(number), {"stance": stance}), triples=triples)


def _copa_sse(path: Path) -> Iterator[Gold]:
    for number, row in enumerate(map(json.loads, filter(str.strip, Source(path).lines()))):
        best = sorted(row["human-explanations"], key=lambda one: -one["filtered-avg-rating"])[:COPA_EXPLANATIONS]
        pair = Pair(row["p"], row[f"a{row['most-plausible-alternative']}"], str(number), {"asks_for": row["asks-for"]})
        triples = [(head, relation, tail) for one in best for head, relation, tail in one["triples"]]
        yield Gold(pair, [one["text"] for one in best], triples)


READERS: dict[DataSetName, Callable[[Path], Iterator[Gold]]] = {
    DataSetName.IKAT: _ikat,
    DataSetName.ARC: _arc,
    DataSetName.EXPLAGRAPHS: _explagraphs,
    DataSetName.COPA_SSE: _copa_sse,
}
