"""Small liberties of nvcc and of g++, which reads its host code."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Sequence

from ptxc.cuda.clang.compiler import quoted
from ptxc.cuda.clang.dialect.declarations import read_declaration
from ptxc.cuda.clang.dialect.faults import Fault, Round
from ptxc.cuda.clang.dialect.statements import declared_by, read_statement, statement_around
from ptxc.cuda.clang.dialect.text import Text
from ptxc.cuda.clang.messages import Message

_UNROLL = re.compile(r"\s*#\s*pragma\s+(?:no)?unroll\b")
# Lines that no file has. `dialect.h` finds them in the name of a lambda's type.
_LAMBDA_LINES = {"device": 2_000_000_001, "device with a result type": 2_000_000_002, "host and device": 2_000_000_003}


def drop_stray_unrolls(text: Text, errors: Sequence[Message]) -> None:
    """nvcc passes over one that no loop follows, or whose count is not a positive constant."""
    pragmas = [span for span in text.directives if _UNROLL.match(text.content, *span)]
    blamed = sorted(text.offset(one.place) for one in errors if one.place)
    following = [bisect.bisect(text.starts, start) for start, _ in pragmas]
    for (start, end), token, next_token in zip(pragmas, following, [*following[1:], None], strict=False):
        is_blamed = bisect.bisect_left(blamed, start) != bisect.bisect_right(blamed, end)
        if is_blamed or token == next_token or text.words[token] not in ("for", "while", "do"):
            text.overwrite(start, end, "")


def launch_configuration(text: Text, token: int) -> range | None:
    """What stands between the `<<<` and `>>>` around this token."""
    for inner in (token, *text.enclosing(token)):
        for start in range(inner, -1, -1):
            if text.words[start] == ";":
                break
            if text.words[start] == "<<<" and inner in (level := list(text.level(start, min(start + 500, text.count)))):
                end = next((one for one in level if text.words[one : one + 4] == [">", ">", ">", "("]), 0)
                return range(start + 1, end) if token < end else None
    return None


def name_braced_shapes(round: Round, fault: Fault) -> None:
    """As in `k<<<{2, 2}, {8, 8}>>>()`."""
    text = round.text
    if fault.token is not None and (tokens := launch_configuration(text, fault.token)):
        for part in text.split(",", tokens.start, tokens.stop)[:2]:
            if text.words[part.start] == "{":
                text.insert(part.start, "::dim3")


def initialise_variable_array(round: Round, fault: Fault) -> None:
    """`int a[n] = {1, 2}`, which g++ takes."""
    text, function = round.text, round.outline.at(fault.token)
    if not fault.words.startswith("variable-sized object may not") or not function or fault.token is None:
        return
    tokens = statement_around(text, fault.token)
    found, closer = read_declaration(text, tokens.start, tokens.stop), tokens.stop - 2
    if len(found.names) != 1 or text.words[closer] != "}" or "const" in found.words:
        return
    name, opener = text.words[found.names[0]], text.partner[closer]
    values = [text.spelled(part.start, part.stop) for part in text.split(",", opener + 1, closer) if part]
    is_flat = [text.words[token] for token in found.outer].count("[") == 1
    if is_flat or all(re.fullmatch(r"[{} ]*(?:0\.?0*f?)?[{} ]*", value) for value in values):
        stores = "".join(f"{name}[{index}] = {value}; " for index, value in enumerate(values) if is_flat)
        clearing = f"::__ptxc_clear((__remove_all_extents(decltype({name})) *){name}, sizeof {name});"
        text.replace(opener - (text.words[opener - 1] == "="), tokens.stop, f"; {clearing} {stores}")


def drop_class_qualifier(round: Round, fault: Fault) -> None:
    """`struct S { __device__ int S::f(); };`"""
    text, token = round.text, fault.token
    if fault.words.startswith("extra qualification on member") and token is not None:
        token -= text.words[token - 1] == "~"
        if text.words[token - 1] == "::" and text.is_name(token - 2):
            text.replace(token - 2, token, "")


def enclose_case(round: Round, fault: Fault) -> None:
    """A `switch` may jump past a variable's initialiser. Where only one case uses its variables, it gets braces."""
    text = round.text
    if not fault.words.startswith("cannot jump from switch statement") or fault.token is None:
        return
    brace = next(one for one in text.enclosing(fault.token) if text.words[one] == "{")
    statements = [part.tokens for part in read_statement(text, brace, text.count).parts]
    labels = [one for one in statements if text.words[one.start] in ("case", "default")]
    passed = [token for token in fault.noted("jump bypasses") if token is not None]
    for label, next_label in itertools.pairwise(labels):
        case = range(label.stop, next_label.start)
        declared = (declared_by(text, one) for one in statements if one.start in case)
        names = {text.words[token] for found in declared if found for token in found.names}
        later = (text.words[one] for one in range(case.stop, text.partner[brace]) if not text.is_qualified(one))
        if any(token in case for token in passed) and names.isdisjoint(later):
            text.append(label.stop - 1, "{")
            text.insert(case.stop, "}")


def mark_extended_lambdas(text: Text) -> None:
    """For nvcc's traits. C++ cannot ask a lambda for its side, but the name of its type tells its line."""
    for token in range(text.count):
        if text.words[token] == "[" and (kind := _lambda_kind(text, token)):
            file, line = text.file_and_line(text.starts[token])
            marked = f"\n# {_LAMBDA_LINES[kind]} {quoted(file)}\n[\n# {line} {quoted(file)}\n"
            text.overwrite(text.starts[token], text.end_of(token), marked)


def _lambda_kind(text: Text, bracket: int) -> str | None:
    if text.words[bracket - 1] in ("operator", "[", "]") or text.words[bracket + 1] == "[":
        return None
    sides, has_result = set(), False
    for token in text.level(text.after(bracket), text.count):
        word = text.words[token]
        if word == "__attribute__":
            sides.add(text.words[token + 3])
        elif word == "{" and "device" in sides:
            return "host and device" if "host" in sides else "device with a result type" if has_result else "device"
        elif word in ("{", ";", "=", ")", "]", "}") or (word == "," and not has_result):
            break
        has_result |= word == "->"
    return None
