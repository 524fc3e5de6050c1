"""Network targets: the consent gate, and the only code that opens a connection to one."""
