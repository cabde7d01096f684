"""Outputs recorded on NVIDIA hardware.

A family's recordings are one ZIP file, `FAMILY.recording`. Its `index.json` has the format's version, the cards and
drivers, and a row for each output: key, digest, card, size. `outputs.bin` has their bytes in the same order.
The digest covers everything that decided the output, so one that no longer matches is never used.
"""

from __future__ import annotations

import io
import json
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ptxc.errors import Error
from ptxc.support.files import write_atomically

VERSION = 1
_SUFFIX = ".recording"


class Card(NamedTuple):
    name: str
    arch: str
    driver: str


class Recording(NamedTuple):
    family: str  # decides its file
    key: str  # which output this is; it stays the same when the case is edited
    digest: str
    card: Card
    data: bytes


class Recordings:
    def __init__(self, recordings: Iterable[Recording] = ()) -> None:
        self.by_digest = {recording.digest: recording for recording in recordings}
        self.by_key = {recording.key: recording for recording in self.by_digest.values()}


def read_recordings(folder: Path) -> Recordings:
    return Recordings(recording for file in sorted(folder.glob(f"*{_SUFFIX}")) for recording in _read(file))


def _read(file: Path) -> list[Recording]:
    try:
        with zipfile.ZipFile(file) as archive:
            index = json.loads(archive.read("index.json"))
            if index["version"] > VERSION:
                raise Error(f"{file} is of version {index['version']}, and this ptxc reads {VERSION}: upgrade ptxc")
            outputs = io.BytesIO(archive.read("outputs.bin"))
        cards = [Card(**card) for card in index["cards"]]
        rows = index["outputs"]
        found = [Recording(file.stem, key, digest, cards[card], outputs.read(size)) for key, digest, card, size in rows]
        if not all(isinstance(text, str) for one in found for text in (one.key, one.digest, *one.card)):
            raise ValueError("its index has a name that is not text")
        if outputs.read() or [len(one.data) for one in found] != [row[-1] for row in rows]:
            raise ValueError("its index does not match its outputs")
    except (Error, PermissionError):
        raise
    except Exception as error:  # zipfile and its decompressors have no one error for damage
        raise Error(f"{file} is damaged ({error}): delete it, and record again") from None
    return found


def write_recordings(folder: Path, wanted: Iterable[Recording]) -> None:
    """Make the folder hold exactly these."""
    files: dict[Path, list[Recording]] = {}
    for recording in wanted:
        stem = re.sub(r"\W+", "-", recording.family)
        files.setdefault(folder / f"{stem}{_SUFFIX}", []).append(recording._replace(family=stem))
    folder.mkdir(parents=True, exist_ok=True)
    for file, recordings in files.items():
        if not file.exists() or _read(file) != recordings:
            write_atomically(file, _archive(recordings))
    for file in set(folder.glob(f"*{_SUFFIX}")).difference(files):
        file.unlink()


def _archive(recordings: list[Recording]) -> bytes:
    cards = list(dict.fromkeys(recording.card for recording in recordings))
    index = {
        "version": VERSION,
        "cards": [card._asdict() for card in cards],
        "outputs": [(key, digest, cards.index(card), len(data)) for _, key, digest, card, data in recordings],
    }
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:  # a bare ZipInfo has a fixed date, so equal contents give equal files
        archive.writestr(zipfile.ZipInfo("index.json"), json.dumps(index), zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("outputs.bin"), b"".join(one.data for one in recordings), zipfile.ZIP_LZMA)
    return stored.getvalue()
