"""State to pixels, movies and plots."""
