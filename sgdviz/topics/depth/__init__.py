"""Deep against shallow: what can be represented, and what training finds."""
