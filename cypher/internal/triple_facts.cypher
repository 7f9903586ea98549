// The facts that state a triple, in any word form.
// Takes:   $head and $tail (lemmas), $relation, $symmetric
// Returns: edge, an element id that is valid within the transaction
MATCH (head:Concept {lemma: $head, language: 'en'}), (tail:Concept {lemma: $tail, language: 'en'})
WITH head, tail
MATCH (head)-[edge {status: 'fact'}]-(tail)
WHERE type(edge) = $relation AND ($symmetric OR startNode(edge) = head)
RETURN DISTINCT elementId(edge) AS edge
