"""What only a running app does: its first run, its background jobs, and its exchanges with the pages."""
