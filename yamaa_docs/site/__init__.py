"""Pages, their templates and assets, and the jobs of a build."""
