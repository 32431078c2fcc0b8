from hypothesis import settings

# No deadline: an example may be the one that compiles a kernel.
settings.register_profile("unit", derandomize=True, deadline=None, database=None)
settings.load_profile("unit")
