"""The C libraries that programs link with, and the Python that builds them."""
