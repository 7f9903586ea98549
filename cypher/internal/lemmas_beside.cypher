// The known English concepts whose lemmas come just before and after these, with the same first three letters.
// Takes:   $lemmas, $count (on each side)
// Returns: sought, lemma, name
UNWIND $lemmas AS sought
CALL (sought) {
  MATCH (concept:Concept) WHERE sought <= concept.lemma < left(sought, 3) + '\uFFFF'
    AND concept.language = 'en' AND EXISTS { (concept)-[edge]-() WHERE edge.status <> 'predicted' }
  RETURN concept ORDER BY concept.lemma, concept.name LIMIT $count
  UNION ALL
  MATCH (concept:Concept) WHERE left(sought, 3) <= concept.lemma < sought
    AND concept.language = 'en' AND EXISTS { (concept)-[edge]-() WHERE edge.status <> 'predicted' }
  RETURN concept ORDER BY concept.lemma DESC, concept.name LIMIT $count
}
RETURN sought, concept.lemma AS lemma, concept.name AS name
