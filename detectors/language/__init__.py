"""Per-language data and the steps from characters to sentences, words and lemmas."""
