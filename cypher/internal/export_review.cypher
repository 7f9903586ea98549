// The undecided predictions, one row for each triple, the most supported first.
// Takes: filters, each of which may be null: $run, $relations, $origins, $min_score
MATCH (claim:Claim {predicted: true})
WHERE NOT EXISTS { (:Decision {triple: claim.triple}) }
  AND ($relations IS NULL OR claim.relation IN $relations)
  AND ($origins IS NULL OR claim.origin IN $origins)
  AND ($run IS NULL OR EXISTS { (claim)<-[:HAS_PAIR|HAS_PATH|USES|REFINED*1..3]-(run:Run) WHERE run.id = $run })
MATCH (claim)<-[use]-(user)
OPTIONAL MATCH (user)<-[:HAS_PATH]-(pair:Pair)
WITH claim, use, pair.text_a + ' / ' + pair.text_b AS texts
ORDER BY use.score DESC, texts, claim.key
WITH claim.triple AS triple, collect(claim)[0] AS best, max(use.score) AS score, count(DISTINCT texts) AS support,
     coalesce(collect(texts)[0], 'refines ' + min(use.refines)) AS example
WHERE $min_score IS NULL OR score >= $min_score
WITH *, EXISTS {
  MATCH (head:Concept {uri: best.head_uri}), (tail:Concept {uri: best.tail_uri})
  MATCH (one:Concept {lemma: head.lemma, language: 'en'}), (other:Concept {lemma: tail.lemma, language: 'en'})
  WITH one, other
  MATCH (one)-[fact {status: 'fact'}]->(other) WHERE type(fact) = best.relation
} AS known
RETURN best.head AS head, best.relation AS relation, best.tail AS tail, support, score, 'predicted' AS status,
       best.origin AS origin, example, CASE WHEN known THEN 'also a fact, which a rejection takes out too' END AS note
ORDER BY support DESC, score DESC, triple
