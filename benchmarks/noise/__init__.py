"""Quality against the level of typos, for word vectors and for our own detectors."""
