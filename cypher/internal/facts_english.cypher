// Every loaded fact between two English lemmas, whether or not it is rejected for now.
// Takes:   $unwanted (relations)
// Returns: head (a lemma), and its edges as [relation, tail]; a rejected fact has its ends' URIs instead
MATCH (head:Concept {language: 'en'})
RETURN head.lemma AS head, COLLECT {
  MATCH (head)-[edge {status: 'fact'}]->(tail {language: 'en'}) WHERE NOT type(edge) IN $unwanted
  RETURN [type(edge), tail.lemma]
} AS edges
UNION ALL
MATCH (withheld:Withheld) WHERE NOT withheld.relation IN $unwanted
RETURN withheld.head AS head, [[withheld.relation, withheld.tail]] AS edges
