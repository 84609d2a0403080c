"""Plumbing that knows nothing of specs: problems, files, the cache and workers."""
