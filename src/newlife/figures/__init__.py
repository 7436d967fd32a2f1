"""What a Life pattern is and what it becomes: cells in, plain results out."""
