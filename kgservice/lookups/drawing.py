"""Queries for Neo4j Browser to draw. Its address takes no parameters, so values are written into them."""

from kgservice.graph.connection import Connection
from kgservice.lookups.terms import Term, require_known
from kgservice.vocabulary.blocklist import Blocklist

SOME_FACTS = "MATCH p = (:Concept)-[{status: 'fact'}]->(:Concept) RETURN p LIMIT 50"


def first_query(connection: Connection, typed: str | None) -> str:
    """Draws a term's edges, or else those of the latest run, or else any."""
    if typed is None:
        return next((run_query(row["run"]) for row in connection.read("run_latest")), SOME_FACTS)
    blocklist = Blocklist.load()
    term = Term.parse(typed, blocklist)
    require_known(connection, blocklist, term)
    return (
        f"MATCH p = (c:Concept {{lemma: {literal(term.lemma)}, language: {literal(term.language)}}})-[e]-(other) "
        "WHERE other <> c RETURN p "
        "ORDER BY type(e) IN ['RelatedTo', 'HasContext'], coalesce(e.weight, e.score, 1.0) DESC LIMIT 20"
    )


def run_query(run_id: str) -> str:
    return (
        f"MATCH (:Run {{id: {literal(run_id)}}})-[*1..3]->(c:Claim) WITH DISTINCT c LIMIT 60 "
        "MATCH p = (:Concept {uri: c.head_uri})-[e]-(:Concept {uri: c.tail_uri}) WHERE type(e) = c.relation RETURN p"
    )


def literal(text: str) -> str:
    """Cypher reads \\u escapes before anything else, so a backslash is doubled as two of those."""
    return "'" + text.replace("\\", "\\u005C\\u005C").replace("'", "\\'") + "'"
