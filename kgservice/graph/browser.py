"""Links into Neo4j Browser."""

from urllib.parse import quote

from kgservice.graph.address import Address
from kgservice.graph.server import PrivateServer


def run_query(run_id: str) -> str:
    """Draws the edges of a run."""
    return (
        f"MATCH (:Run {{id: {literal(run_id)}}})-->()-->()-->(c:Claim), "
        "p = (:Concept {uri: c.head_uri})-[{key: c.key}]->() RETURN p LIMIT 100"
    )


def literal(text: str) -> str:
    """Quote a text for Cypher. Browser's address takes no parameters."""
    return "'" + text.replace("\\", "\\u005C\\u005C").replace("'", "\\'") + "'"


def browser_url(address: Address, query: str) -> str:
    """The address that fills in the server, the user and a query. The password is never part of it."""
    server = address.uri.replace("://", f"://{address.user}@")
    return f"{address.browser}/browser/?dbms={server}&cmd=edit&arg={quote(query, safe=':,')}"


def browser_hint(address: Address, query: str) -> list[str]:
    if address.browser is None:
        return [f"To see them, run this in your server's Neo4j Browser: {query}"]
    return [
        f"Neo4j Browser: {browser_url(address, query)}",
        f"Log in as {address.user}, with the password in {PrivateServer().password_file}",
    ]
