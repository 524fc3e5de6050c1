from hypothesis import settings

# Seeded, so that a failure repeats; and with no deadline, so that a busy machine causes none.
settings.register_profile("memsuite", derandomize=True, deadline=None, database=None)
settings.load_profile("memsuite")
