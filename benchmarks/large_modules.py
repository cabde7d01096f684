"""PTX of any size, for measuring how compile time and memory grow."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

_HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
_HEADER_LINE = re.compile(r"^\.(?:version|target|address_size) .*\n", re.MULTILINE)
_MODULE_NAME = re.compile(
    r"^(?:\.\w+\s+)*?\.(?:entry|func|global|const|shared)\b(?:\s+(?:\.align \d+|\.\w+|\(.*?\)))*\s+([\w$]+)", re.M
)


def sample(modules: Sequence[str], lines: int) -> list[str]:
    """About that many lines, evenly from the modules, so that ten times the lines are ten times the same kernels."""
    return list(modules[:: max(sum(text.count("\n") for text in modules) // lines, 1)])


def many_kernels(modules: Sequence[str], lines: int) -> str:
    """Copies of real modules, taken in turn, each under names of its own."""
    parts, total = [_HEADER], 0
    for index, text in enumerate(itertools.cycle(modules)):
        if total >= lines:
            break
        names = "|".join(re.escape(name) for name in _MODULE_NAME.findall(text) if name != "vprintf")
        parts.append(re.sub(rf"(?<![\w$.%])({names})(?![\w$])", rf"\1_{index}", _HEADER_LINE.sub("", text)))
        total += parts[-1].count("\n")
    return "".join(parts)


def _kernel(steps: Sequence[str]) -> str:
    count = len(steps) + 1
    return f"""{_HEADER}.visible .entry k(.param .u64 data) {{
.reg .pred %p<{count}>; .reg .b32 %r<{count}>; .reg .b64 %rd<{count}>, %base; .reg .f32 %f<{count}>, %sum;
ld.param.u64 %base, [data]; cvta.to.global.u64 %base, %base; mov.u32 %r0, %tid.x; mov.f32 %sum, 0f00000000;
{"".join(steps)}
st.global.f32 [%base], %sum; ret; }}"""


def _load(n: int) -> str:
    return f"""mad.lo.s32 %r{n}, %r{n - 1}, 5, {n};
mul.wide.s32 %rd{n}, %r{n}, 4;
add.s64 %rd{n}, %base, %rd{n};
ld.global.f32 %f{n}, [%rd{n}];
"""


def long_kernel(lines: int) -> str:
    """One block of address arithmetic, loads and multiply-adds."""
    return _kernel([f"{_load(n)}fma.rn.f32 %sum, %f{n}, %f{n}, %sum;\n" for n in range(1, lines // 5)])


def many_blocks(lines: int) -> str:
    """Conditionals and loops in turn, with a register that all of them write."""
    update = "setp.lt.f32 %p{n}, %f{n}, %sum;\n@%p{n} bra {target}{n};\nadd.f32 %sum, %sum, %f{n};\nAFTER{n}:\n"
    return _kernel(
        [
            f"BEFORE{n}:\n{_load(n)}{update.format(n=n, target='AFTER' if n % 3 else 'BEFORE')}"
            for n in range(1, lines // 9)
        ]
    )
