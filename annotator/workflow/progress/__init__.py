"""How far the work has come."""
