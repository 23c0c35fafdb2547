"""Trains the detector of generated text."""
