"""Many runs at once: sweeps, soups and the random stream."""
