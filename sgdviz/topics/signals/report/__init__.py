"""The equation, readouts and verdict of each kind of run, and where they come from."""
