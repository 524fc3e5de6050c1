from memsuite_core.cli.main import program

program()
