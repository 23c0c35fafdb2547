"""How well each sentence of a text follows from the one before it."""
