// grid=1 block=32 shared=0 out=160
struct Hit { unsigned distance, kind, rest[20]; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, x = in[t], y = in[t + 256], *o = out + t * 5;
    Hit h; bool found = x & 1; if (found) h.distance = y; if (h.distance < 0x80000000 && found) o[0] = 1; else o[0] = 2;
    Hit none; bool never = sizeof(Hit) < 8; if (none.kind == 3) o[1] = never; o[2] = 7 + none.distance * never; o[3] = none.kind - none.kind; o[4] = (none.kind ^ x) ^ none.kind;
}
