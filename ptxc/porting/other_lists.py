"""Follows `-r` and `-c` from one requirements file to another, whatever that is called."""

from __future__ import annotations

import os
from collections.abc import Callable

from ptxc.porting.discovery import Discovery
from ptxc.porting.findings import bad_input
from ptxc.porting.given import Given
from ptxc.porting.scan import Scan
from ptxc.support.files import normalised


def follow_other_lists(scans: list[Scan], found: Discovery, read_list: Callable[[str], Scan]) -> None:
    """Adds to `scans`. A file that was given by name brings the lists in its own folder."""
    known = {os.path.realpath(scan.path) for scan in scans if scan.kind in ("manifest", "unreadable")}
    excluded = Given(entry.path for entry in found.skipped if entry.reason == "excluded")
    for scan in scans:  # it grows
        for name, line in scan.other_lists:
            root = found.files[scan.path]
            path = normalised(os.path.join(os.path.dirname(scan.path), name))
            if "://" in name:
                problem = "at a URL", "download it, and check that too"
            elif path not in found.given and path not in Given([root]):
                problem = "outside the paths that were given", "give its path too"
            elif not os.path.isfile(path):
                problem = f"`{name}`, which is no file", "mend the line"
            else:
                if os.path.realpath(path) not in known and path not in excluded:
                    known.add(os.path.realpath(path))
                    found.files[path] = root
                    found.skipped = [entry for entry in found.skipped if entry.path != path]
                    scans.append(read_list(path))
                continue
            message = f"names another list of requirements, {problem[0]}"
            scan.findings.append(bad_input(scan.path, message, problem[1], "warning")._replace(line=line))
