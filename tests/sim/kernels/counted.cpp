// A loop whose instructions are known, for the profile. The tests find lines by their comments.
#include "common.h"

KERNEL counted(u32 *out, int rounds) {
    SHARED volatile u32 tile[128];
    u32 value = THREAD;
#pragma nounroll
    for (int round = 0; round < rounds; round++) {
        asm volatile("v_bfrev_b32 %0, %0\n v_bfrev_b32 %0, %0\n v_bfrev_b32 %0, %0" : "+v"(value)); // arithmetic
        asm volatile("s_nop 0\n s_nop 0"); // no-ops
        value = __builtin_amdgcn_ds_swizzle(value, 0x41f);
        tile[THREAD] = value;
    }
    out[INDEX] = value;
}
