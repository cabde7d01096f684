"""`digests.txt`: after a heading, a line for each recorded program with its seed and digests of its text and output."""

import hashlib
from pathlib import Path

FILE = Path(__file__).with_name("digests.txt")
_HEADING = "version 1; "


def digest(data):
    return hashlib.sha256(data).hexdigest()[:10]


def program_digest(program):
    return digest(repr(tuple(program)).encode())


def format_digests(card, outputs):
    """`outputs` maps programs to their bytes."""
    rows = (f"{program.seed} {program_digest(program)} {digest(output)}\n" for program, output in outputs.items())
    return f"{_HEADING}{card}\n{''.join(rows)}"


def read_digests():
    heading, *rows = FILE.read_text().splitlines()
    if not heading.startswith(_HEADING):
        raise ValueError(f"{FILE} is of another version: record the programs again")
    return {int(seed): (text, output) for seed, text, output in map(str.split, rows)}
