"""Container images that are built on CUDA, and the ROCm image that stands in for each."""

from __future__ import annotations

import re

from ptxc.porting.findings import NVIDIA_IMAGE, Finding
from ptxc.porting.packages import ROCM_VERSION
from ptxc.porting.scan import Text

_CUDA = r"nvidia/cuda(?:gl)?(?:[:@].*)?"
# The first that fits decides. None stands for an image with no counterpart.
_IMAGES = (
    (r"nvidia/cuda(?:gl)?:.*ubuntu2[4-9].*", f"rocm/dev-ubuntu-24.04:{ROCM_VERSION}-complete"),
    (r"nvidia/cuda(?:gl)?:.*(?:ubi|rockylinux|centos|oraclelinux).*", f"rocm/dev-almalinux-8:{ROCM_VERSION}-complete"),
    (_CUDA, f"rocm/dev-ubuntu-22.04:{ROCM_VERSION}-complete"),
    (r"nvidia/pytorch(?:[:@].*)?|pytorch/pytorch(?::latest|:.*cuda.*)?", "rocm/pytorch:latest"),
    (r"nvidia/tensorflow(?:[:@].*)?|tensorflow/tensorflow:.*gpu.*", "rocm/tensorflow:latest"),
    (r"nvidia/jax(?:[:@].*)?", "rocm/jax:latest"),
    (r"nvidia/[\w./-]+(?:[:@].*)?|rapidsai/.+|[^:]+:(?:.*[-_.])?(?:cuda|cu\d{3}).*", None),
)


def check_image(source: Text, span: tuple[int, int], image: str) -> Finding | None:
    """The finding for `image`, which is what the text in `span` comes to."""
    for pattern, replacement in _IMAGES:
        if re.fullmatch(rf"(?:[\w.:-]+/)?(?:{pattern})", image):
            fix = f"use `{replacement}`" if replacement else "build on a `rocm/` image instead"
            message = f"the image `{image}` is built on CUDA"
            return source.finding(NVIDIA_IMAGE, "error", message, fix, span, replacement)._replace(subject=image)
    return None
