"""`kg enrich --sample`: some rows now, and how long all of them would take."""

import time
from dataclasses import dataclass
from random import Random

from kgservice.files import digest
from kgservice.iteration import batched
from kgservice.records import Result
from kgservice.runs.enrichment import BATCH_SIZE, Enrichment, check_output, columns_of, taken
from kgservice.runs.survey import Survey, distinct_words
from kgservice.runs.writers import writer_for


@dataclass(frozen=True)
class Preview:
    results: list[Result]
    total_rows: int
    seconds: tuple[float, float]  # The whole run should take between these.


def preview(enrichment: Enrichment, size: int) -> Preview:
    """Answer a seeded random sample. The graph is left as it is, and a file is written only if one is named."""
    engine, pairs, options, output = (
        enrichment.engine,
        enrichment.pairs,
        enrichment.options,
        enrichment.output,
    )
    if output:
        check_output(output, pairs)
        if output.exists() and output.stat().st_size and not enrichment.overwrite:
            raise taken(output)
    survey = Survey.of(pairs)
    chosen = set(Random(0).sample(range(survey.rows), min(size, survey.rows)))
    sample = [pair for index, pair in enumerate(pairs) if index in chosen]
    run = engine.describe_run(engine.job(digest(pairs.digest(), size), options), options)
    engine.prepare(options)

    started = time.monotonic()
    results = [result for batch in batched(sample, BATCH_SIZE) for result in engine.answer(batch, options, run)]
    seconds = time.monotonic() - started
    if output:
        with writer_for(output)(output, columns_of(pairs, survey)) as write:
            write(results)
    # The generator's work grows with the distinct words, and the rest with the rows.
    growth = sorted([distinct_words(pairs) / max(1, distinct_words(sample)), survey.rows / len(sample)])
    return Preview(results, survey.rows, (seconds * growth[0], seconds * growth[1]))
