"""Bytes to patterns, tables and saved universes, and back."""
