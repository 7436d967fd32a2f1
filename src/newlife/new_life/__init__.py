"""The New Life engine. Arrays in, arrays out."""
