"""Settings for every test, and for the processes that tests start."""

import os

# A test must reach the compiler, and leave the user's cache alone. The cache's own tests switch it on.
os.environ["PTXC_CACHE"] = "off"
