// Takes: $triple (its key), $decision as {head, relation, tail, verdict}
CREATE (decision:Decision {triple: $triple})
SET decision += $decision
