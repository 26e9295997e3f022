"""Reading the knowledge base for people, in time that does not grow with its size."""
