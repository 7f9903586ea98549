// Takes:   $concepts as [uri, name, language, lemma]
// Returns: ids, their element ids in the same order
UNWIND $concepts AS row
MERGE (concept:Concept {uri: row[0]})
ON CREATE SET concept.name = row[1], concept.language = row[2], concept.lemma = row[3]
RETURN collect(elementId(concept)) AS ids
