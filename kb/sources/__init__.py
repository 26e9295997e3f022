"""The corpus: adding sources, parsing their files, indexing the documents into shards, and removing them again."""
