// Delete those of these concepts that have no edge left.
// Takes: $uris
MATCH (concept:Concept) WHERE concept.uri IN $uris AND NOT EXISTS { (concept)--() }
DELETE concept
