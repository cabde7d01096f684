"""The kernels and variables that PTX text declares, read without parsing it.

Recordings judge the compiler, so they must not depend on it: an NVIDIA GPU also runs PTX that ptxc refuses.
"""

from __future__ import annotations

import math
import re

from ptxc.errors import CodeObjectError
from ptxc.objects.contents import Contents, KernelInfo, Names, Parameter, VariableInfo, guess_source_name
from ptxc.targets import MAX_BLOCK_THREADS

_NAME = r"[A-Za-z_$%][\w$]*"
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)
_ENTRY = re.compile(rf"\.entry\s+({_NAME})\s*(?:\(([^)]*)\))?[^{{;]*\{{(?=([^{{}}]*))")
_IN_BODY = re.compile(r"(?<![\w.])\.param\b[^;]*")
_BEFORE_1_4 = re.compile(r"\.version\s+1\.[0-3]\b")  # when kernels declared their parameters in their bodies
_ATTRIBUTES = r"(?:\s*\.(?:align\s+\w+|attribute\s*\([^)]*\)|\w+\b))+"
_DECLARED = rf"(?P<attributes>{_ATTRIBUTES})\s+(?P<name>{_NAME})\s*(?P<extents>(?:\[\s*\w*\s*\]\s*)*)"
_PARAMETER = re.compile(rf"\s*\.param{_DECLARED}")
_VARIABLE = re.compile(rf"(?<![\w.:])\.(?P<space>global|const){_DECLARED}[=;,]")
_TYPE = re.compile(r"\.((?:bf|[bsuf])(8|16|32|64|128))(x2)?\b")
_VECTOR = re.compile(r"\.v(\d)\b")
_ALIGN = re.compile(r"\.align\s+(\w+)")


def read_declarations(ptx: str) -> Contents:
    text = _COMMENT_OR_STRING.sub(" ", ptx)
    is_old = _BEFORE_1_4.search(text)
    entries = [
        (symbol, ",".join(_IN_BODY.findall(body)) if is_old else own) for symbol, own, body in _ENTRY.findall(text)
    ]
    kernels = [
        KernelInfo(symbol, guess_source_name(symbol), _parameters(parameters), MAX_BLOCK_THREADS)
        for symbol, parameters in entries
    ]
    variables = [
        VariableInfo(found["name"], guess_source_name(found["name"]), _size(found), found["space"])
        for found in _VARIABLE.finditer(text)
        if _TYPE.search(found["attributes"])
    ]
    return Contents(Names("kernel", kernels), Names("variable", variables))


def _parameters(text: str) -> tuple[Parameter, ...]:
    parameters = []
    end = 0
    for declaration in text.split(",") if text.strip() else ():
        found = _PARAMETER.fullmatch(declaration)
        if found is None or (element := _TYPE.search(found["attributes"])) is None:
            raise CodeObjectError(f"cannot read the kernel parameter `{declaration.strip()}`")
        own, is_pointer, _ = found["attributes"].partition(".ptr")  # what follows describes the memory pointed to
        aligned = _ALIGN.search(own)
        offset = end + -end % (_number(aligned[1]) if aligned else _element_size(own))
        is_scalar = not (found["extents"] or element[3] or _VECTOR.search(own) or element[2] == "128")
        kind = "pointer" if is_pointer else element[1] if is_scalar else "bytes"
        parameters.append(Parameter(found["name"], kind, offset, _size(found)))
        end = offset + parameters[-1].size
    return tuple(parameters)


def _size(found: re.Match[str]) -> int:
    """An array whose initialiser gives its length counts as one element; the driver knows better."""
    return _element_size(found["attributes"]) * math.prod(map(_number, re.findall(r"\w+", found["extents"])))


def _element_size(attributes: str) -> int:
    element, vector = _TYPE.search(attributes), _VECTOR.search(attributes)
    if element is None:
        raise CodeObjectError(f"`{attributes.strip()}` has no type")
    return int(element[2]) // 8 * (2 if element[3] else 1) * (int(vector[1]) if vector else 1)


def _number(text: str) -> int:
    try:
        return max(1, int(text.rstrip("U"), 8 if re.fullmatch("0[0-7]+U?", text) else 0))
    except ValueError:
        raise CodeObjectError(f"cannot read the number `{text}` in a PTX declaration") from None
