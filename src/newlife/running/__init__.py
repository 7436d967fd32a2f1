"""The one run loop: slices, goals and endings."""
