"""Links into Neo4j Browser."""

from urllib.parse import quote

from kgservice.graph.address import Address
from kgservice.graph.server import PrivateServer


def browser_url(address: Address, query: str) -> str:
    """The address that fills in the server, the user and a query. The password is never part of it."""
    server = address.uri.replace("://", f"://{address.user}@")
    return f"{address.browser}/browser/?dbms={server}&cmd=edit&arg={quote(query, safe=':,')}"


def browser_hint(address: Address, query: str) -> list[str]:
    if address.browser is None:
        return [f"Run this in your server's Neo4j Browser: {query}"]
    return [
        f"Neo4j Browser: {browser_url(address, query)}",
        f"Log in as {address.user}, with the password in {PrivateServer().password_file}; then run the query.",
    ]
