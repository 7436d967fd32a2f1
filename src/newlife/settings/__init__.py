"""Typed settings: one name, one description and one check for each."""
