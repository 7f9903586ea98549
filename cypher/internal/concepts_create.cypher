// Run it under the writers' lock.
// Takes:   $concepts, all new and distinct, as [uri, name, language, lemma]
// Returns: ids, their element ids in the same order
UNWIND $concepts AS row
CREATE (concept:Concept {uri: row[0], name: row[1], language: row[2], lemma: row[3]})
RETURN collect(elementId(concept)) AS ids
