"""One function of LLVM's printed text, as blocks that can be edited."""

from __future__ import annotations

import re
from collections.abc import Iterable

NAME = r'(?:[-\w.$]+|"[^"]*")'
PHI = re.compile(rf"^  %{NAME} = phi .*", re.MULTILINE)
_LABEL = re.compile(rf"^({NAME}):.*\n", re.MULTILINE)
_TARGET = re.compile(rf"label %({NAME})")
_BRANCH = re.compile(r"^  (?:br|switch) ", re.MULTILINE)


def functions_of(module: str) -> list[str]:
    """What precedes the first, then each without its `define `, and with whatever follows it."""
    return module.split("\ndefine ")


class Blocks:
    """`entry` is "" if LLVM left that block unnamed. The graph, which has each edge of a switch, ignores the edits."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._signature, _, rest = text.partition("\n")
        inside, _, self._after = rest.partition("\n}\n")
        unnamed, *named = _LABEL.split(f"{inside}\n")
        self.bodies = dict(zip(named[::2], named[1::2], strict=True))
        if unnamed:
            self.bodies = {"": unnamed, **self.bodies}
        self.entry = next(iter(self.bodies))
        self.successors: dict[str, list[str]] = {}
        self.predecessors: dict[str, list[str]] = {label: [] for label in self.bodies}
        for label, body in self.bodies.items():
            branch = _BRANCH.search(body)
            self.successors[label] = _TARGET.findall(body, branch.start()) if branch else []
            for target in self.successors[label]:
                self.predecessors[target].append(label)
        self._between: dict[tuple[str, str], str] = {}
        self._names = 0
        self._unedited = dict(self.bodies)

    def reached_from(self, labels: Iterable[str]) -> set[str]:
        seen = set(labels)
        pending = list(seen)
        while pending:
            found = set(self.successors[pending.pop()]) - seen
            seen |= found
            pending += found
        return seen

    def descendants(self) -> dict[str, range]:
        """In depth-first order: each block's number, through those of the blocks below it."""
        spans = {self.entry: range(0)}
        path = [(self.entry, iter(self.successors[self.entry]))]
        while path:
            label, rest = path[-1]
            if (child := next((child for child in rest if child not in spans), None)) is not None:
                spans[child] = range(len(spans), 0)
                path.append((child, iter(self.successors[child])))
            else:
                spans[path.pop()[0]] = range(spans[label].start, len(spans))
        return spans

    def new_name(self, prefix: str) -> str:
        self._names += 1
        return f"ptxc.{prefix}{self._names}"

    @staticmethod
    def detour(name: str, instruction: str) -> str:
        """Lines for the middle of a body, which run the instruction if `%NAME.taken`. That is taken to be rare."""
        return (
            f'  br i1 %{name}.taken, label %{name}, label %{name}.after, !prof !{{!"branch_weights", i32 0, i32 1}}\n'
            f"{name}:\n  {instruction}\n  br label %{name}.after\n{name}.after:\n"
        )

    def _rename_source(self, source: str, target: str, new_source: str) -> None:
        """In the target's phis."""
        old = re.compile(rf", %{re.escape(source)} \]")
        self.bodies[target] = PHI.sub(lambda phi: old.sub(f", %{new_source} ]", phi[0]), self.bodies[target])

    def split_edge(self, source: str, target: str, prefix: str) -> None:
        """Later passes leave the new block alone, because its address is taken and it seems to have an effect."""
        if (source, target) in self._between:
            return
        between = self._between[source, target] = self.new_name(prefix)
        self.bodies[source] = re.sub(
            rf"label %{re.escape(target)}(?![-\w.$])", f"label %{between}", self.bodies[source]
        )

        def once(phi: re.Match[str]) -> str:
            # A switch may have had several edges there, each with the same entry.
            entry = re.search(rf"\[ (?:(?!\[ ).)*?, %{re.escape(source)} \]", phi[0])
            assert entry is not None
            return phi[0][: entry.end()] + phi[0][entry.end() :].replace(f", {entry[0]}", "")

        self.bodies[target] = PHI.sub(once, self.bodies[target])
        self._rename_source(source, target, between)

    def edited_text(self) -> str:
        if self.bodies == self._unedited:
            return self.text
        for label in self.bodies:
            for end in _LABEL.findall(self.bodies[label])[-1:]:  # after a detour, the block ends under another name
                for target in set(self.successors[label]):
                    self._rename_source(label, target, end)
        function = re.findall(rf"@{NAME}", self._signature)[0]
        heads = {label: f"{label}:\n" if label else "" for label in self.bodies}
        for (_, target), label in reversed(self._between.items()):
            # After `llvm.sideeffect`, LLVM would make no scalar load in a loop that starts here.
            kept = f"call void @llvm.amdgcn.wave.barrier(), !ptxc.kept !{{ptr blockaddress({function}, %{label})}}"
            heads[target] = f"{label}:\n  {kept}\n  br label %{target}\n{heads[target]}"
        inside = "".join(heads[label] + body for label, body in self.bodies.items())
        return f"{self._signature}\n{inside}}}\n{self._after}"
