"""From documents to arrays: formats, sentences, phrases and the store of shards."""
