"""Estimates which parts of a work a language model wrote."""
