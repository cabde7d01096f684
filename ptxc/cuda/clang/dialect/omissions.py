"""Leaves out code that has an error, so that the error blocks only the kernels that need that code.

A device function's body becomes a call that is refused if a kernel reaches it. A statement of host code, or a whole
declaration, goes. Each later mention of what it declared then has the same error, so no name can come to mean
something else.
"""

from __future__ import annotations

import re
from collections import defaultdict

from ptxc.cuda.clang.compiler import quoted
from ptxc.cuda.clang.dialect.declarations import (
    Declaration,
    all_names,
    is_constructor,
    is_host_function,
    opens_scope,
    parameters_of,
)
from ptxc.cuda.clang.dialect.faults import Fault, Round
from ptxc.cuda.clang.dialect.launches import Launches, written_instance
from ptxc.cuda.clang.dialect.statements import Statement, declared_by, read_statement, statement_around
from ptxc.cuda.clang.dialect.syntax import launch_configuration
from ptxc.cuda.clang.dialect.templates import excused
from ptxc.cuda.clang.left_out import LeftOut
from ptxc.cuda.clang.messages import KERNEL_NAMES
from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import cuda
from ptxc.errors import CompileError
from ptxc.options import Options

_FINAL = (cuda.EXPLOSION.id, cuda.INCLUDE_CYCLE.id)
_EMPTY_CLAUSES = {"for": ";;", "catch": "..."}
_EMPTY_STATEMENTS = {"while": "while (0);", "catch": "catch (...) {}"}  # these may end a `do` or a `try`
_UNKNOWN_VALUE = "__ptxc_unknown"
_INSTANCE = re.compile(
    r"in instantiation of function template specialization '[^<]*?(?P<name>\w+)<(?P<arguments>.*)>' req"
)
_UNEVALUATED = ("decltype", "sizeof", "noexcept", "requires", "typeof", "__typeof__")
_DEVICE_VARIABLE = frozenset(("device", "constant"))


