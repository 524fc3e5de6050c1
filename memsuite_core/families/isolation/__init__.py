"""Whether a store keeps its users apart, and erases what it says it does."""
