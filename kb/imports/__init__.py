"""Knowledge in: facts, vocabularies and seeds that the user already has, and exports read back."""
