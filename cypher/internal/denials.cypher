// The English facts that deny one of the relations that the models predict.
// The types are spelt out, because a search by a type in a parameter reads every edge.
// Returns: head, relation, tail
MATCH (head)-[edge:NotAtLocation|NotCapableOf|NotCauses|NotCausesDesire|NotDesires|NotHasA|NotHasPrerequisite
  |NotHasProperty|NotHasSubevent|NotIsA|NotMotivatedByGoal|NotReceivesAction|NotUsedFor|NotCreatedBy|NotMadeOf
  |NotObstructedBy|NotPartOf]->(tail)
WHERE edge.status <> 'predicted' AND head.language = 'en' AND tail.language = 'en'
RETURN head.name AS head, type(edge) AS relation, tail.name AS tail
