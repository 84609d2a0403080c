"""From the rules as written to the same rules in their simplest terms."""
