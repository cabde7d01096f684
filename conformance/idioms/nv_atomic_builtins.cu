// grid=2,1,1 block=64,1,1 shared=0 out=64
// The __nv_atomic built-ins, on each type, in several orders and scopes.
#define RELAXED __NV_ATOMIC_RELAXED
#define DEVICE __NV_THREAD_SCOPE_DEVICE

extern "C" __global__ void k(const unsigned *in, unsigned *out) {
    unsigned rank = blockIdx.x * 64 + threadIdx.x, x = in[rank];
    __nv_atomic_add(out, x, RELAXED, DEVICE);
    __nv_atomic_sub((int *)out + 1, (int)x, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
    __nv_atomic_min((int *)out + 2, (int)x, __NV_ATOMIC_ACQ_REL, DEVICE);
    __nv_atomic_max(out + 3, x, __NV_ATOMIC_RELEASE, DEVICE);
    __nv_atomic_xor(out + 4, x, RELAXED, DEVICE);
    __nv_atomic_or(out + 5, 1u << rank % 20, RELAXED, DEVICE);
    __nv_atomic_add((float *)out + 6, (float)(x % 100), RELAXED, DEVICE);
    __nv_atomic_max(out + 7, __nv_atomic_fetch_add(out + 8, 3u, __NV_ATOMIC_ACQUIRE, DEVICE), RELAXED, DEVICE);
    __nv_atomic_fetch_sub((double *)(out + 10), (double)x, RELAXED, DEVICE);
    __nv_atomic_fetch_min((long long *)(out + 12), (long long)(int)x * 99, RELAXED, DEVICE);
    __nv_atomic_fetch_add((unsigned long *)(out + 14), (unsigned long)x << 8, RELAXED, DEVICE);

    unsigned short *narrow = (unsigned short *)(out + 16) + rank % 2, seen = __nv_atomic_load_n(narrow, RELAXED, DEVICE);
    while (!__nv_atomic_compare_exchange_n(narrow, &seen, (unsigned short)(seen + x), true, RELAXED, RELAXED, DEVICE)) {}
    if (rank < 4) __nv_atomic_store_n((unsigned char *)(out + 17) + rank, (unsigned char)x, __NV_ATOMIC_RELEASE, DEVICE);

    // A message from one block to the other.
    if (rank == 0) {
        out[20] = x;
        __nv_atomic_store_n(out + 21, 1u, __NV_ATOMIC_RELEASE, DEVICE);
    } else if (rank == 64) {
        while (!__nv_atomic_load_n(out + 21, __NV_ATOMIC_ACQUIRE, DEVICE)) {}
        out[22] = out[20];
    }

    if (rank == 5) {
        float *slot = (float *)out + 24, one = 1, two = 2, old;
        __nv_atomic_store(slot, &one, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
        __nv_atomic_exchange(slot, &two, &old, RELAXED, __NV_THREAD_SCOPE_THREAD);
        out[25] = __nv_atomic_compare_exchange(slot, &old, &one, false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE, DEVICE);
        out[26] = __float_as_uint(old);
        out[27] = __nv_atomic_compare_exchange(slot, &old, &one, false, RELAXED, RELAXED, DEVICE);
        __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, DEVICE);
        __nv_atomic_load(slot, (float *)out + 28, RELAXED, DEVICE);
        out[29] = __nv_atomic_exchange_n(out + 30, x, RELAXED, DEVICE) + 1;
        out[31] = __nv_atomic_fetch_and(out + 30, 0xff00ffu, RELAXED, DEVICE);
        out[32] = __nv_bswap32(x) ^ __nv_bswap16(x) ^ (unsigned)(__nv_bswap64(x) >> 40);
    }
}
