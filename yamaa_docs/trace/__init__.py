"""Asking the engine why: copies of a spec that also give each value's branch and records."""
