"""The readers. Each looks at one view of the corpus, and is trained again from the beliefs in every iteration."""
