"""Minimising a typed cost that may have several minima."""
