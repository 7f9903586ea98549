// The best-supported predicted edges, each with texts that gave it.
// Takes:   $limit = 25
// Returns: head, relation, tail, score, support, origin, texts
MATCH (claim:Claim {predicted: true})
WITH DISTINCT claim.head_uri AS uri
MATCH (head:Concept {uri: uri})-[edge {status: 'predicted'}]->(tail)
WITH head, edge, tail ORDER BY edge.support DESC, edge.score DESC, edge.key LIMIT $limit
RETURN head.name AS head, type(edge) AS relation, tail.name AS tail,
       edge.score AS score, edge.support AS support, edge.origin AS origin,
       COLLECT {
         MATCH (:Claim {key: edge.key})<-[:USES]-(:Path)<-[:HAS_PATH]-(pair:Pair)
         RETURN DISTINCT pair.text_a + ' / ' + pair.text_b AS texts ORDER BY texts LIMIT 2
       } AS texts
