"""What an attack declares, and how the files in attacks/ are found."""
