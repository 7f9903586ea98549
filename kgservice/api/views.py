"""What the API returns: plain records, which also turn into pandas, NetworkX and a notebook's drawing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar, overload

from kgservice.records import Answer, Path, RelevantFact, Result, Statement
from kgservice.runs.survey import meta_types
from kgservice.runs.writers import OWN_COLUMNS, Columns, triples_text

if TYPE_CHECKING:
    import networkx
    import pandas

Item = TypeVar("Item")
Edge = dict[str, Any]


class _Viewable:
    def _records(self) -> list[Any]:
        raise NotImplementedError

    def _title(self) -> str:
        return ""

    @property
    def edges(self) -> "Rows[Edge]":
        """A row for each edge, with the `id` of the pair that gave it, if one did."""
        return Rows(edge for _, edges in _chains(self._records()) for edge in edges)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each record."""
        import pandas

        return pandas.DataFrame(_table(self._records()))

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Each edge once, in its true direction, with its `relation`, `status`, `origin`, and `score` or `weight`."""
        import networkx

        graph = networkx.MultiDiGraph()
        # Where several pairs gave an edge, the best comes last, and stays.
        for edge in sorted(self.edges, key=lambda edge: edge.get("score") or 0):
            head, tail, key = edge.pop("head"), edge.pop("tail"), f"{edge['relation']} ({edge.get('origin')})"
            graph.add_edges_from(
                [(head, tail, key, {name: value for name, value in edge.items() if value is not None})]
            )
        return graph

    def _repr_html_(self) -> str:
        from kgservice.api.notebook import MAX_ROWS, as_html

        records = self._records()
        return as_html(self._title(), records, _table(records[:MAX_ROWS]), list(_chains(records)))


class Rows(list[Item], _Viewable):
    """A list of records."""

    def _records(self) -> list[Any]:
        return self

    @overload
    def __getitem__(self, index: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows[Item]": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Item | Rows[Item]":
        return Rows(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)


class Linked(Result, _Viewable):
    """A pair with its paths."""

    @classmethod
    def of(cls, result: Result) -> Self:
        facts = None if result.facts is None else Rows(result.facts)
        return replace(cls(**vars(result)), paths=Rows(result.paths), facts=facts)

    def _records(self) -> list[Any]:
        return [self]


class FrameResults(Rows[Linked]):
    """The results for a DataFrame's rows."""

    def __init__(self, results: Iterable[Linked], frame: "pandas.DataFrame") -> None:
        super().__init__(results)
        self._frame, self._in_order = frame.copy(), list(self)

    def to_pandas(self) -> "pandas.DataFrame":
        """The frame as it was given, index and all, with the results' columns added."""
        import pandas

        columns = Columns(("id", "text_a", "text_b"), {})
        own = pandas.DataFrame([*map(columns.cells, self._in_order)], self._frame.index, [*columns.types])
        return self._frame.assign(
            **{f"kg_{name}" if name in self._frame else name: own[name].array for name in OWN_COLUMNS}
        )


class Answered(Answer, _Viewable):
    """A question with its answer. Its table and its graph are those of its paths."""

    def _records(self) -> list[Any]:
        return self.paths

    def _title(self) -> str:
        label = self.answer or ""
        return f"{self.question} {self.choices[label]} ({self.probabilities[label]:.0%})"


def _chains(records: Iterable[Any]) -> Iterator[tuple[str, list[Edge]]]:
    """Each path or lone edge, with the concept that it starts from."""
    for record in records:
        match record:
            case Result():
                for start, edges in _chains([*record.paths, *(record.facts or ())]):
                    yield start, [{"id": record.id, **edge} for edge in edges]
            case Path():
                yield record.source, [dict(vars(edge)) for edge in record.edges]
            case Statement() | RelevantFact():
                yield record.head, [dict(vars(record))]
            case {"head": str(head), "relation": str(), "tail": str()}:
                yield head, [dict(record)]
            case dict() | list():  # A row of Cypher, which may hold edges and paths.
                yield from _chains(record.values() if isinstance(record, dict) else record)


def _table(records: list[Any]) -> list[Mapping[str, Any]]:
    if records and isinstance(records[0], Result):
        has_facts = any(result.facts is not None for result in records)
        columns = Columns(("id", "text_a", "text_b"), meta_types([result.meta for result in records], {}), has_facts)
        return [dict(zip(columns.types, columns.cells(result), strict=True)) for result in records]
    return [*map(_row, records)]


def _row(record: Any) -> Mapping[str, Any]:
    if isinstance(record, Path):
        return vars(record) | {"edges": triples_text(record)}
    return record if isinstance(record, Mapping) else vars(record)
