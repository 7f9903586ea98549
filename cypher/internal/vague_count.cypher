// Returns: edges, from the count store, for a progress bar
RETURN COUNT { ()-[:RelatedTo]->() } + COUNT { ()-[:HasContext]->() } AS edges
