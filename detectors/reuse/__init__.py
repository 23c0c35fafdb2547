"""Finds copied, paraphrased and translated passages, and counts them."""
