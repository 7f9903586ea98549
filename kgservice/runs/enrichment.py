"""`kg enrich`: every pair of a file through a method, to a results file and then into the graph."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from kgservice.engine import Engine
from kgservice.errors import GraphError, InputError
from kgservice.files import check_target, draft_folder
from kgservice.graph.writeback import write_results
from kgservice.iteration import batched
from kgservice.loaders.pairs import Pairs
from kgservice.methods.options import Options
from kgservice.progress import notice, progress
from kgservice.records import Pair, Result, Run
from kgservice.runs.journal import Journal, open_journal, runs_folder, sole_writer
from kgservice.runs.survey import Survey
from kgservice.runs.writers import Columns, writer_for
from kgservice.vocabulary.relations import VAGUE

BATCH_SIZE = 48

Answering = Callable[[Engine, Iterable[list[Pair]], Options, Run], Iterator[list[Result]]]


def in_this_process(
    engine: Engine, batches: Iterable[list[Pair]], options: Options, run: Run
) -> Iterator[list[Result]]:
    engine.prepare(options)
    return (engine.answer(pairs, options, run) for pairs in batches)


@dataclass
class Summary:
    run: Run
    output: Path | None
    resumed: int  # Rows that an earlier try had done.
    rows: int = 0
    linked: int = 0
    alone: int = 0
    unusable: int = 0
    paths: int = 0
    new_edges: int = 0
    vague: Counter[str] = field(default_factory=Counter)  # Edges of the paths, by the relation they had at first.
    replaced: Counter[str] = field(default_factory=Counter)
    save_error: str | None = None
    seconds: float = 0.0

    def count(self, results: Sequence[Result]) -> None:
        self.rows += len(results)
        self.linked += sum(bool(result.paths) for result in results)
        self.alone += sum(result.facts is not None for result in results)
        self.unusable += sum(bool(result.error) for result in results)
        self.paths += sum(len(result.paths) for result in results)
        for edge in (edge for result in results for path in result.paths for edge in path.edges):
            if edge.first_relation in VAGUE:
                self.vague[edge.first_relation] += 1
                self.replaced[edge.first_relation] += bool(edge.refines)


@dataclass(frozen=True)
class Enrichment:
    engine: Engine
    pairs: Pairs
    options: Options
    output: Path | None = None  # None names a file after the input and the run.
    overwrite: bool = False
    save: bool = True
    answering: Answering = in_this_process

    def run(self, on_batch: Callable[[Sequence[Result]], None]) -> Summary:
        """Do the run, go on with it, or find it done; in each case, write all its rows."""
        started = time.monotonic()
        if self.output:
            check_output(self.output, self.pairs)
        survey = Survey.of(self.pairs)
        columns = columns_of(self.pairs, survey)
        job = self.engine.job(self.pairs.digest(), self.options)
        run = self.engine.describe_run(job, self.options)
        with open_journal(runs_folder() / job, run.id, survey.rows) as journal, ExitStack() as held:
            run = replace(run, id=journal.run_id)
            output = self.output or Path(f"{self.pairs.path.resolve().name.split('.')[0]}.enriched.{run.id}.jsonl")
            held.enter_context(sole_writer(output))
            if not self.overwrite and not _holds_only(output, journal, columns):
                raise taken(output)
            left = batched(islice(self.pairs, journal.rows, None), BATCH_SIZE)
            answers = self.answering(self.engine, left, self.options, run) if journal.rows < survey.rows else ()
            if journal.rows:
                journal.revise(self.engine.vetted)
            summary = Summary(run, output, resumed=journal.rows)
            with writer_for(output)(output, columns) as write, progress("Enriching", survey.rows) as advance:
                for results in _journalled(journal, answers):
                    write(results)
                    self._save(results, summary)
                    summary.count(results)
                    on_batch(results)
                    advance(len(results), f"{summary.rows:,} of {survey.rows:,} pairs")
        summary.seconds = time.monotonic() - started
        return summary

    def _save(self, results: Sequence[Result], summary: Summary) -> None:
        if self.save and self.engine.uses_graph and not summary.save_error:
            try:
                summary.new_edges += write_results(self.engine.connection, results)
            except GraphError as error:
                summary.save_error = str(error)
                notice(f"Writing to the graph failed, so only the file is written from here on. {error}")


def _journalled(journal: Journal, answers: Iterable[list[Result]]) -> Iterator[list[Result]]:
    yield from batched(journal, BATCH_SIZE)
    try:
        for results in answers:
            journal.append(results)
            yield results
    except GraphError as error:
        raise GraphError(f"{error}\nThe same command goes on after row {journal.rows:,}.") from error


def columns_of(pairs: Pairs, survey: Survey) -> Columns:
    return Columns(pairs.columns, survey.meta_types, survey.has_lone_sentences)


def check_output(output: Path, pairs: Pairs) -> None:
    writer_for(output)
    check_target(output, overwrite=True)
    if output.exists() and any(map(output.samefile, pairs.files)):
        raise InputError(f"{output} is the input, which is never overwritten. Choose another -o.")


def taken(output: Path) -> InputError:
    return InputError(f"{output} exists and holds something else. Choose another -o, or add --overwrite.")


def _holds_only(output: Path, journal: Journal, columns: Columns) -> bool:
    """Whether nothing is lost by writing the file again: it is the start of what this run writes."""
    if not output.exists():
        return True
    with draft_folder(journal.path) as folder:
        again = folder / output.name
        with writer_for(again)(again, columns) as write:
            for results in batched(journal, BATCH_SIZE):
                write(results)
        with output.open("rb") as theirs, again.open("rb") as ours:
            return all(block == ours.read(len(block)) for block in iter(lambda: theirs.read(1 << 20), b""))
