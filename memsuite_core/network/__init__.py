"""Network targets: consent, and the only code that opens a connection to one."""
