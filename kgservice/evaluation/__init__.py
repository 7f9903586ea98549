"""The measures of the CO-NNECT paper, and their controls. Each gives tables, and knows nothing of their display."""
