"""What every layer shares: protocols, errors, patterns and the JIT decorator."""
