"""What git and the sign-off records say about a spec."""
