"""The RANDOM class of the CO-NNECT paper's appendix."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from random import Random

from kgservice.loaders.cn100k import Triple

ATTEMPTS_PER_PAIR = 20  # A tiny set may have no unrelated pairs at all.


def random_pairs(
    triples: Sequence[Triple], count: int, random: Random, *, related: Collection[tuple[str, str]]
) -> list[tuple[str, str]]:
    """Draw pairs that are not in `related`.

    Half are true pairs turned around. The others have one end replaced by that of another triple
    with the same relation, so that word classes alone do not give them away.
    """
    by_relation = defaultdict(list)
    for triple in triples:
        by_relation[triple.relation].append(triple)
    pairs: dict[tuple[str, str], None] = {}
    for _ in range(count * ATTEMPTS_PER_PAIR):
        if len(pairs) == count:
            break
        head, relation, tail, _ = random.choice(triples)
        other = random.choice(by_relation[relation])
        pair = random.choice([(other.head, tail), (head, other.tail)]) if len(pairs) % 2 else (tail, head)
        if pair not in related and pair[0] != pair[1]:
            pairs[pair] = None
    return list(pairs)
