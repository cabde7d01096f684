"""`ptxc run`, `ptxc inspect` and `ptxc doctor`, as a user calls them."""

import json
import subprocess
import sys

import numpy as np
import pytest
from support.runtime_kernels import EXAMPLES, FOREIGN, HEADER, MODULE, SAXPY, TALKATIVE, built_by_clang, compiled
from support.simulated_hip import needs_provider, rocm_environment

import ptxc
from ptxc.cli import run_command

SIM = "--device sim:gfx1200"
SAXPY_LAUNCH = "--grid 1 --block 4 4 -2.5 range:f32:4 ones:f32:4"
RACY = (
    HEADER
    + """.entry racy() {
    .shared .u32 cell; .reg .u32 %t;
    mov.u32 %t, %tid.x; st.volatile.shared.u32 [cell], %t; ld.volatile.shared.u32 %t, [cell]; ret;
}"""
)


@pytest.fixture
def ptxc_command(capsys, tmp_path, monkeypatch):
    """Runs a command line in a folder of small inputs, and returns its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PTXC_DEVICE", raising=False)
    monkeypatch.setenv("PTXC_HIP_LIBRARY", str(tmp_path / "no-rocm.so"))
    sources = {"saxpy.ptx": SAXPY, "saxpy.cu": (EXAMPLES / "saxpy.cu").read_text(), "talk.cu": TALKATIVE}
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
    compiled(MODULE).save("module.hsaco")

    def call(line):
        status = run_command(line.split())
        return status, *capsys.readouterr()

    return call


class TestRun:
    @pytest.mark.parametrize("file", ["saxpy.ptx", "saxpy.cu", "module.hsaco --kernel saxpy"])
    def test_each_kind_of_input(self, ptxc_command, file):
        status, output, _ = ptxc_command(f"run {file} {SIM} {SAXPY_LAUNCH}")
        assert status == 0
        assert "sim:gfx1200 (simulated" in output
        assert "float32[4], unchanged" in output
        assert "[ 1.  -1.5 -4.  -6.5]" in output

    def test_json_stays_json_when_the_kernel_prints(self, ptxc_command):
        _, output, _ = ptxc_command(
            f"run talk.cu --kernel insist {SIM} --grid 1 --block 2 --format json 2 o=zeros:i32:3"
        )
        report = json.loads(output)
        assert (report["version"], report["device"]["simulated"], report["output"]) == (1, True, "block 0 started\n")
        assert report["buffers"] == [
            {"name": "o", "dtype": "int32", "shape": [3], "changed": True, "values": [1, 1, 0]}
        ]

    def test_json_has_no_bare_nan(self, ptxc_command):
        _, output, _ = ptxc_command(
            f"run saxpy.ptx {SIM} --grid 1 --block 2 --format json 2 inf range:f32:2 ones:f32:2"
        )
        assert json.loads(output)["buffers"][1]["values"] == ["nan", "inf"]

    def test_negative_numbers_are_not_options(self, ptxc_command):
        for word, shown in (("-0x1D", "[-29.]"), ("-.5e-0", "[-0.5]"), ("-inf", "[-inf]")):
            line = f"run saxpy.ptx {SIM} --grid 1 --block 1 1 {word} ones:f32:1 zeros:f32:1"
            assert shown in ptxc_command(line)[1]

    def test_an_instance_of_a_template(self, ptxc_command, tmp_path):
        (tmp_path / "fill.cu").write_text("template <class T, int N> __global__ void fill(T *out) { *out = N * M; }")
        line = f"run fill.cu -D M=2 --kernel fill<short,1+2> {SIM} --grid 1 --block 1 out=zeros:i16:1"
        assert "out: int16[1]\n  [6]" in ptxc_command(line)[1]

    def test_a_fault_names_its_line_without_being_asked(self, ptxc_command):
        status, _, messages = ptxc_command(f"run saxpy.cu {SIM} --grid 1 --block 8 8 2 ones:f32:4 ones:f32:8")
        assert (status, "thread (4, 0, 0)" in messages, "saxpy.cu:4" in messages) == (1, True, True), messages

    def test_files_in_and_out(self, ptxc_command):
        np.save("input.npy", np.arange(6, dtype=np.float32).reshape(2, 3))
        status, output, _ = ptxc_command(
            f"run saxpy.ptx {SIM} --grid 2 --block 3 --save out 6 2 input.npy ones:f32:2x3"
        )
        assert (status, np.load("out/y.npy").tolist()) == (0, [[1, 3, 5], [7, 9, 11]])
        assert "saved as out/y.npy" in output

    def test_variables_and_dynamic_shared_memory(self, ptxc_command):
        start = f"run module.hsaco {SIM} --grid 1 --block 3 --kernel"
        assert "[7 8 3]" in ptxc_command(f"{start} weigh --set weights=list:u32:7,8 zeros:u32:3")[1]
        assert "launches: uint32[1]\n  [3]" in ptxc_command(f"{start} count --get launches:u32")[1]
        assert "[2 1 0]" in ptxc_command(f"{start} reverse --shared-bytes 12 range:u32:3")[1]

    def test_sim_alone_takes_the_files_architecture(self, ptxc_command):
        compiled(SAXPY, "gfx942").save("cdna.hsaco")
        assert "sim:gfx942" in ptxc_command(f"run cdna.hsaco --device sim {SAXPY_LAUNCH}")[1]

    def test_profile_by_source_line(self, ptxc_command):
        _, output, _ = ptxc_command(f"run saxpy.ptx {SIM} -g --profile {SAXPY_LAUNCH}")
        assert "By class" in output
        assert "saxpy.ptx:" in output

    def test_a_race_is_found_when_asked_for(self, ptxc_command, tmp_path):
        (tmp_path / "racy.ptx").write_text(RACY.replace("volatile.shared.u32 [cell]", "shared.u32 [cell]"))
        line = f"run racy.ptx {SIM} --grid 1 --block 64 --seed 3"
        assert ptxc_command(line)[0] == 0
        status, _, messages = ptxc_command(f"{line} --check races")
        assert status == 1
        assert "race" in messages

    @pytest.mark.parametrize(
        ("line", "status", "message"),
        [
            (f"saxpy.ptx {SAXPY_LAUNCH}", 3, "--device sim:gfx1200"),
            (f"saxpy.ptx --device hip:0 --profile {SAXPY_LAUNCH}", 2, "--profile is for the simulator"),
            (f"saxpy.ptx {SIM} --grid 1 --block 4 4", 2, "takes 4 arguments (s32, f32, u64, u64), not 1"),
            (f"saxpy.ptx {SIM} --grid 1 --block 4 4.5 2 null null", 2, "expected an integer"),
            (f"saxpy.ptx {SIM} --grid 1 --block 2000 4 2 null null", 2, "at most 1024 threads"),
            (f"saxpy.ptx {SIM} --grid many --block 1", 2, "not a size"),
            (f"saxpy.ptx {SIM} --profil {SAXPY_LAUNCH}", 2, "--profil"),
            (f"saxpy.ptx {SIM} --grid 1 --block 4 4 2 a=ones:f32:4 a=ones:f32:4", 2, "two results are called `a`"),
            (f"saxpy.ptx {SIM} --grid 1 --block 64 64 2 ones:f32:4 ones:f32:4", 1, "saxpy"),
            (f"module.hsaco {SIM} --grid 1 --block 1", 2, "name one of"),
            (f"module.hsaco {SIM} -g --grid 1 --block 1", 2, "already compiled"),
            ("module.hsaco --device sim:gfx942 --grid 1 --block 1", 1, "is for gfx1200"),
            (f"module.hsaco {SIM} --kernel count --grid 1 --block 1 --set launches", 2, "NAME=VALUE"),
            (f"missing.ptx {SIM} --grid 1 --block 1", 1, "missing.ptx"),
            (f"talk.cu --kernel insist {SIM} --grid 1 --block 1 0 null", 1, "Assertion `index < limit` failed"),
        ],
    )
    def test_mistakes(self, ptxc_command, line, status, message):
        actual, _, messages = ptxc_command(f"run {line}")
        assert (actual, message in messages) == (status, True), messages


class TestInspect:
    def test_text(self, ptxc_command):
        status, output, _ = ptxc_command("inspect module.hsaco --kernel echo -d")
        assert status == 0
        for expected in (
            "gfx1200, code object version 5",
            "triple  (12 bytes at offset 4)",
            "16 of 16 waves",
            "s_endpgm",
        ):
            assert expected in output
        assert "variable weights: 16 bytes, const" in output
        assert "saxpy" not in output

    def test_json_of_a_bundle_with_a_foreign_part(self, ptxc_command, tmp_path):
        (tmp_path / "both").write_bytes(ptxc.make_bundle([compiled(SAXPY), built_by_clang(FOREIGN, "gfx942")]))
        ours, theirs = json.loads(ptxc_command("inspect both --format json")[1])["code_objects"]
        assert ours["kernels"][0]["parameters"][1] == {"name": "a", "type": "f32", "offset": 4, "size": 4}
        assert (theirs["arch"], theirs["kernels"][0]["source_name"]) == ("gfx942", "fill<float, 2>")
        assert "gfx1200" not in ptxc_command("inspect both --arch gfx942")[1]

    @pytest.mark.parametrize(
        ("line", "status", "message"),
        [
            ("saxpy.ptx", 1, "`ptxc compile` makes one"),
            ("missing.hsaco", 1, "missing.hsaco"),
            (".", 1, "directory"),
            ("module.hsaco --kernel nope", 2, "no kernel `nope`"),
            ("module.hsaco --arch gfx942", 2, "only for gfx1200"),
        ],
    )
    def test_mistakes(self, ptxc_command, line, status, message):
        actual, _, messages = ptxc_command(f"inspect {line}")
        assert (actual, message in messages) == (status, True), messages


class TestDoctor:
    def test_a_machine_without_a_gpu_is_healthy(self, ptxc_command):
        status, output, _ = ptxc_command("doctor --self-test")
        assert status == 0
        assert "LLD 22" in output
        assert "absent   ROCm" in output
        assert "passed   sim:gfx1200    compiled, simulated and matched NumPy" in output

    def test_a_missing_linker_and_a_missing_gpu(self, ptxc_command, monkeypatch):
        monkeypatch.setenv("PTXC_LLD", "no-such-linker")
        status, output, _ = ptxc_command("doctor --device hip:0 --format json")
        report = json.loads(output)
        assert (status, report["healthy"], report["self_tests"][0]["passed"]) == (3, False, False)
        assert [tool["name"] for tool in report["tools"] if tool["required"] and not tool["found"]] == ["linker"]

    def test_a_wrong_result_fails_the_self_test(self, ptxc_command, monkeypatch):
        monkeypatch.setattr("ptxc.runtime.simulated.SimBackend.launch", lambda *arguments: None)
        monkeypatch.setattr("ptxc.cli.doctor.check_tools", list)
        status, output, _ = ptxc_command("doctor --self-test")
        assert (status, "results are wrong" in output) == (1, True)


@needs_provider
def test_with_a_gpu_it_is_the_default_for_run_compile_and_doctor(tmp_path):
    script = f"""
from ptxc.cli import run_command
source = {str(EXAMPLES / "saxpy.ptx")!r}
assert run_command(["run", source, *{SAXPY_LAUNCH.split()}]) == 0
assert run_command(["compile", source]) == 0
assert run_command(["doctor", "--self-test"]) == 0"""
    environment = rocm_environment("gfx1100")
    done = subprocess.run([sys.executable, "-c", script], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "on hip:0 (AMD Radeon RX 7900 XTX (simulated), gfx1100)" in done.stdout
    assert "passed   hip:0" in done.stdout
    assert ptxc.CodeObject((tmp_path / "saxpy.hsaco").read_bytes()).arch == "gfx1100"
