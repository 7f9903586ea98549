// Takes:   $uris
// Returns: ids, their concepts' element ids in the same order, with '' for those that are not there
UNWIND $uris AS uri
OPTIONAL MATCH (concept:Concept {uri: uri})
RETURN collect(coalesce(elementId(concept), '')) AS ids
