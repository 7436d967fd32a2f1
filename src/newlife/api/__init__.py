"""The Python interface: universes, sources and recorders."""
