"""The fronts over the knowledge base: the site, the API and the command line."""
