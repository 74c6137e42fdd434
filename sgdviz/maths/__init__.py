"""The algorithms and the theory of both lectures, in NumPy."""
