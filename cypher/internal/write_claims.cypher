// Takes: $claims as {key, head, relation, tail, head_uri, tail_uri, triple, origin, model, predicted}
UNWIND $claims AS row
MERGE (claim:Claim {key: row.key})
ON CREATE SET claim = row
