"""A benchmark's folder, its run and its tables."""
