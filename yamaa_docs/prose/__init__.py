"""The model in plain language."""
