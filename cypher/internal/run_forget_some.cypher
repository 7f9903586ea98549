// Delete some of a run's pairs or refinements. A refining run starts afresh if it is run again.
// Takes:   $run, $limit
// Returns: parts (how many went), claims (the keys of those that they used)
MATCH (run:Run {id: $run})
REMOVE run.cursor SET run.examined = 0
WITH run
MATCH (run)-[link]->(part)
WITH link, part LIMIT $limit
OPTIONAL MATCH (part)-[:HAS_PATH]->(path:Path)
OPTIONAL MATCH (path)-[:USES]->(claim:Claim)
WITH collect(DISTINCT link) AS links, collect(DISTINCT CASE WHEN part:Pair THEN part END) AS pairs,
     collect(DISTINCT path) AS paths, collect(DISTINCT CASE WHEN part:Claim THEN part.key ELSE claim.key END) AS claims
FOREACH (link IN links | DELETE link)
FOREACH (node IN paths + pairs | DETACH DELETE node)
RETURN size(links) AS parts, claims
