"""What terms and relations are, and which of them are kept out."""
