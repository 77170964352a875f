"""Keywords in and out of a project."""
