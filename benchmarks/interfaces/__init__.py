"""Times each feature through the command line, REST and a browser."""
