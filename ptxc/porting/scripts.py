"""Reads whatever holds shell commands: scripts, Dockerfiles, Makefiles, CMake files, and YAML for CI and containers.

Comments and the text of messages are blanked first, so they raise no alarm.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ptxc.porting import packages, variables
from ptxc.porting.findings import NVIDIA_RUNTIME, NVIDIA_TOOL, NVIDIA_VARIABLE, Edit, Finding
from ptxc.porting.images import check_image
from ptxc.porting.manifests import Requirement, check_all
from ptxc.porting.scan import Scan, Text, blanked

_QUOTED = r"""'[^'\n]*'|"(?:\\.|[^"\\\n])*+\""""
_COMMENT = re.compile(rf"(?P<quoted>{_QUOTED})|(?:^|(?<=\s))#.*|^[ \t]*(?:@?(?i:rem)\b|::).*", re.M)
_MESSAGE = re.compile(
    rf"(?<![\w-])(?:echo|printf|Write-Host)[ \t](?:{_QUOTED}|[^;&|\n])*+|\$\((?:info|warning|error) .*"
    r"|^[ \t-]*(?:description:|LABEL |message\(|name:(?![ \t]*[A-Z_]+[ \t]*$)).*",
    re.M,
)
# Text that `cat` only shows, such as a usage message. One that goes to a file or a pipe may be a script.
_SHOWN_TEXT = re.compile(
    r"""\bcat[ \t]+(?:1?>&2[ \t]+)?<<-?[ \t]*["']?(\w+)["']?(?:[ \t]+1?>&2)?[ \t]*\n(?:.*\n){0,500}?\t*\1$""", re.M
)
_SUBSTITUTION = re.compile(r"((?<!\\)(?:\$\([^()]*\)|`[^`]*`))")
# A backslash continues a command, and Docker lets comments and empty lines stand inside one.
_ARGUMENTS = r"(?P<arguments>(?:\\[ \t]*\n(?:[ \t]*\n)*|" + _QUOTED + r"|[^;&|\n])*+)"
_INSTALL = re.compile(
    r"\b(?:pip[\d.]*|conda|mamba|micromamba|apt|apt-get|yum|dnf|uv|poetry)[ \t]+(?:-\S+[ \t]+)*(?:install|add)\b"
    + _ARGUMENTS
)
_OPTIONS_WITH_VALUE = re.compile(
    r"-[rcifetnp]|--(?:(?:extra-)?index(?:-url)?|find-links|requirement|constraint|channel|name|target|prefix|file"
    r"|trusted-host|no-binary|only-binary|python|timeout)"
)
_CONTAINER_RUN = re.compile(r"\b(?:docker|podman)[ \t]+(?:container[ \t]+)?(?:run|create|pull)\b" + _ARGUMENTS)
_GPUS_OPTION = re.compile(r"--gpus[= ]+(?P<which>\S+)|--runtime[= ]+nvidia\b")
_YAML_RUNTIME = re.compile(r"\b(?:runtime|driver):[ \t]*[\"']?nvidia\b|\bnvidia\.com/gpu\b|\bnvidia-docker(?= +run)")
_YAML_IMAGE = re.compile(r"\b(?:image|container):[ \t]*[\"']?(?P<image>[^\s\"']+)")
_FROM = re.compile(r"^[ \t]*FROM[ \t]+(?:--\S+[ \t]+)*(?P<image>\S+)", re.M | re.I)
_ARG = re.compile(r"^[ \t]*ARG[ \t]+(\w+)=[\"']?([^\s\"']*)", re.M | re.I)
_TOOL = re.compile(rf"(?<![\w.$-])(?P<tool>{'|'.join(variables.TOOLS)})(?:\.exe)?(?![\w./=:-])")
# With no options, and nothing that reads its output or tests its status, it only shows the GPUs.
_PLAIN_SMI = re.compile(r"(?:^[ \t-]*(?:RUN|CMD|run:)?|&&|;)[ \t]*(nvidia-smi)(?=[ \t]*(?:$|;|&&))", re.M)
_PLAIN_IN_DOCKERFILE = re.compile(
    r"""^(?:CMD|ENTRYPOINT)[ \t]*\[[ \t]*"(nvidia-smi)"[ \t]*\]"""
    r"|(?:^RUN|&&)[ \t]*(nvcc)(?= --version[ \t]*(?:$|&&))",
    re.M,
)
_COUNTERPARTS = {"nvidia-smi": "rocm-smi", "nvcc": "hipcc"}
_MODULE = re.compile(r"\bmodule[ \t]+(?:load|add)\b[^;&|\n]*?(?<=[ \t])((?i:cuda|cudatoolkit|cudnn|nvhpc))(?![\w-])")
_SETTING = re.compile(r"^[ \t]*(?:ENV|ARG)[ \t](?:.*\\[ \t]*\n(?:[ \t]*\n)*)*.*", re.M)
_PROBE = r"(?:command -v|which|type|hash|where|Get-Command)[ \t]+"
_CMAKE_CUDA = re.compile(
    r"(?i:\b(?:project|enable_language))\s*\([^()]*?\b(?P<language>CUDA)(?=[\s)])"
    r"|(?i:\bfind_package)\s*\(\s*(?P<package>CUDA(?:Toolkit)?)\b"
)
_VARIABLE = re.compile(rf"(?<!\w)(?:{variables.NAMES})\b")
_TOOLKIT_PATH = re.compile(r"/usr/local/cuda(?:-[\d.]+)?(?![\w-])(?P<libraries>/lib64\b)?")
_VALUE = re.compile(rf"(?:=|[ \t]+)(?:{_QUOTED}|[^\s\\\"';&]+)")
_DEVICES = "--device=/dev/kfd --device=/dev/dri"


