"""What users bring: formulas and tables. Also the bundled data sets."""
