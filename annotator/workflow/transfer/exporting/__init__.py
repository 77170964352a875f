"""Keywords, models and training sets out of a project."""