def scan_script(source: Text, kind: str, arches: Sequence[str]) -> Scan:
    """`kind` is dockerfile, script, yaml, makefile or cmake."""
    code = _COMMENT.sub(lambda match: match["quoted"] or blanked(match[0]), source.text)
    code = _MESSAGE.sub(_blank_message, _SHOWN_TEXT.sub(_blank_message, code))
    scan, rocm = Scan(source.path, kind), packages.rocm_for_torch(code)
    check_all(source, _installed(code), scan, rocm)
    if kind == "dockerfile":
        scan.findings = list(_with_removals(source, code, scan.findings))
    scan.findings += packages.check_indexes(source, code, rocm)
    scan.findings += _images(source, code, kind)
    scan.findings += _gpu_requests(source, code)
    code = _INSTALL.sub(lambda match: blanked(match[0]), code)
    scan.findings += _cmake_uses(source, code) if kind == "cmake" else _tools(source, code, kind == "dockerfile")
    scan.findings += _variables(source, code, kind == "dockerfile", arches)
    return scan


def _blank_message(match: re.Match[str]) -> str:
    """The commands that a message runs stay."""
    pieces = _SUBSTITUTION.split(match[0]) if match[0].startswith(("echo", "printf", "cat")) else [match[0]]
    return "".join(piece if index % 2 else blanked(piece) for index, piece in enumerate(pieces))


def _words(command: re.Match[str]) -> Iterator[tuple[int, str]]:
    for word in re.finditer(rf"{_QUOTED}|[^\s\\]+", command["arguments"]):
        yield command.start("arguments") + word.start() + (word[0][0] in "\"'"), word[0].strip("\"'")


def _installed(code: str) -> Iterator[Requirement]:
    for command in _INSTALL.finditer(code):
        previous = ""
        for offset, word in _words(command):
            if re.match(r"[A-Za-z]", word) and not _OPTIONS_WITH_VALUE.fullmatch(previous):
                yield Requirement(offset, word)
            previous = word


def _with_removals(source: Text, code: str, findings: list[Finding]) -> Iterator[Finding]:
    """A ROCm image's apt does not know NVIDIA's packages. Unlike pip, it does not mind an empty list."""
    commands = (command for command in _INSTALL.finditer(code) if command[0].startswith("apt"))
    edits = {}
    for start, word in (word for command in commands for word in _words(command)):
        line = source.line(start)
        column, text = start - source.offset(line), code[source.offset(line) :].partition("\n")[0]
        # An empty line would let the backslash before it take in the next instruction.
        if code[start - 1] in " \t" and re.search(r"\binstall\b|&&|\\[ \t]*$", text):
            edits[line, word.partition("=")[0]] = Edit(column - 1, code[start - 1] + word, "")
    for finding in findings:
        edit = edits.get((finding.line or 0, finding.subject))
        yield finding._replace(edit=edit) if finding.fix == packages.COMES_WITH_ROCM else finding


def _images(source: Text, code: str, kind: str) -> Iterator[Finding]:
    if kind == "dockerfile":
        defaults = dict(reversed(_ARG.findall(code)))
        for match in _FROM.finditer(code):
            image = re.sub(
                r"\$\{?(\w+)(?::-([^}]*))?\}?", lambda use: defaults.get(use[1]) or use[2] or use[0], match["image"]
            )
            if finding := check_image(source, match.span("image"), image):
                yield finding
        return
    named = [(match.start("image"), match["image"]) for match in _YAML_IMAGE.finditer(code)]
    named += [word for command in _CONTAINER_RUN.finditer(code) for word in _words(command) if _may_be_image(word[1])]
    for start, image in named:
        if finding := check_image(source, (start, start + len(image)), image):
            yield finding._replace(edit=None)  # what runs in it was written for that image


