"""Failures that a user can mend. Each message names the cause and the way out."""


class KgError(Exception):
    """The root of all expected failures; the command line prints these without a traceback."""


class InputError(KgError):
    """A file, text or option cannot be used."""


class SetupError(KgError):
    """A model or runtime is missing and cannot be fetched."""


class GraphError(KgError):
    """Neo4j cannot be started or reached, or it refuses a query."""


class ServerFailedError(GraphError):
    """Neo4j runs, but its database does not until it is started again."""


class TooLargeError(InputError):
    """Input is past a stated limit of size."""


class NotFoundError(InputError):
    """There is no such thing in the graph."""


class UnknownTermError(NotFoundError):
    """The graph does not know a term. That is not the same as a term with no edges."""
