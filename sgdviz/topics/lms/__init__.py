"""LMS and its relatives: the noise floor of a constant step."""
