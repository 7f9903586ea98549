"""Do a method's paths help on the user's own data? Its coverage, and a linear probe of a label."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.preprocessing import normalize

from kgservice.errors import InputError
from kgservice.evaluation.report import Report, Row, Table, percent
from kgservice.evaluation.similarity import as_path
from kgservice.evaluation.systems import System, examples, shared_rows, texts_key, triples_of
from kgservice.evaluation.uncertainty import Resampling
from kgservice.loaders.tables import as_text
from kgservice.models.minilm import MiniLM
from kgservice.progress import notice
from kgservice.records import Result
from kgservice.vocabulary.relations import WEAK

FOLDS = 5
MAX_CLASSES = 100
EDGES = 15  # The best of a pair. With more, the mean of their vectors says little.
INVERSE_PENALTY = 3.0


def comparison_report(systems: Sequence[System], label: str | None, device: str, seed: int) -> Report:
    shared = shared_rows(systems)
    coverage = [
        _coverage(system, results, seed) for system, results in zip(systems, zip(*shared, strict=True), strict=True)
    ]
    note = "Covered: the percentage of pairs with a path. Specific: that of edges with no vague relation."
    tables = [Table("coverage", "Coverage", coverage, note, plotted=("covered", "specific"))]
    if label:
        tables += _probe_tables(systems, _labelled(shared, label), label, MiniLM(device), seed)
    inputs = [system.path for system in systems]
    return Report("Methods on your data", tables, inputs, seed, examples=examples(systems, seed))


def _coverage(system: System, results: Sequence[Result], seed: int) -> Row:
    edges = [triple for result in results for triple in triples_of(result)]
    return {
        "method": system.name,
        "pairs": len(results),
        "covered": Resampling(seed).estimate(
            {index: (100 * bool(result.paths), 1) for index, result in enumerate(results)}
        ),
        "edges_per_pair": round(len(edges) / len(results), 2),
        "distinct_edges": len(set(edges)),
        "specific": percent(sum(relation not in WEAK for _, relation, _ in edges), len(edges)),
    }


Labelled = list[tuple[str, tuple[Result, ...]]]


def _labelled(shared: Sequence[tuple[Result, ...]], column: str) -> Labelled:
    """Letter case tells neither columns nor labels apart."""

    def label(rows: Sequence[Result]) -> str:
        cells = (cell for row in rows for name, cell in row.meta.items() if name.casefold() == column.casefold())
        return as_text(next(cells, None)).casefold()

    labelled = [(name, rows) for rows in shared if (name := label(rows))]
    if not labelled:
        columns = sorted({name for rows in shared for row in rows for name in row.meta})
        raise InputError(
            f"No row has a value for {column!r} in its meta. The rows have: {', '.join(columns) or 'none'}."
        )
    counts = Counter(name for name, _ in labelled)
    classes = {name for name, count in counts.items() if count >= FOLDS}
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(
            f"A probe needs 2 to {MAX_CLASSES} labels with {FOLDS} rows or more, and {column!r} has {len(classes):,}. "
            "Choose another column, or group its values."
        )
    kept = [(name, rows) for name, rows in labelled if name in classes]
    if left_out := len(shared) - len(kept):
        notice(f"The probe leaves out {left_out:,} rows, which have no label or one with under {FOLDS} rows.")
    return kept


def _probe_tables(systems: Sequence[System], labelled: Labelled, column: str, minilm: MiniLM, seed: int) -> list[Table]:
    labels = np.array([name for name, _ in labelled])
    by_system = list(zip(*(rows for _, rows in labelled), strict=True))
    folds = _folds(by_system[0], labels, seed)

    def predicted(*blocks: object) -> np.ndarray:
        model = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000)
        return np.asarray(cross_val_predict(model, sparse.hstack(blocks, "csr"), labels, cv=folds))

    texts = _text_features(by_system[0], minilm)
    guesses = {
        "the commonest label": np.full(len(labels), Counter(labels).most_common(1)[0][0]),
        "text alone": predicted(texts),
    }
    for system, results in zip(systems, by_system, strict=True):
        paths = _path_features(results, minilm)
        guesses[f"with {system.name}"] = predicted(texts, paths)
        guesses[f"with {system.name}, shuffled"] = predicted(
            texts, paths[np.random.default_rng(seed).permutation(len(labels))]
        )
    right = {name: {i: (100.0 * hit, 1) for i, hit in enumerate(guess == labels)} for name, guess in guesses.items()}
    rows: list[Row] = [
        {
            "input": name,
            "accuracy": Resampling(seed).estimate(right[name]),
            "macro_f1": percent(f1_score(labels, guess, average="macro")),
        }
        for name, guess in guesses.items()
    ]
    first, *others = names = [f"with {system.name}" for system in systems]
    contrasts = [(name, control) for name in names for control in ("text alone", f"{name}, shuffled")]
    tests = [
        {"input": one, "against": other, **Resampling(seed).paired(right[one], right[other])}
        for one, other in [*contrasts, *((first, other) for other in others)]
    ]
    note = (
        f"Logistic regression on MiniLM vectors, in {FOLDS} folds over {len(labels):,} rows. "
        "Paths help only if they beat both the text alone and their shuffled selves."
    )
    return [
        Table("probe", f"A linear probe of {column}, in percent", rows, note, plotted=("accuracy", "macro_f1")),
        Table("probe_tests", "Its accuracy: paired tests", tests),
    ]


def _folds(results: Sequence[Result], labels: np.ndarray, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows that share a text, in the column that repeats most, stay in one fold: it could give their label away."""
    columns = zip(*map(texts_key, results), strict=True)
    groups = min(
        (texts for texts in columns if len(set(texts)) >= 2 * FOLDS), key=lambda texts: len(set(texts)), default=()
    )
    splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed)
    folds = list(splitter.split(labels, labels, groups)) if groups else []
    if not folds or any(len(set(labels[training])) < 2 or not len(test) for training, test in folds):
        raise InputError(
            f"Too few different texts for a probe. It needs {2 * FOLDS} or more, and several for each label."
        )
    return folds


def _text_features(results: Sequence[Result], minilm: MiniLM) -> sparse.csr_array:
    vectors = minilm.vectors(text for result in results for text in (result.text_a, result.text_b))
    first = np.array([vectors[result.text_a] for result in results])
    second = np.array([vectors[result.text_b] for result in results])
    return sparse.csr_array(np.hstack([first, second, abs(first - second), normalize(first * second)]))


def _path_features(results: Sequence[Result], minilm: MiniLM) -> sparse.csr_array:
    """The mean vector of a pair's edges, and how often each relation occurs."""
    edges = [triples_of(result)[:EDGES] for result in results]
    phrases = [[as_path([triple]) for triple in triples] or ["no path"] for triples in edges]
    vectors = minilm.vectors(phrase for some in phrases for phrase in some)
    means = np.array([np.mean([vectors[phrase] for phrase in some], axis=0) for some in phrases])
    relations = DictVectorizer().fit_transform(
        Counter([relation for _, relation, _ in triples] or [""]) for triples in edges
    )
    return sparse.csr_array(sparse.hstack([normalize(means), normalize(relations)]))
