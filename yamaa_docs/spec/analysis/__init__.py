"""The engine's order of evaluation, dependence and types, modelled once."""
