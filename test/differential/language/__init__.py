"""The small language of the generated programs, and its three translations."""
