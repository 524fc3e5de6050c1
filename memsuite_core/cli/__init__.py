"""The memsuite command, one subcommand a file."""
