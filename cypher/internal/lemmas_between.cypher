// The lemmas that have an edge to each of these two.
// Takes:   $source, $target, $language
// Returns: lemmas
WITH COLLECT { MATCH (:Concept {lemma: $source, language: $language})--(other) RETURN other.lemma } AS near
MATCH (:Concept {lemma: $target, language: $language})--(other) WHERE other.lemma IN near
RETURN collect(DISTINCT other.lemma) AS lemmas
