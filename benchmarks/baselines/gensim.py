"""gensim's exact search, on vectors that are saved in its own format."""

from collections.abc import Callable

from gensim.models import KeyedVectors


def prepare(file: str) -> Callable[..., list[str]]:
    vectors = KeyedVectors.load(file, mmap="r")
    vectors.fill_norms()
    return lambda *terms: [key for key, _ in vectors.most_similar([term.replace(" ", "_") for term in terms])]
