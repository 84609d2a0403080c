"""Reading specs through the engine into a model."""
