"""Finding what to document."""
