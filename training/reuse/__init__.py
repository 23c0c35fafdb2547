"""The cross-language dictionary and the sentence-pair models of reuse detection."""
