"""Settings and simulations that several topics share."""
