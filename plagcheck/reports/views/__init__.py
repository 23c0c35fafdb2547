"""Thin callers of the report services."""
