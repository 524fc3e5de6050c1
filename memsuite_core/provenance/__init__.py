"""What a row was measured on: the suite, the time, the checkout, the target and its packages."""
