"""One function of LLVM's printed text, as blocks between which others can be put."""

from __future__ import annotations

import re

NAME = r'(?:[-\w.$]+|"[^"]*")'
PHI = re.compile(rf"^  %{NAME} = phi .*", re.MULTILINE)
_LABEL = re.compile(rf"^({NAME}): +; preds = (.*)\n", re.MULTILINE)


class Blocks:
    """`start` is the signature and the entry block, which is no key of `bodies`. `predecessors` ignores the edits."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.start, *rest = _LABEL.split(text)
        self.bodies = dict(zip(rest[::3], rest[2::3], strict=True))
        self.predecessors = {
            label: re.findall(rf"%({NAME})", names) for label, names in zip(rest[::3], rest[1::3], strict=True)
        }
        self._added: dict[tuple[str, str], str] = {}

    def split_edge(self, source: str, target: str) -> None:
        """Later passes leave the new block alone, because its address is taken and it seems to have an effect."""
        if (source, target) in self._added:
            return
        between = self._added[source, target] = f"ptxc.edge{len(self._added)}"
        self.bodies[source] = re.sub(
            rf"label %{re.escape(target)}(?![-\w.$])", f"label %{between}", self.bodies[source]
        )

        def through_it(phi: re.Match[str]) -> str:
            # A switch may have had several edges there, each with the same entry.
            entry = re.search(rf"\[ (?:(?!\[ ).)*?, %{re.escape(source)} \]", phi[0])
            assert entry is not None
            before, after = phi[0][: entry.start()], phi[0][entry.end() :].replace(f", {entry[0]}", "")
            return f"{before}{entry[0].removesuffix(f'%{source} ]')}%{between} ]{after}"

        self.bodies[target] = PHI.sub(through_it, self.bodies[target])

    def edited_text(self) -> str:
        if not self._added:
            return self.text
        function = re.findall(rf"@{NAME}", self.start)[0]
        before: dict[str, str] = dict.fromkeys(self.bodies, "")
        for (_, target), label in self._added.items():
            kept = f"call void @llvm.sideeffect(), !ptxc.kept !{{ptr blockaddress({function}, %{label})}}"
            before[target] += f"{label}:\n  {kept}\n  br label %{target}\n"
        return self.start + "".join(f"{before[label]}{label}:\n{body}" for label, body in self.bodies.items())
