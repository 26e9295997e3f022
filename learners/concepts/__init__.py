"""From phrases to things: which phrases are names, which names mean the same, and which mean several things."""
