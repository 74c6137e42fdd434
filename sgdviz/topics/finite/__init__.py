"""A finite training set: gradient descent, SGD that reuses it, and SGD on a fresh stream."""
