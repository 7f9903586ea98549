// The concepts that most pairs' paths go through: what the enriched texts are about.
// Takes:   $run = null, $limit = 25
// Returns: concept, pairs, edges (distinct ones on those paths), degree (in the whole graph)
MATCH (run:Run)-[:HAS_PAIR]->(pair:Pair)-[:HAS_PATH]->(:Path)-[:USES]->(claim:Claim)
WHERE $run IS NULL OR run.id = $run
UNWIND [claim.head_uri, claim.tail_uri] AS uri
WITH uri, count(DISTINCT [pair.text_a, pair.text_b]) AS pairs, count(DISTINCT claim.triple) AS edges
MATCH (concept:Concept {uri: uri})
RETURN concept.name AS concept, pairs, edges, COUNT { (concept)--() } AS degree
ORDER BY pairs DESC, edges DESC, concept LIMIT $limit
