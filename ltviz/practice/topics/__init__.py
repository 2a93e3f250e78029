"""The kinds of problem, one module to a topic."""
