// How much is stored.
// Returns: concepts, edges (facts and predictions), runs, vectors, decisions
RETURN COUNT { (:Concept) } AS concepts, COUNT { (:Concept)-[]->() } AS edges, COUNT { (:Run) } AS runs,
       COUNT { (:Embedding) } AS vectors, COUNT { (:Decision) } AS decisions
