"""Find a folder's photos, encode them, and hold them as a collection."""
