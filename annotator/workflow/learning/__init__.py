"""Keep models in step with people's answers, and ask them."""
