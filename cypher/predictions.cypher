// The best-supported predicted edges, each with texts that gave it.
// Takes:   $limit = 25
// Returns: head, relation, tail, score, support, origin, texts
MATCH (claim:Claim {predicted: true})
MATCH (head:Concept {uri: claim.head_uri}), (tail:Concept {uri: claim.tail_uri})
WITH claim, head, tail
MATCH (head)-[edge {key: claim.key, status: 'predicted'}]->(tail)
WITH claim, edge ORDER BY edge.support DESC, edge.score DESC, claim.key LIMIT $limit
RETURN claim.head AS head, claim.relation AS relation, claim.tail AS tail,
       edge.score AS score, edge.support AS support, edge.origin AS origin,
       COLLECT {
         MATCH (claim)<-[:USES]-(:Path)<-[:HAS_PATH]-(pair:Pair)
         RETURN DISTINCT pair.text_a + ' / ' + pair.text_b AS texts ORDER BY texts LIMIT 2
       } AS texts
