"""What an at-rest attack may do, one job a file."""
