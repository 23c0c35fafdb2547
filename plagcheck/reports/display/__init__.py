"""Turns a report, already redacted for its viewer, into what the page and the PDF draw."""
