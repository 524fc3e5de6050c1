"""The families of attacks. Each has an API for its attacks, its controls and its verdicts."""
