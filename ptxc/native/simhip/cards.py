"""A typical card for each architecture, with the figures that AMD publishes for it."""

from typing import NamedTuple


class Card(NamedTuple):
    name: str
    compute_units: int
    megahertz: int
    memory_gibibytes: int  # of an integrated GPU, a common share of the system's
    memory_megahertz: int
    bus_bits: int
    l2_kibibytes: int
    integrated: bool = False


CARDS = {
    "gfx1200": Card("Radeon RX 9060 XT", 32, 3130, 16, 1258, 128, 4096),
    "gfx1201": Card("Radeon RX 9070 XT", 64, 2970, 16, 1258, 256, 8192),
    "gfx1100": Card("Radeon RX 7900 XTX", 96, 2500, 24, 1249, 384, 6144),
    "gfx1101": Card("Radeon RX 7800 XT", 60, 2430, 16, 1218, 256, 4096),
    "gfx1102": Card("Radeon RX 7600", 32, 2655, 8, 1124, 128, 2048),
    "gfx1103": Card("Radeon 780M", 12, 2700, 8, 2800, 128, 2048, integrated=True),
    "gfx1150": Card("Radeon 890M", 16, 2900, 8, 2800, 128, 2048, integrated=True),
    "gfx1151": Card("Radeon 8060S", 40, 2900, 64, 1000, 256, 2048, integrated=True),
    "gfx1152": Card("Radeon 860M", 8, 3000, 8, 2800, 128, 1024, integrated=True),
    "gfx1153": Card("Radeon 820M", 2, 2800, 8, 2800, 128, 512, integrated=True),
    "gfx1030": Card("Radeon RX 6900 XT", 80, 2250, 16, 1000, 256, 4096),
    "gfx1031": Card("Radeon RX 6700 XT", 40, 2581, 12, 1000, 192, 3072),
    "gfx1032": Card("Radeon RX 6600 XT", 32, 2589, 8, 1000, 128, 2048),
    "gfx1033": Card("Custom GPU 0405", 8, 1600, 8, 687, 128, 1024, integrated=True),
    "gfx1034": Card("Radeon RX 6500 XT", 16, 2815, 4, 1124, 64, 1024),
    "gfx1035": Card("Radeon 680M", 12, 2200, 8, 2400, 128, 2048, integrated=True),
    "gfx1036": Card("Radeon Graphics", 2, 2200, 8, 2400, 128, 256, integrated=True),
    "gfx1010": Card("Radeon RX 5700 XT", 40, 1905, 8, 875, 256, 4096),
    "gfx1011": Card("Radeon Pro V520", 36, 1600, 8, 1000, 2048, 4096),
    "gfx1012": Card("Radeon RX 5500 XT", 22, 1845, 8, 875, 128, 2048),
    "gfx906": Card("Instinct MI50", 60, 1725, 32, 1000, 4096, 4096),
    "gfx908": Card("Instinct MI100", 120, 1502, 32, 1200, 4096, 8192),
    "gfx90a": Card("Instinct MI210", 104, 1700, 64, 1600, 4096, 8192),
    "gfx942": Card("Instinct MI300X", 304, 2100, 192, 1300, 8192, 4096),
    "gfx950": Card("Instinct MI355X", 256, 2400, 288, 2000, 8192, 4096),
}
