"""Find photos, show them as tiles, and edit many at once."""
