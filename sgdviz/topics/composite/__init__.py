"""Minimising a function of two expectations, with running means that track them."""
