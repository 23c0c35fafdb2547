"""How easily typos and synonyms make a pair model miss a translation."""
