"""Points to confirm: what a spec allows, and its reviewer may not expect."""
