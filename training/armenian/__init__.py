"""The classifier of Armenian varieties."""
