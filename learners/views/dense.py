"""The views that give every concept a vector, by the name of the reader that reads each."""

from learners.views.embeddings import topic_vectors, usage_vectors
from learners.views.meanings import name_vectors

VECTORS = {"usage": usage_vectors, "topics": topic_vectors, "names": name_vectors}
