"""Running a site: its health, self-diagnosis, backup and restore."""
