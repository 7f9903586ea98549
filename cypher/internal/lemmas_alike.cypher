// The lemmas that start and end as this one does, and are about as long.
// Takes:   $lemma
// Returns: lemma
MATCH (concept:Concept)
WHERE concept.lemma STARTS WITH left($lemma, 1) AND right(concept.lemma, 2) = right($lemma, 2)
  AND abs(size(concept.lemma) - size($lemma)) <= 1
RETURN DISTINCT concept.lemma AS lemma
