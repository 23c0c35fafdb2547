"""The tables and the pair model of the coherence detector."""
