"""Roots of G(θ) = E[H(x, θ)], from a batch and online."""
