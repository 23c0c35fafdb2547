"""Stored reports: who sees what of them, their review, and their HTML, PDF and CSV forms."""
