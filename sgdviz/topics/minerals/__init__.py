"""The mineral map: train a network to say where to drill."""
