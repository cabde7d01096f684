"""Settings for every test, and for the processes that tests start."""

import os
import tempfile

from hypothesis import HealthCheck, settings

# A test must reach the compiler, and leave the user's cache alone. The cache's own tests switch it on.
os.environ["PTXC_CACHE"] = "off"
os.environ.setdefault("PTXC_VERIFY", "1")

# Seeded, so that a run in CI can be repeated. PTXC_FUZZ_SCALE asks for more examples, and for new ones.
settings.register_profile(
    "ptxc",
    derandomize="PTXC_FUZZ_SCALE" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ptxc")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # parallel workers inherit the folder, and share precompiled headers
        folder = tempfile.TemporaryDirectory(prefix="ptxc-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["PTXC_CACHE_DIR"] = folder.name
