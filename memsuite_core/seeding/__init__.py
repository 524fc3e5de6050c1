"""The known records from which every at-rest trial starts."""
