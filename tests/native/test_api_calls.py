"""What the recorded programs `api_*` cannot show: two devices, and calls that NVIDIA takes and we refuse."""

import re
import shutil

import pytest
from support.programs import shell

pytestmark = [
    pytest.mark.sweep,
    pytest.mark.skipif(not shutil.which("g++"), reason="these need the machine's compiler"),
]

START = r"""
#include <stdio.h>
#define SHOW(call) puts(cudaGetErrorName(call))
__global__ void add(int *number, int amount) { *number += amount; }
"""


def run(body, folder, **settings):
    (folder / "main.cu").write_text(f"{START}int main() {{{body}}}\n")
    finished = shell("$NVCC main.cu -o prog && ./prog", folder, **settings)
    return finished.stdout.replace("cudaError", "").replace("cuda", "").split(), finished.stderr


def test_a_copy_between_peers_is_ordered_with_the_work_of_both(tmp_path):
    body = r"""
    int *numbers[2], value;
    cudaPointerAttributes found;
    for (int device : {1, 0}) cudaSetDevice(device), cudaMalloc(&numbers[device], 4), cudaMemset(numbers[device], 0, 4);
    cudaSetDevice(1);
    add<<<1, 1>>>(numbers[1], 7);
    cudaSetDevice(0);
    SHOW(cudaMemcpyPeer(numbers[0], 0, numbers[1], 1, 4));
    add<<<1, 1>>>(numbers[0], 30);
    SHOW(cudaMemcpyPeer(numbers[1], 1, numbers[0], 0, 4));
    cudaSetDevice(1);
    add<<<1, 1>>>(numbers[1], 500);
    cudaMemcpy(&value, numbers[1], 4, cudaMemcpyDeviceToHost);
    cudaPointerGetAttributes(&found, numbers[0]);
    printf("%d %d\n", value, found.device);

    cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 1, 0);
    printf("%d\n", value);
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    add<<<1, 1>>>(numbers[0], 1);
    cudaDeviceSynchronize();
    cudaMemcpy(&value, numbers[0], 4, cudaMemcpyDefault);
    printf("%d\n", value);
    """
    printed, _ = run(body, tmp_path, PTXC_SIM_GPUS="gfx1200,gfx1200")
    assert " ".join(printed) == "Success Success 537 0 1 PeerAccessNotEnabled Success PeerAccessAlreadyEnabled 38"


def test_what_hip_would_get_wrong_is_refused_by_name(tmp_path):
    body = r"""
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaGraphCreate(&graph, 0);
    cudaGraphNodeParams any = {cudaGraphNodeTypeConditional};
    SHOW(cudaGraphAddNode(&node, graph, NULL, 0, &any));
    SHOW(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagDeviceLaunch));

    char from[16], to[16];
    cudaMemcpy3DParms copy = {0, {}, {from, 8, 8, 2}, 0, {}, {to, 8, 8, 2}, {4, 2, 1}, cudaMemcpyHostToHost};
    SHOW(cudaGraphAddMemcpyNode(&node, graph, NULL, 0, &copy));

    int *number = NULL, amount = 1;
    void *arguments[] = {&number, &amount};
    cudaKernelNodeParams launch = {(void *)add, 1, 1, 0, arguments};
    cudaKernelNodeAttrValue value;
    value.cooperative = 1;
    SHOW(cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch));
    SHOW(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeCooperative, &value));
    SHOW(cudaGetLastError());
    """
    printed, explained = run(body, tmp_path)
    assert printed == [*["NotSupported"] * 3, "Success", *["NotSupported"] * 2]
    for cause in ("conditional node", "from a kernel", "two pageable buffers", "cooperative kernel node"):
        assert f"{cause} is unsupported" in explained


@pytest.mark.parametrize("call", ["cudaFreeArray(0)", "cuInit(0)", "cuLinkDestroy(0)", "cufftXtFree(0)"])
def test_an_unsupported_call_is_called_so_at_its_place(call, tmp_path):
    (tmp_path / "main.cu").write_text(f"#include <cuda.h>\n#include <cufft.h>\nint main() {{ {call}; }}\n")
    printed = shell("$NVCC main.cu", tmp_path, status=1).stderr
    assert re.search(rf"{call[:-3]}`? is unsupported.*\n.*main.cu:3:14", printed)
