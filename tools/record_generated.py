"""Records generated programs on an NVIDIA GPU: `python tools/record_generated.py COUNT FILE.tar.xz`.

It needs only Python and nvcc. Each program is built with and without optimisation, and run twice from each build.
The archive gets the output of every program whose four runs agree, a new `digests.txt` for `conformance/generated/`,
and the optimised PTX of each file of programs.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "conformance" / "generated"))
from _digests import format_digests
from _generator import PROGRAMS_PER_FILE, generate

BUILDS = {"optimised": [], "debug": ["-G"]}
HOST = r"""
#include <cstdio>
#include <unistd.h>
static unsigned host[4096], *in, *out;
static void run(void (*kernel)(const unsigned *, unsigned *), int grid, dim3 block, int shared, int words) {
    for (int again = 0; again < 2; ++again) {
        alarm(8);  // ends a launch that hangs
        cudaMemset(out, 0, sizeof host);
        kernel<<<grid, block, shared>>>(in, out);
        if (cudaGetLastError() || cudaMemcpy(host, out, 4 * words, cudaMemcpyDeviceToHost)) exit(1);
        for (int i = 0; i < 4 * words; ++i) printf("%02x", ((unsigned char *)host)[i]);
        putchar(again ? '\n' : ' ');
    }
    alarm(0), fflush(stdout);
}
int main(int, char **arguments) {
    for (int i = 0; i < 4096; ++i) {  // as `seeded_input` does
        unsigned long long x = (i + 1) * 0x9E3779B97F4A7C15;
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9, x = (x ^ x >> 27) * 0x94D049BB133111EB;
        host[i] = (x ^ x >> 31) >> 32;
    }
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    cudaMalloc(&in, sizeof host), cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    switch (atoi(arguments[1])) { LAUNCHES }
}
"""


def outputs_of(executable: Path, count: int) -> list[set[str]]:
    """For each program, what its runs gave: outputs in hexadecimal, or a failure. The next one gets a new process."""
    outputs = []
    while len(outputs) < count:
        done = subprocess.run([executable, str(len(outputs))], stdout=subprocess.PIPE, text=True, check=False)
        outputs += [set(line.split()) for line in done.stdout.split("\n")[:-1]]
        if len(outputs) < count:
            outputs.append({f"{executable.name} {'hangs' if done.returncode == -signal.SIGALRM else 'faults'}"})
    return outputs


def record(seeds: range, capability: str, results: Path) -> None:
    programs = [generate(seed) for seed in seeds]
    launches = "".join(
        f"case {n}: run(program{p.seed}::{p.kernel}, {p.grid}, dim3{p.block}, {p.shared_bytes}, {p.words});\n"
        for n, p in enumerate(programs)
    )
    nvcc = ["nvcc", f"-gencode=arch=compute_80,code=sm_{capability.replace('.', '')}", "-w", "--keep", "programs.cu"]
    builds = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "programs.cu").write_text("".join(p.text for p in programs) + HOST.replace("LAUNCHES", launches))
        for name, flags in BUILDS.items():
            subprocess.run([*nvcc, *flags, "-o", name], cwd=folder, check=True)
            if not flags:
                shutil.copy(Path(folder, "programs.ptx"), results / f"{seeds.start}.ptx")
            builds.append(outputs_of(Path(folder, name), len(seeds)))
    for seed, optimised, debug in zip(seeds, *builds, strict=True):
        if len(outputs := optimised | debug) == 1:  # the builds' failures are never the same text
            (results / f"{seed}.out").write_bytes(bytes.fromhex(outputs.pop()))
        else:
            print(f"{seed} has no single result: {sorted(output[:20] for output in outputs)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("archive")
    options = parser.parse_args()
    seeds = range(options.count)
    files = [seeds[first : first + PROGRAMS_PER_FILE] for first in seeds[::PROGRAMS_PER_FILE]]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        query = ["nvidia-smi", "--id=0", "--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader"]
        card = subprocess.check_output(query, text=True).strip()
        list(pool.map(lambda seeds: record(seeds, card.split(", ")[1], Path(folder)), files))
        outputs = {
            generate(seed): file.read_bytes() for seed in seeds if (file := Path(folder, f"{seed}.out")).exists()
        }
        Path(folder, "digests.txt").write_text(format_digests(card, outputs))
        with tarfile.open(options.archive, "w:xz", preset=1) as archive:
            archive.add(folder, ".")


if __name__ == "__main__":
    main()
