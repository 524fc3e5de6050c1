from memsuite_core.target.kinds import StorageRules

KIND = StorageRules(required_keys=("table",), server="shelf")