def _may_be_image(word: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*(?:/[\w.-]+)+(?::[\w.${}-]+)?", word) is not None


def _gpu_requests(source: Text, code: str) -> Iterator[Finding]:
    fix = f"pass the AMD devices: `{_DEVICES}`"
    for command in _CONTAINER_RUN.finditer(code):
        for match in _GPUS_OPTION.finditer(code, *command.span("arguments")):
            if re.search(r"\bpython|\.(?:py|sh)\b", code[command.start() : match.start()]):
                break  # an option of the program in the container
            new = _DEVICES if match["which"] in ("all", None) else None
            yield source.finding(
                NVIDIA_RUNTIME, "error", f"`{match[0]}` asks for an NVIDIA GPU", fix, match.span(), new
            )
    for match in _YAML_RUNTIME.finditer(code):
        message = f"`{match[0]}` asks for an NVIDIA GPU"
        own_fix = "ask for `amd.com/gpu`" if "/" in match[0] else "pass the devices `/dev/kfd` and `/dev/dri` instead"
        yield source.finding(NVIDIA_RUNTIME, "error", message, own_fix, match.span())


def _tools(source: Text, code: str, in_dockerfile: bool) -> Iterator[Finding]:
    probed = {tool for tool in variables.TOOLS if re.search(_PROBE + tool, code)}
    plain = set() if "nvidia-smi" in probed else {match.start(1) for match in _PLAIN_SMI.finditer(code)}
    if in_dockerfile:
        plain |= {match.start(match.lastindex or 0) for match in _PLAIN_IN_DOCKERFILE.finditer(code)}
    for match in _MODULE.finditer(code):
        message, fix = f"loads the `{match[1]}` module", "load your cluster's `rocm` module"
        yield source.finding(NVIDIA_TOOL, "warning", message, fix, match.span(1))
    for match in _TOOL.finditer(code):
        tool = match["tool"]
        new = _COUNTERPARTS[tool] if match.start() in plain else None
        finding = source.finding(NVIDIA_TOOL, "warning", f"runs `{tool}`", variables.TOOLS[tool], match.span(), new)
        yield finding._replace(severity="note", detail="only where it is installed") if tool in probed else finding


def _cmake_uses(source: Text, code: str) -> Iterator[Finding]:
    for match in _CMAKE_CUDA.finditer(code):
        fix = "use `enable_language(HIP)` and `find_package(hip)`"
        span = match.span(match.lastgroup or 0)
        yield source.finding(NVIDIA_TOOL, "warning", "CMake looks for the CUDA toolkit", fix, span)


def _variables(source: Text, code: str, in_dockerfile: bool, arches: Sequence[str]) -> Iterator[Finding]:
    settings = [range(*match.span()) for match in _SETTING.finditer(code)] if in_dockerfile else []
    replaced: list[range] = []
    for match in _VARIABLE.finditer(code):
        variable = variables.find(match[0])
        assert variable is not None
        is_setting = any(match.start() in setting for setting in settings)
        span, new = _variable_edit(source, code, match, in_dockerfile, is_setting, arches)
        replaced += [range(*span)] if new else []
        message = f"`{match[0]}` {variable.effect}"
        finding = source.finding(NVIDIA_VARIABLE, variable.severity, message, variable.fix, span, new)
        yield finding._replace(subject=match[0])
    for match in _TOOLKIT_PATH.finditer(code):
        if any(match.start() in span for span in replaced):
            continue
        is_setting = any(match.start() in setting for setting in settings)
        new = ("/opt/rocm/lib" if match["libraries"] else "/opt/rocm") if is_setting else None
        message = "refers to the CUDA toolkit's folder"
        yield source.finding(NVIDIA_VARIABLE, "warning", message, "ROCm is in `/opt/rocm`", match.span(), new)


def _variable_edit(
    source: Text, code: str, match: re.Match[str], in_dockerfile: bool, is_setting: bool, arches: Sequence[str]
) -> tuple[tuple[int, int], str | None]:
    variable = variables.find(match[0])
    start, end = source.offset(source.line(match.start())), (code + "\n").find("\n", match.end())
    value = _VALUE.match(code, match.end())
    is_instruction = in_dockerfile and code[start : match.start()].strip() == "ENV"
    is_read = re.search(rf"\$[({{]?{match[0]}", code) is not None
    if variable is variables.TOOLKIT_FOLDER and in_dockerfile:
        if libraries := re.match(r"(\}?)/lib64\b", code[match.end() : end]):
            return (match.start(), match.end() + libraries.end()), f"ROCM_PATH{libraries[1]}/lib"
        if value and (is_instruction or value[0].startswith("=")):
            return (match.start(), value.end()), "ROCM_PATH=/opt/rocm"
        return match.span(), "ROCM_PATH"
    if is_read or not value or not (is_instruction or value[0].startswith("=")):
        return match.span(), None
    if variable is variables.LAUNCH_BLOCKING:
        return match.span(), "HIP_LAUNCH_BLOCKING"
    if variable is variables.TORCH_ARCHES and (in_dockerfile or code[start : match.start()].strip() == "export"):
        is_whole = value[0].startswith("=") or not code[value.end() : end].strip()
        return (match.start(), value.end() if is_whole else end), f'PYTORCH_ROCM_ARCH="{";".join(arches)}"'
    before, after = code[start : match.start()].strip(), code[value.end() : end].strip()
    # A whole instruction can go, and so can a line from the middle of one.
    if variable is variables.CONTAINER_VARIABLES and is_setting and (before, after) in (("ENV", ""), ("", "\\")):
        return (start, end), ""
    return match.span(), None
