"""Convolution: one stage on a photograph, and the whole network as it learns."""
