"""Whether one record is saved, updated and deleted as asked, and only by its owner."""
