"""The work behind each command. Each returns the problems that it found."""
