"""The families of attacks: what each offers its attacks, its controls, and its verdicts."""
