"""The engines of Conway's Life. Arrays in, arrays out."""
