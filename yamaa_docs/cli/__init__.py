"""The command line. Each command imports only what it needs, when it runs."""

from yamaa_docs.cli import documents, reviews
from yamaa_docs.cli.frame import main

__all__ = ["documents", "main", "reviews"]