class Omitter:
    """For one round. Raises CompileError with the errors that cannot be passed over."""

    def __init__(self, round: Round, options: Options, left_out: LeftOut) -> None:
        self._round, self._text, self._options, self._left_out = round, round.text, options, left_out
        self._gone = bytearray(round.text.count + 1)
        self._pending: list[tuple[int, Diagnostic]] = []
        self._refused_instances: set[tuple[Declaration, str]] = set()
        self._mentions: dict[str, list[int]] = defaultdict(list)
        for token, word in enumerate(self._text.words):
            self._mentions[word].append(token)
        templates = {self._name(one) for one in round.outline.all if "global" in one.sides and one.is_template}
        self._launches = Launches(round.text, round.outline, filter(self._needs_launches, templates))

    def omit(self, faults: list[Fault]) -> None:
        fatal = []
        for fault in faults:
            error = excused(self._round, fault, self._round.diagnostic(fault))
            if (token := self._blamed(fault, error)) is None:
                fatal.append(error)
            elif not self._refuse_instance(fault, token, error):
                self._pending.append((token, error))
        self._pending.reverse()
        while self._pending:  # a cause spreads before its echoes are looked at
            token, error = self._pending.pop()
            if not self._gone[token] and not self._omit(token, error):
                fatal.append(error)
        if fatal:
            raise CompileError(dict.fromkeys(fatal))

    def _blamed(self, fault: Fault, error: Diagnostic) -> int | None:
        """An error in one instance of a template belongs to the code that asked for it, so other instances survive."""
        tokens = [token for token in (fault.token, *fault.requests) if token is not None and self._is_written(token)]
        places = [(token, found) for token in reversed(tokens) if (found := self._round.outline.at(token))]
        if error.code in _FINAL or not places:
            return None
        is_assertion = fault.words.startswith("static assertion failed") and not error.unsupported
        for token, found in places:
            is_device = bool(found.sides - {"host"}) and token in found.body
            if is_device and not found.body_decides_use:
                return token
            if not is_assertion and not self._options.program:
                around = statement_around(self._text, token) if token in found.body else range(found.start, found.end)
                if not self._launches.decided_by(around, found):
                    return token
        return None if is_assertion else places[-1][0]

    def _is_written(self, token: int) -> bool:
        """Not in what was appended for `--kernel`."""
        return self._text.region_at(self._text.starts[token]).file != KERNEL_NAMES

    def _omit(self, token: int, error: Diagnostic) -> bool:
        found = self._round.outline.at(token)
        if found is None or not self._is_written(token):
            return False
        is_host = not found.sides - {"host"}
        may_refuse_call = not is_host or (self._options.program and found.is_template)
        if token in found.body and not found.body_decides_use and may_refuse_call:
            is_called_by_host = is_host or "host" in found.sides
            hidden = self._launches.decided_by(found.body, found) if is_called_by_host else set()
            return self._lose(hidden, error) and self._remove(found.body, f"{{ {self._refusing_call(error)} }}")
        if self._options.program:
            return False
        if found.body and is_host and not found.body_decides_use and self._omit_from_host(found, token, error):
            return True
        if found.parent and found.parameters is None and self._omit_data_member(found, found.parent, error):
            return True
        if found.parent and self._omit_constructor(found, token, error):
            return True
        while found.parent and not self._stands_alone(found):
            found = found.parent
        return self._omit_declaration(found, error)

    def _refuse_instance(self, fault: Fault, token: int, error: Diagnostic) -> bool:
        """Where only some instances of a kernel template have the error. Should this miss, all are refused next."""
        kernel = self._round.outline.at(token)
        if not kernel or "global" not in kernel.sides or not kernel.is_template or token not in kernel.body:
            return False
        named = (_INSTANCE.match(note) for note, _ in reversed(fault.notes))
        arguments = next((found["arguments"] for found in named if found and found["name"] == self._name(kernel)), None)
        if arguments is None or self._options.std == "c++11":
            return False
        test = f"if constexpr (::__ptxc_has_arguments(__PRETTY_FUNCTION__, {quoted(arguments)}))"
        if test in self._text.content[self._text.starts[kernel.body.start] : self._text.starts[kernel.end - 1]]:
            return False
        if (kernel, arguments) not in self._refused_instances:
            self._refused_instances.add((kernel, arguments))
            self._text.append(kernel.body.start, f"{test} {self._refusing_call(error)} else {{")
            self._text.insert(kernel.end - 1, "}" + " " * len(self._refused_instances))  # equal edits count once
        return True

    def _refusing_call(self, error: Diagnostic) -> str:
        """The attribute is for the host's code, which no later step looks into."""
        marker = self._left_out.refusing_function(error)
        attributes = (
            f"host, device, noreturn{f', error({quoted(error.message)})' if self._left_out.is_host_pass else ''}"
        )
        declaration = f'extern "C" __attribute__(({attributes})) void {marker}();\n'
        if declaration not in self._text.content:
            self._text.overwrite(0, 0, declaration)
        return f"::{marker}();"

    def _omit_from_host(self, function: Declaration, token: int, error: Diagnostic) -> bool:
        """The body, or as little of it as keeps every launch."""
        text = self._text
        if token not in function.body:
            return self._omit_from_signature(function, token, error)
        if not self._launches.decided_by(function.body, function):
            initialises = text.words[function.body.start] == ":"  # its members may need their initialisers
            return self._remove(function.body, ";" if initialises and function.parent else "{}", error)
        brace = next((one for one in function.body[::-1] if text.words[one] == "}"), None)
        if brace is None or token < text.partner[brace]:
            return False
        scope = statement = read_statement(text, text.partner[brace], function.end)
        while hidden := self._launches.decided_by(statement.tokens, function):
            inner = next((part for part in statement.parts if token in part.tokens), None)
            if inner is None and (inner := self._lambda_body(statement, token, function)) is None:
                return (statement.is_simple and self._omit_from_launch(statement, token, function, error)) or (
                    self._lose(hidden, error) and self._omit_statement(statement, scope, token, error)
                )
            scope, statement = statement, inner
        return self._omit_statement(statement, scope, token, error)

    def _lambda_body(self, statement: Statement, token: int, function: Declaration) -> Statement | None:
        """Of one that returns nothing, so that its type does not depend on what goes."""
        text = self._text
        braces = [one for one in text.enclosing(token) if one > statement.tokens.start and text.words[one] == "{"]
        brace = next((one for one in reversed(braces) if text.words[one - 1] in ("]", ")", "mutable")), None)
        if brace is None or not statement.is_simple:
            return None
        body = read_statement(text, brace, function.end)
        returns = any(text.words[one] == "return" and text.words[one + 1] != ";" for one in body.tokens)
        return None if returns or not self._launches.decided_by(body.tokens, function) else body

    def _omit_from_launch(self, statement: Statement, token: int, function: Declaration, error: Diagnostic) -> bool:
        """The shape of a launch chooses no instance. Nor does anything else, where all its arguments are written."""
        text = self._text
        if (shape := launch_configuration(text, token)) and not self._launches.decided_by(shape, function):
            return text.words[shape.start : shape.stop] != ["1", ",", "1"] and self._remove(shape, "1, 1", error)
        tokens, kept, done = statement.tokens, [], 0
        if statement.is_clause or declared_by(text, tokens) or text.words[tokens.start] == "case":
            return False
        for one in tokens:
            if one >= done and self._launches.decided_by([one], function):
                instance = written_instance(text, self._round.outline, one)
                around = (text.words[bracket] for bracket in text.enclosing(one) if bracket >= tokens.start)
                if not instance or token in instance or "{" in around:
                    return False
                kept.append(f"(void)&{text.spelled(instance.start, instance.stop)}")
                done = instance.stop
        return self._remove(tokens, f"{', '.join(kept)};", error)

    def _omit_statement(self, statement: Statement, scope: Statement, token: int, error: Diagnostic) -> bool:
        text, tokens = self._text, statement.tokens
        found = declared_by(text, tokens) if statement.is_simple else None
        if found and self._omit_initialiser(found, token, error):
            return True
        for name in found.names if found else ():
            self._spread(text.words[name], range(tokens.stop, scope.tokens.stop), error, is_local=True)
        if statement.is_clause:
            is_alone = text.partner.get(tokens.stop) == tokens.start - 1
            empty = _EMPTY_CLAUSES.get(text.words[tokens.start - 2], "0") if is_alone else "0"
            return text.spelled(tokens.start, tokens.stop) != empty and self._remove(tokens, empty, error)
        return len(tokens) > 1 and self._remove(tokens, _EMPTY_STATEMENTS.get(text.words[tokens.start], ";"), error)

    def _omit_initialiser(self, variable: Declaration, token: int, error: Diagnostic) -> bool:
        """The variable keeps its type, which a launch may need."""
        text, name = self._text, variable.names[0]
        value = range(name + 1, variable.end - (text.words[variable.end - 1] == ";"))
        is_constant = "constexpr" in variable.words or ("const" in variable.words and not {"*", "&"} & variable.words)
        if len(variable.names) > 1 or token not in value or is_constant or {"auto", "using"} & variable.words:
            return False
        if text.words[value.start] not in ("=", "(", "{") or _UNKNOWN_VALUE in text.words[value.start : value.stop]:
            return False
        return self._remove(value, f"= ::{_UNKNOWN_VALUE}<decltype({text.words[name]})>()", error)

    def _omit_from_signature(self, function: Declaration, token: int, error: Diagnostic) -> bool:
        """A parameter or the result, so that the launches in the body still count. Nothing may call it then."""
        text, name = self._text, function.names[0]
        if function.is_template or not self._stands_alone(function) or not is_host_function(text, function):
            return False
        if text.is_qualified(name) or _UNKNOWN_VALUE in text.words[token]:
            return False
        parameter = next((one for one in parameters_of(text, function) if one.start <= token < one.end), None)
        if not (parameter or function.specifiers <= token < name):
            return any(self._gone[function.start : function.body.start])  # an echo: clang took it for a variable
        if not self._launches.decided_by(function.body, function):
            return False
        self._spread_to_callers(text.words[name], error)
        if not parameter:
            return self._remove(range(function.specifiers, name), "void", error)
        for own in parameter.names:
            self._spread(text.words[own], function.body, error, is_local=True)
        return self._remove(range(parameter.start, parameter.end), f"struct {_UNKNOWN_VALUE}_{token} * = 0", error)

    def _omit_constructor(self, member: Declaration, token: int, error: Diagnostic) -> bool:
        """One that nothing can call takes its place, since a class with no constructor has another layout."""
        text, bracket = self._text, member.parameters
        if bracket is None or not is_host_function(text, member) or not is_constructor(text, member):
            return False
        if not bracket < token < text.partner[bracket] or _UNKNOWN_VALUE in text.spelled(bracket, member.end):
            return False
        hidden = self._launches.decided_by(member.body, member)
        useless = f"(::{_UNKNOWN_VALUE}_parameter<{len(text.content) + bracket}> &);"
        return self._lose(hidden, error) and self._remove(range(bracket, member.end), useless, error)

    def _omit_data_member(self, member: Declaration, owner: Declaration, error: Diagnostic) -> bool:
        """So that the launches in a host class's functions still count. Nothing may use the class as a type then."""
        text, name = self._text, self._name(owner)
        if self._stands_alone(member) or not member.names or owner.is_template or len(owner.names) != 1 or owner.parent:
            return False
        outside = [
            one for one in self._round.outline.top if any(text.words[t : t + 2] == [name, "::"] for t in one.outer)
        ]
        functions = [one for one in (*owner.and_members(), *outside) if one.body]
        tokens = [token for one in (owner, *outside) for token in range(one.start, one.end)]
        if not any(self._launches.decided_by(one.body, one) for one in functions):
            return False
        if any(text.words[token] in ("device", "global", "constexpr") for token in tokens):
            return False
        spared = {token for one in (*owner.and_members(), *outside) for token in one.names}
        own_names = {text.words[token] for token in member.names}
        self._pending += [
            (token, error)
            for token in (*tokens, *self._mentions[name])
            if token not in spared and text.words[token + 1] != "::" and self._round.outline.at(token)
            if text.words[token] in (name, *own_names)
            or (text.words[token] == "this" and text.words[token + 1] != "->")
        ]
        return self._remove(range(member.start, member.end), "", error)

    def _stands_alone(self, member: Declaration) -> bool:
        """Its class is the same without it, and whoever uses it names it."""
        if member.parent is None:
            return True
        if member.parameters is None:
            return bool({"static", "typedef", "using"} & member.words) and not self._overloads_operator(member)
        is_special = self._overloads_operator(member) or (bool(member.names) and is_constructor(self._text, member))
        return not is_special and not {"virtual", "override", "final"} & member.words

    def _overloads_operator(self, found: Declaration) -> bool:
        return "operator" in found.words and not is_host_function(self._text, found)

    def _omit_declaration(self, found: Declaration, error: Diagnostic) -> bool:
        text, tokens = self._text, range(found.start, found.end)
        if "template" in text.words[found.start : found.specifiers] and not found.headings:  # an explicit instantiation
            return self._lose(self._launches.decided_by(tokens, found), error) and self._remove(tokens, "", error)
        names = {text.words[token] for token in all_names(text, found)} - {"operator"}
        if self._overloads_operator(found) or opens_scope(text, found):
            return False
        if not (names or {"operator", "static_assert"} & found.words):
            return False
        kernels = {self._name(one) for one in found.and_members() if "global" in one.sides}
        if "" in kernels or (not kernels and any(_is_global(text.words, token) for token in tokens)):
            return False
        is_variable = found.parameters is None and found.attribute_words & _DEVICE_VARIABLE
        if is_variable and not (error.unsupported or self._options.kernels or self._options.keep_going):
            return False  # the host may look for it by name
        hidden = {kernel for one in found.and_members() for kernel in self._launches.decided_by(tokens, one)}
        if not self._lose(hidden, error) or not self._lose(set(filter(self._is_wanted, kernels)), error, hides=False):
            return False
        self._remove(tokens, "", error)
        # Otherwise clang finds the name undeclared, and knows better than we do where a local one hides it.
        if is_host_function(text, found) and len(names) <= 1:
            for name in () if is_constructor(text, found) else names:
                self._spread_to_callers(name, error)
        elif found.parent:
            mentions = (token for name in names for token in self._mentions[name])
            self._pending += [(token, error) for token in mentions if self._may_name_member(token)]
        elif not self._is_lone_variable(found, names):
            for name in names:
                self._spread(name, range(found.start, text.count), error, is_local=False)
        else:
            self._left_out.causes |= dict.fromkeys(names, error)
        return True

    def _may_name_member(self, mention: int) -> bool:
        text, found = self._text, self._round.outline.at(mention)
        if not found:
            return False
        in_class = found.parent or any(map(text.is_qualified, found.outer))
        has_local_class = not {"struct", "class"}.isdisjoint(text.words[found.start : found.end])
        return bool(in_class) or has_local_class or text.is_qualified(mention)

    def _spread_to_callers(self, name: str, error: Diagnostic) -> None:
        self._pending += [(token, error) for token in self._mentions[name] if self._may_need_host_function(token)]

    def _may_need_host_function(self, mention: int) -> bool:
        """Device code cannot call one, so there the name means something else, unless only a type is asked for."""
        text, found = self._text, self._round.outline.at(mention)
        if not found or mention in found.names:
            return False
        if any(text.words[one - 1] in _UNEVALUATED for one in text.enclosing(mention)):
            return True
        if mention in found.body and found.sides - {"host"}:
            return False
        return text.words[mention + 1] in ("(", "<") or text.words[mention - 1] == "::"

    def _is_lone_variable(self, found: Declaration, names: set[str]) -> bool:
        text = self._text
        if found.parameters is not None or found.braces or found.is_template:
            return False
        if {"typedef", "using", "struct", "class"} & found.words:
            return False
        others = (one for one in self._round.outline.top if one is not found)
        if any(text.words[token] in names for one in others for token in one.names):
            return False
        pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
        is_global = next(text.enclosing(found.start), None) is None
        return is_global or not any(pattern.search(text.content, *one[:2]) for one in text.regions if one.is_library)

    def _spread(self, name: str, tokens: range, error: Diagnostic, *, is_local: bool) -> None:
        mentions = (token for token in self._mentions[name] if token in tokens)
        self._pending += [
            (token, error)
            for token in mentions
            if not (is_local and self._text.is_qualified(token)) and self._round.outline.at(token)
        ]

    def _remove(self, tokens: range, replacement: str, error: Diagnostic | None = None) -> bool:
        self._text.replace(tokens.start, tokens.stop, replacement)
        self._gone[tokens.start : tokens.stop] = b"\1" * len(tokens)
        self._left_out.errors += [error] if error else []
        return True

    def _lose(self, kernels: set[str], error: Diagnostic, *, hides: bool = True) -> bool:
        """Whether the compilation may go on without these kernels, or some of their instances."""
        if kernels and hides:
            note = f"this may hide which instances of `{min(kernels)}` are launched; `--kernel` can name them"
            self._left_out.explanations[error] = note
        if kernels and (self._options.kernels or not self._options.keep_going):
            return False
        for kernel in kernels:
            self._left_out.kernels.setdefault(kernel, error)
        return True

    def _is_wanted(self, kernel: str) -> bool:
        return not self._options.kernels or any(_names(kernel, wanted) for wanted in self._options.kernels)

    def _needs_launches(self, kernel: str) -> bool:
        """Not if each instance that is asked for has its arguments written out."""
        wanted = self._options.kernels
        return not self._left_out.is_host_pass and (
            not wanted or any(_names(kernel, one) for one in wanted if "<" not in one)
        )

    def _name(self, found: Declaration) -> str:
        return self._text.words[found.names[0]] if found.names else ""


def _is_global(words: list[str], token: int) -> bool:
    return words[token - 3 : token + 1] == ["__attribute__", "(", "(", "global"]


def _names(kernel: str, wanted: str) -> bool:
    if wanted.startswith("_Z"):
        return f"{len(kernel)}{kernel}" in wanted
    return wanted.partition("<")[0].rpartition("::")[2].strip() == kernel
