"""The web, one request at a time: which addresses may be asked, asking them, and what an answer links to."""
