"""Keywords into a project."""
