"""Data sets, and runs on them."""
