"""The equation, readouts, verdict and explanations of a contest, and of a construction."""
