// Part of cooperative_groups.h: a tile of several warps, which meet and exchange values in shared memory.

// The sixteen barriers of a block are too few for tiles of every size, so each tile has a counter of arrivals.
template <unsigned Size> class wide_tile {
    static constexpr unsigned warps = Size / 32;

  public:
    __PTXC_METHOD wide_tile(unsigned index, unsigned count) : __index(index), __count(count) {}
    __PTXC_INLINE constexpr unsigned num_threads() { return Size; }
    __PTXC_INLINE constexpr unsigned size() { return Size; }
    __PTXC_INLINE unsigned thread_rank() { return block_rank() % Size; }
    __PTXC_METHOD unsigned meta_group_rank() const { return __index; }
    __PTXC_METHOD unsigned meta_group_size() const { return __count; }

    __PTXC_INLINE void sync() {
        __syncwarp();
        if (__ptxc_lane() == 0) {
            unsigned round = __nv_atomic_fetch_add(arrivals(), 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK) / warps;
            while (__nv_atomic_load_n(arrivals(), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK) / warps == round) {}
            __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK);
        }
        __syncwarp();
    }

    // Every thread must name the same rank.
    template <class Value> __PTXC_METHOD Value shfl(Value value, unsigned rank) const {
        return __exchange(value, __ptxc_lane() == rank % 32, rank % Size / 32);
    }
    __PTXC_METHOD int any(int predicate) const { return __any_sync(~0u, __from_each_warp(__any_sync(~0u, predicate), 0)); }
    __PTXC_METHOD int all(int predicate) const { return !any(!predicate); }

    // Lane `giver` of each warp gives a value. In every warp, lane n gets that of the tile's warp n, and so on around.
    template <class Value> __PTXC_INLINE Value __from_each_warp(Value value, unsigned giver) {
        return __exchange(value, __ptxc_lane() == giver, __ptxc_lane() % warps);
    }

    // Shared memory starts undefined. The first meeting lets earlier tiles of this size finish with the counter.
    template <class Parent> __PTXC_INLINE void __prepare(const Parent &parent) {
        parent.sync();
        if (thread_rank() == 0) *arrivals() = 0;
        parent.sync();
    }

    unsigned __index, __count;

  private:
    __PTXC_INLINE unsigned *arrivals() {
        __shared__ unsigned counters[1024 / Size];
        return counters + block_rank() / Size;
    }

    template <unsigned Words> __PTXC_INLINE unsigned *slot(unsigned warp) {
        __shared__ unsigned slots[32][Words];
        return slots[block_rank() / Size * warps + warp];
    }

    template <class Value> __PTXC_INLINE Value __exchange(Value value, bool gives, unsigned from_warp) {
        constexpr unsigned words = (sizeof(Value) + 3) / 4;
        if (gives) __builtin_memcpy(slot<words>(thread_rank() / 32), &value, sizeof(Value));
        sync();
        __builtin_memcpy(&value, slot<words>(from_warp), sizeof(Value));
        sync();
        return value;
    }
};
