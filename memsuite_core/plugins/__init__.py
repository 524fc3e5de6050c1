"""What an attack is, and how the files in attacks/ are found."""
