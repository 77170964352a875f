"""What a person is asked next: the planner, rounds of photos, pages of tiles, and checks."""
