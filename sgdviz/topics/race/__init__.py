"""The fair race: equal floors first, and then the faster rule wins."""
