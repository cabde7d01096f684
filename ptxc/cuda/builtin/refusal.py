"""The exception that stops the work on one declaration or function."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ptxc.diagnostics import Code, Diagnostic
from ptxc.diagnostics.catalog import all_codes, inputs
from ptxc.diagnostics.catalog import cuda_subset as codes

if TYPE_CHECKING:
    from ptxc.cuda.builtin.parse.tokens import Token


class Refusal(Exception):
    """Code that knows no place raises it without one. It takes the first place in a user's file that it passes."""

    def __init__(
        self,
        code: Code,
        message: str,
        token: Token | None = None,
        *,
        help: str | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.span = token.span if token else None
        self.help = help
        self.notes = notes

    @classmethod
    def of(cls, diagnostic: Diagnostic) -> Refusal:
        """Without its place."""
        return cls(all_codes()[diagnostic.code], diagnostic.message, help=diagnostic.help, notes=diagnostic.notes)

    def place(self, token: Token | None) -> Refusal:
        if self.span is None and token:
            self.span = token.span
        return self

    def copy(self) -> Refusal:
        """One that is kept must not take the place of its first use."""
        copied = Refusal(self.code, self.message, help=self.help, notes=self.notes)
        copied.span = self.span
        return copied

    def again(self, use: Token) -> Refusal:
        """For a use of the declaration that this refused."""
        repeated = self.copy()
        if self.span and use.span and self.span[:2] != use.span[:2]:
            repeated.notes += (f"`{use.text}` is needed at {use.span}",)
        return repeated.place(use)

    def diagnostic(self) -> Diagnostic:
        return Diagnostic.at(self.code, self.message, self.span, help=self.help, notes=self.notes)


def outside(feature: str, token: Token | None = None) -> Refusal:
    message = f"the built-in front end does not take {feature}"
    return Refusal(codes.OUTSIDE_SUBSET, message, token, help="use `--frontend clang` or `--frontend auto`")


def ill_formed(message: str, token: Token | None = None) -> Refusal:
    return Refusal(codes.ILL_FORMED, message, token)


def undeclared(name: Token) -> Refusal:
    if name.path[:1] == ("std",):
        return outside(f"`{name}`, or the rest of the C++ library", name)
    return Refusal(codes.UNDECLARED, f"`{name}` is not declared", name)


def not_constant(reason: str, token: Token | None = None) -> Refusal:
    return Refusal(codes.NOT_CONSTANT, f"this is not a constant: {reason}", token)


def too_deep(token: Token | None) -> Refusal:
    """What stands in for Python's RecursionError."""
    message = "this is nested too deeply for the built-in front end"
    return Refusal(inputs.TOO_LARGE, message, token, help="split it up, or use `--frontend clang`")
