"""Backpropagation, one line of pseudocode at a time."""
