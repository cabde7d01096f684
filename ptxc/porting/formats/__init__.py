"""A report as text for a terminal, JSON, Markdown, SARIF or an HTML page: one module each."""

from ptxc.porting.formats.wording import TITLE
from ptxc.support.outputs import Kind

_EARLIER = (
    r'\{\s+"version": \d+,\s+"ptxc": ',
    r'\{(?s:.{,300})"driver": \{\s+"name": "ptxc"',
    rf"# {TITLE}\n",
    rf"<!DOCTYPE html>\n.{{,400}}<title>{TITLE}</title>",
    # Text has no heading, and ends with its conclusion.
    r"(?s:.*\n)?(?:(?:Not ready for an AMD|Incomplete:|No blocker was found).* \d+ notes?|Nothing was examined: .*"
    r"|No CUDA kernel was found .*)\.\n(?:A kernel that compiles .*\n)?\Z",
)
REPORT = Kind("report", "|".join(_EARLIER).encode())
