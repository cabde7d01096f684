"""From a request to a code object. Nothing is imported here, so that a cache hit stays light."""
