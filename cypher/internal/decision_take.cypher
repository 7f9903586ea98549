// Delete the decision on a triple, if there is one, and hand back the facts that it withheld.
// Takes:   $triple
// Returns: verdict, withheld
OPTIONAL MATCH (decision:Decision {triple: $triple})
WITH decision, decision.verdict AS verdict, [(decision)-[:WITHHOLDS]->(fact) | fact] AS facts
WITH decision, verdict, facts, [fact IN facts | properties(fact)] AS withheld
FOREACH (fact IN facts | DETACH DELETE fact)
DELETE decision
RETURN verdict, withheld
