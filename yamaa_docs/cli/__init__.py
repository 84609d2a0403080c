"""The command line. Each command imports only what it needs, when it runs."""

from yamaa_docs.cli import documents, explaining, reviews
from yamaa_docs.cli.frame import main

__all__ = ["documents", "explaining", "main", "reviews"]
