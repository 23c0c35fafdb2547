"""One reader for each file format. They run in the reading process, never in the caller."""
