"""The keyword list: its names, upkeep, synonyms and proposals."""
