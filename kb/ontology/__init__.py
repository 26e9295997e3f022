"""The ontology with its seeds: read from a file, checked, merged with what the site changed, and stored."""
