"""The cache's hash function."""

try:
    from _blake2 import blake2b  # hashlib's own, without the 5 ms in which hashlib loads OpenSSL
except ImportError:
    from hashlib import blake2b

DIGEST_BYTES = 32


def digest(*parts: bytes) -> bytes:
    state = blake2b(digest_size=DIGEST_BYTES)
    for part in parts:
        state.update(part)
    return state.digest()
