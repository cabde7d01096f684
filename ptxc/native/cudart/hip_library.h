#pragma once

// Fills `ptxc_hip` from what PTXC_DEVICE names, and counts its devices. If there are none, it has said why.
int ptxc_load_hip(void);
