"""Reads the files that list requirements: pip's, pyproject.toml, Pipfile, setup.cfg, conda's, and wheel metadata."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ptxc.porting import packages
from ptxc.porting.findings import CUDA_WHEEL, Finding, bad_input
from ptxc.porting.scan import OtherList, Scan, Text, blanked

_COMMENT = re.compile(r"(?:^|(?<=\s))#.*", re.M)
_PIP_LINE = re.compile(r"^[ \t]*(?P<requirement>(?:\./)?\w.*?)[ \t\\]*$", re.M)
_OTHER_LIST = re.compile(  # conda's lists of pip's requirements have a `- ` before each
    r"""^[ \t]*(?:-[ \t]+["']?)?(?:-[rc]|--(?:requirement|constraint)\b=?)(?:[ \t]|\\\n)*"""
    r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"']+))""",
    re.M,
)
_CONDA_LINE = re.compile(r"^[ \t]*-[ \t]+[\"']?(?P<requirement>\w[^\n\"']*?)(?<![:\s])[\"']?[ \t]*$", re.M)
_CONDA_DEPENDENCIES = re.compile(r"^dependencies:[ \t]*\n(?:[ \t-].*\n|\n)*", re.M)
_CONFIG_LISTS = re.compile(
    r"^install_requires\s*=(?P<needed>.*\n(?:[ \t].*\n|\n)*)"
    r"|^\[options\.extras_require\](?P<optional>\n(?:[^\[\n].*\n|\n)*)",
    re.M,
)
_CONFIG_ITEM = re.compile(r"^(?:[\w-]+[ \t]*=(?!=))?[ \t]*+(?P<requirement>\w[^=\n]*(?:(?<=[<>~!=])=.*|==.*)?)$", re.M)


class Requirement(NamedTuple):
    offset: int
    text: str
    optional: bool = False  # in an extra or a group, which nobody has to install


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: blanked(match[0]), text)


def check_all(source: Text, requirements: Iterable[Requirement], scan: Scan, rocm: str | None) -> None:
    for requirement in requirements:
        scan.requirements += 1
        if finding := packages.check_requirement(source, requirement.offset, requirement.text, rocm):
            scan.findings.append(_as_optional(finding) if requirement.optional else finding)


def _as_optional(finding: Finding) -> Finding:
    return finding._replace(severity="note", detail="optional", edit=None)


def _scan(source: Text, code: str, requirements: Iterable[Requirement]) -> Scan:
    scan, rocm = Scan(source.path, "manifest"), packages.rocm_for_torch(code)
    check_all(source, requirements, scan, rocm)
    scan.findings += packages.check_indexes(source, code, rocm)
    return scan


def _matches(pattern: re.Pattern[str], code: str, start: int, end: int) -> Iterator[Requirement]:
    for match in pattern.finditer(code[start:end]):
        yield Requirement(start + match.start("requirement"), match["requirement"])


def scan_pip(source: Text) -> Scan:
    code = without_comments(source.text)
    return _scan_with_other_lists(source, code, _PIP_LINE, (0, len(code)))


def _scan_with_other_lists(source: Text, code: str, line: re.Pattern[str], span: tuple[int, int]) -> Scan:
    others = list(_OTHER_LIST.finditer(code, *span))
    code = _OTHER_LIST.sub(lambda match: blanked(match[0]), code)
    scan = _scan(source, code, _matches(line, code, *span))
    scan.other_lists = [OtherList(match[match.lastindex or 0], source.line(match.start())) for match in others]
    return scan


def is_conda(text: str) -> bool:
    return (
        _CONDA_DEPENDENCIES.search(text) is not None
        and re.search(r"^channels:|- (?:python|pip)\b", text, re.M) is not None
    )


def scan_conda(source: Text) -> Scan:
    code = without_comments(source.text)
    block = _CONDA_DEPENDENCIES.search(code)
    return _scan_with_other_lists(source, code, _CONDA_LINE, block.span() if block else (0, 0))


def scan_setup_cfg(source: Text) -> Scan:
    code = without_comments(source.text)
    requirements = [
        requirement._replace(optional=block.lastgroup == "optional")
        for block in _CONFIG_LISTS.finditer(code)
        for requirement in _matches(_CONFIG_ITEM, code, *block.span(block.lastgroup or 0))
    ]
    return _scan(source, code, requirements)


def scan_metadata(source: Text) -> Scan:
    """Only the headers: the rest is the package's README."""
    headers = source.text.partition("\n\n")[0]
    scan = Scan(source.path, "manifest")
    requirements = [
        Requirement(match.start(1), match[1], re.search(r"\bextra\s*==", match[1]) is not None)
        for match in re.finditer(r"^Requires-Dist:[ \t]*(.+)", headers, re.M)
    ]
    check_all(source, requirements, scan, None)
    name, version = (re.search(rf"^{field}:[ \t]*(\S+)", headers, re.M) for field in ("Name", "Version"))
    if name and version and ((fix := packages.locked_fix(name[1])) or packages.is_cuda_build(version[1])):
        message = f"`{name[1]}` {version[1]} is built for CUDA"
        scan.requirements += 1
        scan.findings.append(
            source.finding(CUDA_WHEEL, "error", message, fix or "install its ROCm build", name.span(1))
        )
    return scan


def scan_toml(source: Text) -> Scan:
    try:
        document = tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        return Scan(source.path, "manifest", [bad_input(source.path, f"is not valid TOML: {error}", "mend the file")])
    code = without_comments(source.text)
    requirements, searched = [], dict[str, int]()
    for written, text, optional in _toml_requirements(document):
        # tomllib keeps no places, so each is looked for in the text, after any earlier one that is spelled alike.
        pattern = re.compile(rf"(?:(?<=[\"'])|^){re.escape(written)}(?=[\"';]|\s*[=;])", re.M)
        match = pattern.search(code, searched.get(written, 0))
        searched[written] = match.end() if match else 0
        requirements.append(Requirement(match.start() if match else 0, text, optional))
    scan = _scan(source, code, requirements)
    # Named indexes and version tables refer to one another, so no one replacement is safe.
    scan.findings = [finding._replace(edit=None) for finding in scan.findings]
    return scan


def _at(document: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def _toml_requirements(document: dict[str, Any]) -> Iterator[tuple[str, str, bool]]:
    """Each requirement as the file spells its start, in pip's form, and whether it is optional."""
    groups = [*_at(document, "project", "optional-dependencies").values(), *_at(document, "dependency-groups").values()]
    needed = [_at(document, "build-system").get("requires"), _at(document, "project").get("dependencies")]
    for lists, optional in ((needed, False), (groups, True)):
        for items in lists:
            for item in items if isinstance(items, list) else ():
                if isinstance(item, str):
                    yield item.partition(";")[0].strip(), item, optional
    poetry = _at(document, "tool", "poetry")
    tables = [(_at(poetry, "dependencies"), False), (_at(document, "packages"), False)]
    tables += [(_at(group, "dependencies"), True) for group in _at(poetry, "group").values()]
    for table, optional in [*tables, (_at(document, "dev-packages"), True)]:
        for name, value in table.items():
            details = value if isinstance(value, dict) else {"version": value}
            extras = ",".join(map(str, details["extras"])) if isinstance(details.get("extras"), list) else ""
            if name != "python":
                yield name, f"{name}[{extras}] {details.get('version', '')}", optional or bool(details.get("optional"))
