// The concepts with these lemmas, those with the most edges first.
// Takes:   $lemmas, $language
// Returns: uri, name, lemma
MATCH (concept:Concept) WHERE concept.lemma IN $lemmas AND concept.language = $language
RETURN concept.uri AS uri, concept.name AS name, concept.lemma AS lemma
ORDER BY COUNT { (concept)--() } DESC, name
