// The texts whose paths hold an edge.
// Takes:   $head, $relation, $tail, $limit = 25
// Returns: run, id, text_a, text_b, origin, score
MATCH (claim:Claim {head: toLower($head), relation: $relation, tail: toLower($tail)})
MATCH (claim)<-[use:USES]-(:Path)<-[:HAS_PATH]-(pair:Pair)<-[:HAS_PAIR]-(run:Run)
RETURN run.id AS run, pair.id AS id, pair.text_a AS text_a, pair.text_b AS text_b,
       claim.origin AS origin, max(use.score) AS score
ORDER BY score DESC, run, id LIMIT $limit
