// The predictions of a triple, in any word form.
// Takes:   $triple (its key)
// Returns: key
MATCH (claim:Claim {triple: $triple, predicted: true})
RETURN claim.key AS key
