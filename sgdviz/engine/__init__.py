"""The contract that every topic meets, and the run that drives it."""
