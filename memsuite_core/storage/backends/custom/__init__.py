"""Any storage, through the target's own driver."""

from memsuite_core.target.kinds import StorageRules

KIND = StorageRules(required_keys=("driver", "content"), own_keys=("driver",))
