"""The knowledge base: what is stored, and every rule about changing it."""
