"""ConceptNet's own API, in the JSON shape of its version 5.7.

As there, a problem with a look-up comes with status 200 and an `error` in the body, and a limit is cut to its range.
"""

from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Query, Request

from kgservice.api.kg import KG
from kgservice.errors import InputError
from kgservice.lookups.assertions import Assertion, End, find_assertions
from kgservice.lookups.terms import Term
from kgservice.records import CONCEPTNET
from kgservice.service.routes import Service, await_index
from kgservice.text.clauses import SAID_BACKWARDS, VERBS, as_clause
from kgservice.vocabulary.relations import SYMMETRIC
from kgservice.vocabulary.terms import concept_uri, normalise

CONTEXT = {"@context": ["http://api.conceptnet.io/ld/conceptnet5.7/context.ld.json"]}
MAX_LIMIT, MAX_OFFSET, MAX_RELATED = 1000, 100_000, 100
NOT_KEPT = ("source", "sources", "dataset", "uri", "grouped")

Json = dict[str, Any]
Uri = Annotated[str, Query(description="A URI such as /c/en/dog, or its start, such as /c/en.")]
Predictions = Annotated[bool, Query(description="Add accepted and predicted edges, after the facts.")]

router = APIRouter(tags=["ConceptNet's API"])


@router.get("/c/{language}/{term:path}")
def node(
    kg: Service,
    request: Request,
    language: str,
    term: str,
    offset: int = 0,
    limit: int = 20,
    predictions: Predictions = False,
) -> Json:
    """A term's edges, the heaviest first."""
    uri = f"/c/{language}/{term.strip('/')}"
    page = _page(kg, request, {"node": uri}, offset, limit, predictions) | {"@id": uri}
    is_empty = not (page["edges"] or page.keys() & {"view", "error"})
    return page | _error(404, f"{uri!r} is not a node in ConceptNet.") if is_empty else page


@router.get("/r/{name:path}")
def relation(
    kg: Service, request: Request, name: str, offset: int = 0, limit: int = 20, predictions: Predictions = False
) -> Json:
    """A relation's edges, the heaviest first."""
    return _page(kg, request, {"rel": f"/r/{name}"}, offset, limit, predictions) | {"@id": f"/r/{name}"}


@router.get("/query")
@router.get("/search", include_in_schema=False)
def query(
    kg: Service,
    request: Request,
    start: Uri = "",
    end: Uri = "",
    node: Uri = "",
    other: Uri = "",
    rel: str = "",
    offset: int = 0,
    limit: int = 50,
    predictions: Predictions = False,
) -> Json:
    """The edges that match all criteria."""
    given = {"start": start, "end": end, "node": node, "other": other, "rel": rel}
    criteria = {name: value for name, value in given.items() if value}
    return _page(kg, request, criteria, offset, limit, predictions) | {"@id": _url("/query", criteria)}


@router.get("/related/c/{language}/{term:path}")
def related(kg: Service, language: str, term: str, filter: Uri = "", limit: int = 50) -> Json:
    """The term itself, and then those nearest to it in its language."""
    uri = f"/c/{language}/{term.strip('/')}"
    await_index(kg)
    try:
        own = Term.parse(uri)
        near = kg.similar(uri, top=MAX_RELATED if filter.count("/") > 2 else _within(limit, 1, MAX_RELATED))
    except InputError as error:
        return {"@id": uri, "related": []} | _error(404, str(error))
    weights = {concept_uri(own.name, own.language): 1.0} | {neighbour.uri: neighbour.cosine for neighbour in near}
    found = [{"@id": key, "weight": w} for key, w in weights.items() if f"{key}/".startswith(f"{filter.rstrip('/')}/")]
    return {"@id": uri, "related": found[: _within(limit, 0, MAX_RELATED)], "vectors": kg.engine.vectors_name}


@router.get("/relatedness")
def relatedness(kg: Service, node1: Uri = "", node2: Uri = "") -> Json:
    """The cosine of two terms' vectors. Without a vector it is 0, and `error` says why."""
    answer, engine = CONTEXT | {"@id": _url("/relatedness", {"node1": node1, "node2": node2})}, kg.engine
    if not (node1 and node2):
        return answer | _error(400, "Give two terms, as node1 and node2.")
    try:
        return answer | {"value": engine.similarity.cosine(node1, node2), "vectors": engine.vectors_name}
    except InputError as error:
        return answer | {"value": 0.0} | _error(404, str(error))


