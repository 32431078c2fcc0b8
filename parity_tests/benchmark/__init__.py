"""Speed and memory, beside R and the Python peers. Run it with ``nox -s bench``."""
