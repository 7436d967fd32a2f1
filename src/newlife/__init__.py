"""A workbench for New Life and Conway's Life."""
