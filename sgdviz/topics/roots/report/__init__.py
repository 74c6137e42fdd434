"""What the roots tab says: its equation, readouts and verdict, and their explanations."""
