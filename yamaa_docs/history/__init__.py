"""What git says about a spec: its versions, and how they differ."""