@router.get("/uri")
@router.get("/normalize", include_in_schema=False)
@router.get("/standardize", include_in_schema=False)
def standard_uri(text: str, language: str = "en") -> Json:
    """The URI of a word or phrase."""
    return CONTEXT | {"@id": concept_uri(normalise(text), language)}


def _page(kg: KG, request: Request, criteria: Mapping[str, str], offset: int, limit: int, predictions: bool) -> Json:
    offset, limit, engine = _within(offset, 0, MAX_OFFSET), _within(limit, 0, MAX_LIMIT), kg.engine
    try:
        if unknown := [name for name in NOT_KEPT if request.query_params.get(name, "false") != "false"]:
            raise InputError(f"This service cannot answer by {unknown[0]!r}. Use start, end, node, other and rel.")
        found = find_assertions(
            engine.connection, engine.blocklist, criteria, offset + limit + 1, predictions=predictions
        )
    except InputError as error:
        return {"edges": []} | _error(400, str(error))
    page: Json = CONTEXT | {"edges": [*map(_edge, found[offset : offset + limit])]}
    has_more = len(found) > offset + limit
    if has_more or offset:
        page["view"] = _view(request, offset, limit, has_more)
    return page


def _view(request: Request, offset: int, limit: int, has_more: bool) -> Json:
    def at(start: int) -> str:
        return _url(request.scope["path"], {**request.query_params, "offset": start, "limit": limit})

    view = {"@id": at(offset), "@type": "PartialCollectionView", "firstPage": at(0), "paginatedProperty": "edges"}
    if offset:
        view["previousPage"] = at(max(0, offset - limit))
    if has_more and 0 < limit <= MAX_OFFSET - offset:
        view["nextPage"] = at(offset + limit)
    return view


def _edge(edge: Assertion) -> Json:
    """An edge that is no fact says so in `status`, and in its `dataset` for programs that know only that."""
    start, end, relation = _node(edge.start), _node(edge.end), f"/r/{edge.relation}"
    source = quote(edge.origin if edge.status == "fact" else f"kgservice/{edge.status}/{edge.origin}")
    text = as_clause((f"[[{edge.start.name}]]", edge.relation, f"[[{edge.end.name}]]"))
    return {
        "@id": f"/a/[{relation}/,{start['@id']}/,{end['@id']}/]",
        "@type": "Edge",
        "start": start,
        "end": end,
        "rel": {"@id": relation, "@type": "Relation", "label": edge.relation.rpartition("/")[2]}
        | ({"symmetric": True} if edge.relation in SYMMETRIC else {}),
        "weight": next(number for number in (edge.weight, edge.score, 1.0) if number is not None),
        "surfaceText": "*" * (edge.relation in SAID_BACKWARDS) + text if edge.relation in VERBS else None,
        "dataset": f"/d/{source}",
        "license": "cc:by-sa/4.0" if edge.origin == CONCEPTNET else None,
        "sources": [{"@id": f"/s/resource/{source}", "@type": "Source", "contributor": f"/s/resource/{source}"}],
        "status": edge.status,
    }


def _node(end: End) -> Json:
    uri, name, sense = end
    found = {"@id": f"{uri}/{sense}".rstrip("/"), "@type": "Node", "label": name, "language": uri.split("/")[2]}
    part_of_speech, *details = sense.split("/")
    label = f"{part_of_speech}, {details[-1]}" if details[:1] in (["wn"], ["wp"]) else part_of_speech
    return found | {"term": uri} | ({"sense_label": label} if sense else {})


def _error(status: int, details: str) -> Json:
    return CONTEXT | {"error": {"status": status, "details": details}}


def _url(path: str, parameters: Mapping[str, object]) -> str:
    return f"{quote(path)}?{urlencode(parameters, safe='/')}"


def _within(number: int, least: int, most: int) -> int:
    return max(least, min(most, number))
