"""Adaptive filters at work on signals: identify, cancel hum and echo, and predict."""
