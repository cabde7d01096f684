"""Each kernel's executed instructions over clang's, as a dot plot in SVG."""

from __future__ import annotations

import math
from collections.abc import Iterator
from html import escape

from benchmarks.code_quality import FROM_CUDA, FROM_PTX, Results

_COLOURS = {FROM_PTX: "#1f6feb", FROM_CUDA: "#d1600a"}
_LABELS, _PANEL, _GAP, _TOP, _ROW = 190, 260, 30, 64, 13
_MARGIN = 1.1


def draw(results: Results) -> str:
    architectures = list(dict.fromkeys(arch for arch, _ in results.columns))
    ratios = {row.kernel: row.ratio for row in reversed(results.comparisons)}
    rows = {kernel: _TOP + index * _ROW for index, kernel in enumerate(sorted(ratios, key=ratios.__getitem__))}
    width, height = _LABELS + len(architectures) * (_PANEL + _GAP), _TOP + len(rows) * _ROW + 20
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="11">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        _text(10, 18, f"Instructions executed in the simulator, ptxc over {results.peer}. Less is better.", "start"),
    ]
    for index, (route, colour) in enumerate(_COLOURS.items()):
        parts += [_dot(14, 31 + 14 * index, colour), _text(22, 35 + 14 * index, f"from {route}", "start")]
    for kernel, y in rows.items():
        parts += [_text(_LABELS - 8, y + 4, kernel, "end"), f'<path d="M{_LABELS} {y}H{width - _GAP}" stroke="#eee"/>']
    for index, arch in enumerate(architectures):
        parts += _panel(results, arch, _LABELS + index * (_PANEL + _GAP), rows)
    return "\n".join((*parts, "</svg>", ""))


def _panel(results: Results, arch: str, left: int, rows: dict[str, int]) -> Iterator[str]:
    ratios = [1.0, *(row.ratio for row in results.comparisons)]
    least, most = min(ratios) / _MARGIN, max(ratios) * _MARGIN

    def x_of(ratio: float) -> float:
        return left + _PANEL * math.log(ratio / least, most / least)

    bottom = max(rows.values()) + _ROW // 2
    yield _text(x_of(1), _TOP - 16, arch, "middle")
    for tick in (2.0**power for power in range(math.ceil(math.log2(least)), math.floor(math.log2(most)) + 1)):
        yield f'<path d="M{x_of(tick):.0f} {_TOP - 8}V{bottom}" stroke="{"#333" if tick == 1 else "#ccc"}"/>'
        yield _text(x_of(tick), bottom + 14, f"{tick:g}x", "middle")
    for route, colour in _COLOURS.items():
        yield from (_dot(x_of(row.ratio), rows[row.kernel], colour) for row in results.of(arch, route))


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y}" r="3.5" fill="{colour}" opacity=".7"/>'
