"""What one hidden layer can represent."""
