"""How many paths a method finds, how long they are, and of which relations: the paper's tables 1 and 4."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kgservice.evaluation import published
from kgservice.evaluation.report import Report, Row, Table, percent
from kgservice.evaluation.systems import System, examples
from kgservice.records import DataSetName, Edge
from kgservice.vocabulary.relations import VAGUE


def statistics_report(systems: Sequence[System], beside: DataSetName | None, seed: int) -> Report:
    dataset, where = (beside.value, f" on {beside.label}") if beside else ("", "")
    for system in systems if beside else ():
        system.remark_on_cap()
    links = [_links(system, dataset) for system in systems]
    tables = [
        Table(
            "links",
            f"Links{where} (table 1)",
            links,
            "The paper counts all paths of all rows: IKAT's 719, or ARC's 444. It states most counts in thousands.",
            plotted=("linked", "paper_linked"),
        ),
        Table(
            "hops",
            f"Hops{where}, and the percentage of paths with each number (table 1)",
            [_hops(system, dataset) for system in systems],
        ),
        Table(
            "relations",
            f"The commonest relations{where}, in percent of edges (table 4)",
            [_commonest(system, dataset) for system in systems],
        ),
        Table("relation_shares", f"All relations{where}, in percent of edges", _shares(systems), detail=True),
        Table(
            "replaced",
            f"Vague relations replaced{where}, in percent",
            [row for system in systems for row in _replaced(system, dataset)],
        ),
    ]
    return Report(
        "Path statistics", tables, [system.path for system in systems], seed, links[0], {}, examples(systems, seed)
    )


def _links(system: System, dataset: str) -> Row:
    results = system.results
    return {
        "method": system.name,
        "rows": len(results),
        "concept_pairs": sum(len(result.concepts_a) * len(result.concepts_b) for result in results) or None,
        "paper_concept_pairs": published.CONCEPT_PAIRS.get(dataset),
        "linked": sum(len({(path.source, path.target) for path in result.paths}) for result in results),
        "paper_linked": published.LINKED.get(dataset, {}).get(system.method),
        "paths": sum(len(result.paths) for result in results),
    }


def _hops(system: System, dataset: str) -> Row:
    lengths = [len(path.edges) for result in system.results for path in result.paths]
    counts = Counter(min(length, 3) for length in lengths)
    return {
        "method": system.name,
        "hops": round(sum(lengths) / len(lengths), 3) if lengths else None,
        "paper": published.HOPS.get(dataset, {}).get(system.method),
        **{name: percent(counts[n], len(lengths)) for n, name in enumerate(("one", "two", "three_or_more"), 1)},
    }


def _commonest(system: System, dataset: str) -> Row:
    counts = _relations(system)
    ours = ", ".join(f"{relation} {100 * count / counts.total():.0f}" for relation, count in counts.most_common(3))
    return {"method": system.name, "ours": ours, "paper": published.RELATIONS.get(dataset, {}).get(system.method)}


def _shares(systems: Sequence[System]) -> list[Row]:
    counts = {system.name: _relations(system) for system in systems}
    return [
        {"relation": relation, **{name: percent(own[relation], own.total()) for name, own in counts.items()}}
        for relation, _ in sum(counts.values(), Counter[str]()).most_common()
    ]


def _replaced(system: System, dataset: str) -> Iterator[Row]:
    replaced = Counter(edge.first_relation for edge in _edges(system) if edge.refines)
    vague = replaced + _relations(system)
    for relation in sorted(VAGUE, reverse=True) if replaced else ():
        yield {
            "method": system.name,
            "relation": relation,
            "edges": vague[relation],
            "replaced": percent(replaced[relation], vague[relation]),
            "paper": published.REPLACED.get(dataset, {}).get(relation),
        }


def _relations(system: System) -> Counter[str]:
    return Counter(edge.relation for edge in _edges(system))


def _edges(system: System) -> Iterator[Edge]:
    return (edge for result in system.results for path in result.paths for edge in path.edges)
