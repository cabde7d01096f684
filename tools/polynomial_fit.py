"""Near-minimax polynomials whose coefficients are floating-point numbers.

Lawson's algorithm reweights a least-squares fit until its error levels out. The coefficients are then rounded one at a
time, and those still free are fitted again to absorb each rounding.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from mpmath import mp, mpf

LAWSON_ROUNDS = 8
# A double whose low word is zero is one literal in an AMD instruction; any other takes two moves to load.
SHORT_BITS = 21

Curve = Callable[[mpf], mpf]


class Fit(NamedTuple):
    coefficients: list[mpf]  # the constant term first
    error: mpf  # the largest weighted error at the nodes


def round_to_bits(value: mpf, bits: int, rounding: str = "n") -> mpf:
    return mp.fadd(value, 0, prec=bits, rounding=rounding)


class _Problem:
    """A function sampled at Chebyshev nodes, and the normal equations of its weighted fit."""

    def __init__(self, function: Curve, weight: Curve, low: mpf, high: mpf, terms: int) -> None:
        count = 4 * terms + 24
        self.terms = terms
        self.nodes = [(low + high + (high - low) * mp.cospi(mpf(2 * i + 1) / (2 * count))) / 2 for i in range(count)]
        self.values = [function(node) for node in self.nodes]
        self.weights = [abs(weight(node)) for node in self.nodes]
        self.powers = [[node**degree for node in self.nodes] for degree in range(2 * terms - 1)]
        self.rows = list(zip(*self.powers[:terms], strict=True))
        self.emphasis = [weight**2 for weight in self.weights]
        self._form_equations()

    def _form_equations(self) -> None:
        weighted_values = [emphasis * value for emphasis, value in zip(self.emphasis, self.values, strict=True)]
        self.moments = [mp.fdot(self.emphasis, powers) for powers in self.powers]
        self.projections = [mp.fdot(weighted_values, powers) for powers in self.powers[: self.terms]]

    def level(self) -> None:
        """One round of Lawson's algorithm: stress the nodes where the error is large."""
        errors = self.errors(self.solve({}))
        floor = max(errors) / 16  # a node that lies on a zero of the error must not drop out for good
        self.emphasis = [emphasis * (error + floor) for emphasis, error in zip(self.emphasis, errors, strict=True)]
        self._form_equations()

    def solve(self, fixed: dict[int, mpf]) -> list[mpf]:
        """The best coefficients, given those of the degrees in `fixed`."""
        free = [degree for degree in range(self.terms) if degree not in fixed]
        solved = dict(fixed)
        if free:
            matrix = mp.matrix([[self.moments[row + column] for column in free] for row in free])
            right = [
                self.projections[row] - mp.fdot((self.moments[row + degree], value) for degree, value in fixed.items())
                for row in free
            ]
            scale = matrix[0, 0]  # mpmath's test for a positive definite matrix is absolute
            solved.update(zip(free, mp.cholesky_solve(matrix / scale, mp.matrix(right) / scale), strict=True))
        return [solved[degree] for degree in range(self.terms)]

    def errors(self, coefficients: list[mpf]) -> list[mpf]:
        return [
            weight * abs(mp.fdot(coefficients, row) - value)
            for row, value, weight in zip(self.rows, self.values, self.weights, strict=True)
        ]


def _short_coefficients(problem: _Problem, bits: int) -> dict[int, mpf]:
    """As many leading coefficients of SHORT_BITS as cost next to no accuracy."""
    fixed: dict[int, mpf] = {}
    coefficients = problem.solve(fixed)
    allowed = max(problem.errors(coefficients)) + mpf(2) ** -bits / 16
    for degree in reversed(range(problem.terms)):
        attempt = {**fixed, degree: round_to_bits(coefficients[degree], SHORT_BITS)}
        coefficients = problem.solve(attempt)
        if max(problem.errors(coefficients)) > allowed:
            break
        fixed = attempt
    return fixed


def fit(function: Curve, weight: Curve, low: mpf, high: mpf, *, terms: int, bits: int) -> Fit:
    """Minimise `weight * (polynomial - function)` on [low, high], with coefficients of `bits` significant bits."""
    problem = _Problem(function, weight, low, high, terms)
    for _ in range(LAWSON_ROUNDS):
        problem.level()
    fixed = _short_coefficients(problem, bits) if bits > 32 else {}
    for degree in range(terms):
        if degree not in fixed:
            fixed[degree] = round_to_bits(problem.solve(fixed)[degree], bits)
    coefficients = problem.solve(fixed)
    return Fit(coefficients, max(problem.errors(coefficients)))
