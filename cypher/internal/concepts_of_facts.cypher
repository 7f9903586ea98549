// The English concepts that a loaded fact touches, whether or not it is rejected for now.
// Returns: uri
CALL () {
  MATCH (concept:Concept) WHERE concept.uri STARTS WITH '/c/en/' AND EXISTS { (concept)-[{status: 'fact'}]-() }
  RETURN concept.uri AS uri
  UNION
  MATCH (withheld:Withheld) UNWIND [withheld.head, withheld.tail] AS uri
  RETURN uri
}
RETURN uri ORDER BY uri
