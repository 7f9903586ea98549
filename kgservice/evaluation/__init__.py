"""The measures of the CO-NNECT paper."""
