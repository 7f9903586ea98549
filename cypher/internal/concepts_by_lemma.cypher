// The English concepts with these lemmas. One that only predictions touch does not count.
// Takes:   $lemmas
// Returns: lemma, names
UNWIND $lemmas AS lemma
MATCH (concept:Concept {lemma: lemma})
WHERE concept.language = 'en' AND EXISTS { (concept)-[edge]-() WHERE edge.status <> 'predicted' }
RETURN lemma, collect(concept.name) AS names
