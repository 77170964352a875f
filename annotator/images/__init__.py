"""Photo files: finding them, and decoding them as a person sees them."""
