// grid=1 block=32 shared=0 out=192
// Valid. Structs with long double members are measured, indexed and copied.
struct Sample { char tag; long double low, high; unsigned id; };
struct Row { unsigned id; long double sums[2]; short last; };
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, *o = out + 6 * t; Sample copy = ((const Sample *)in)[t]; const Row *row = (const Row *)in + t;
    o[0] = copy.id; o[1] = copy.tag; o[2] = row->id; o[3] = row->last; o[4] = sizeof(Sample); o[5] = sizeof(long double) * 100 + alignof(Row);
}
