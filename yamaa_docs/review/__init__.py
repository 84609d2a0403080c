"""Sign-off records, and the status that they give."""
