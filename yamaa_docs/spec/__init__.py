"""Finding specs, and reading them through the engine into a model."""
