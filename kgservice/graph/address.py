"""Where a Neo4j server is, and how to log in."""

import os
from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Address:
    uri: str
    password: str = field(repr=False)
    user: str = "neo4j"
    database: str | None = "neo4j"  # None is the server's default.
    browser: str | None = None  # Known only for the private server.

    @classmethod
    def outside(cls) -> Self | None:
        """The server that the environment names. Plain NEO4J_URI may belong to another program."""
        if not (uri := os.environ.get("KG_NEO4J_URI")):
            return None
        return cls(
            uri,
            os.environ.get("KG_NEO4J_PASSWORD", ""),
            os.environ.get("KG_NEO4J_USER") or "neo4j",
            os.environ.get("KG_NEO4J_DATABASE") or None,
        )
