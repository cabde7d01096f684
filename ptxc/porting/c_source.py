"""Reads C, C++ and CUDA source: the kernels it defines, the files it includes and the CUDA libraries it calls.

Comments, string literals and branches that an AMD build never takes are blanked first, so they raise no alarm.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ptxc.porting import libraries
from ptxc.porting.scan import Include, Scan, Text, blanked
from ptxc.porting.units import Declared, Part

_NOT_CODE = re.compile(
    r"""\#[ \t]*(?P<include>include)[ \t]*(?:"[^"\n]*"|<[^>\n]*>)
      | //[^\n]*+(?:(?<=\\)\n[^\n]*+)*+
      | /\*.*?(?:\*/|\Z)
      | R"(?P<delimiter>[^\s()\\]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)
      | "(?:\\.|[^"\\\n])*+"?
      | '(?<![0-9A-Fa-f]')(?:\\.|[^'\\\n]){1,8}'""",
    re.M | re.S | re.X,
)
# Each pattern starts with a literal, which makes searching many times quicker.
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*([<"])([^">\n]+)[">]')
_CONDITIONAL = re.compile(r"#[ \t]*(if|ifdef|ifndef|elif|else|endif)\b(.*)")
_AMD_MACRO = re.compile(r"__HIP(?:CC)?__|__HIP_PLATFORM_(?:AMD|HCC)__|(?:\w+_)?(?:USE|WITH)_(?:ROCM|HIP)")
_NVIDIA_MACRO = re.compile(r"__HIP_PLATFORM_(?:NVIDIA|NVCC)__")
_CALL_OR_SCOPE = re.compile(r"[cnot](?<!\w.)(?:u|v|ccl|pp|ptix|hrust)\w*+(?:::|(?=\s*\())")
_DEFINED_HERE = re.compile(r"#[ \t]*define[ \t]+(\w+)")
_ALIAS = re.compile(r"namespace\s+(\w+)\s*=")
_HIP = re.compile(r"hip(?<!\w...)(?:/hip_|(?:Malloc|Memcpy|Free|DeviceSynchronize|LaunchKernelGGL)\s*\()")
_KERNEL = re.compile(r"__global__\b")
_PARENTHESES = r"\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
# `__launch_bounds__(256)`, or a macro that stands for it, before the kernel's name.
_ATTRIBUTE = re.compile(rf"\b__\w+__{_PARENTHESES}|\b[A-Z_][A-Z_\d]+{_PARENTHESES}(?=\s*\w[\w\s]*\()")
_KERNEL_NAME = re.compile(r"[^;{}()#]*?(?<!\w)(\w+)\s*(?:<[^;{}()]*>\s*)?\([^;{}]*\{")
_SIGNATURE_LIMIT = 8000
PYTORCH_HEADERS = ("torch/", "ATen/", "c10/")


def scan_c(source: Text) -> Scan:
    code = without_comments(source.text)
    scan = Scan(source.path, "c")
    scan.includes = [Include(match[2], match[1] == '"') for match in _INCLUDE.finditer(code)]
    uses = list(_library_uses(source, _without_branches(code, on_amd=True)))
    scan.findings = libraries.findings_for(source.path, uses)
    if any(include.name.startswith(PYTORCH_HEADERS) for include in scan.includes):
        fix = "nothing to do in a PyTorch extension: on ROCm, `CUDAExtension` renames these calls as it builds"
        scan.findings = [
            finding._replace(severity="note", fix=fix) if finding.severity == "warning" else finding
            for finding in scan.findings
        ]
    code = _without_branches(code, on_amd=False)
    if _HIP.search(code) and not _uses_runtime(source, code):
        scan.kind = "hip"
        return scan
    scan.declared = declared_kernels(source, code)
    scan.has_kernels = _KERNEL.search(code) is not None
    scan.exporters = [Part(source.path)] if "__device__" in code or "__constant__" in code else []
    return scan


def _uses_runtime(source: Text, code: str) -> bool:
    return any(use.library is libraries.RUNTIME for use in _library_uses(source, code))


def without_comments(text: str) -> str:
    return _NOT_CODE.sub(lambda match: match[0] if match["include"] else blanked(match[0]), text)


def _without_branches(code: str, *, on_amd: bool) -> str:
    """Blank `#if 0`, and the branches that a test of the platform rules out. Other conditions keep both sides."""
    pieces, position = [], 0
    levels: list[tuple[bool, bool]] = []  # whether the branch is dead, and whether one was certainly taken
    dead_levels = 0
    for match in _CONDITIONAL.finditer(code):
        between = code[position : match.start()]
        pieces += [blanked(between) if dead_levels else between, blanked(match[0])]
        position, word, taken = match.end(), match[1], False
        if word in ("elif", "else", "endif") and levels:
            was_dead, taken = levels.pop()
            dead_levels -= was_dead
        if word != "endif":
            value = True if word == "else" else _condition(("!" if word == "ifndef" else "") + match[2], on_amd)
            levels.append((taken or value is False, taken or value is True))
            dead_levels += levels[-1][0]
    return "".join([*pieces, code[position:]])


def _condition(text: str, on_amd: bool) -> bool | None:
    """None where it cannot be told."""
    if re.search(r"!\s*\([^()]*(?:\([^()]*\)[^()]*)*?[|&]", text) or ("||" in text and "&&" in text):
        return None
    values = [_term(term, on_amd) for term in re.split(r"\|\||&&", text)]
    deciding = "||" in text
    return deciding if deciding in values else None if None in values else not deciding


def _term(text: str, on_amd: bool) -> bool | None:
    word = re.sub(r"\bdefined\b|[\s()]", "", text)
    name = word.lstrip("!")
    if name in ("0", "1"):
        value = name == "1"
    elif _AMD_MACRO.fullmatch(name):
        value = on_amd
    elif _NVIDIA_MACRO.fullmatch(name):
        value = not on_amd
    else:
        return None
    return value != word.startswith("!")


def _library_uses(source: Text, code: str) -> Iterator[libraries.Use]:
    """Calls come before includes, so that a finding points at a call where there is one."""
    own_names = {*_DEFINED_HERE.findall(code), *_ALIAS.findall(code)}
    for match in _CALL_OR_SCOPE.finditer(code):
        if match[0].removesuffix("::") not in own_names and (library := libraries.find("symbols", match[0])):
            yield libraries.Use(library, match[0], source.line(match.start()))
    for match in _INCLUDE.finditer(code):
        if library := libraries.find("headers", match[2]):
            yield libraries.Use(library, match[2], source.line(match.start()))


def declared_kernels(source: Text, code: str) -> list[Declared]:
    """The `__global__` functions with a body, in code with no comments."""
    kernels = []
    for match in _KERNEL.finditer(code):
        signature = _ATTRIBUTE.sub(" ", code[match.end() : match.end() + _SIGNATURE_LIMIT].partition("{")[0]) + "{"
        if name := _KERNEL_NAME.match(signature):
            before = re.split("[;{}]", code[max(match.start() - _SIGNATURE_LIMIT, 0) : match.start()])[-1]
            is_template = re.search(r"\btemplate\s*<\s*[^\s>]", before) is not None
            kernels.append(Declared(name[1], source.path, source.line(match.start()), is_template))
    return kernels
