// The `__nv_atomic_*` built-ins: a relaxed access at the scope asked for, between the fences that its order needs.
#pragma once

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };

#define __PTXC_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define __PTXC_IN_SCOPE(before, after, ...) \
    if (scope <= __NV_THREAD_SCOPE_BLOCK) asm volatile(before ".cta" after __VA_ARGS__ : "memory"); \
    else if (scope <= __NV_THREAD_SCOPE_DEVICE) asm volatile(before ".gpu" after __VA_ARGS__ : "memory"); \
    else asm volatile(before ".sys" after __VA_ARGS__ : "memory")

__PTXC_INLINE void __nv_atomic_thread_fence(__PTXC_ORDER) {
    if (order == __NV_ATOMIC_SEQ_CST) {
        __PTXC_IN_SCOPE("fence.sc", ";", : :);
    } else if (order != __NV_ATOMIC_RELAXED) {
        __PTXC_IN_SCOPE("fence.acq_rel", ";", : :);
    }
}
__PTXC_INLINE void __ptxc_release(int order, int scope) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
}
__PTXC_INLINE void __ptxc_acquire(int order, int scope) {
    if (order != __NV_ATOMIC_RELAXED && order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__NV_ATOMIC_ACQ_REL, scope);
}

// The relaxed accesses to so many bytes. `Bits` is what a register holds of them.
template <unsigned Bytes> struct __ptxc_relaxed;

#define __PTXC_RELAXED_UPDATE(name, instruction, Value, out, in) \
    __PTXC_INLINE Value name(void *address, Value value, int scope) { \
        Value old; \
        __PTXC_IN_SCOPE("atom.relaxed", instruction " %0, [%1], %2;", : out(old) : "l"(address), in(value)); \
        return old; \
    }
#define __PTXC_RELAXED_ACCESS(bits, Register, out, in) \
    typedef Register Bits; \
    __PTXC_INLINE Bits load(const void *address, int scope) { \
        Bits value; \
        __PTXC_IN_SCOPE("ld.relaxed", ".b" bits " %0, [%1];", : out(value) : "l"(address)); \
        return value; \
    } \
    __PTXC_INLINE void store(void *address, Bits value, int scope) { \
        __PTXC_IN_SCOPE("st.relaxed", ".b" bits " [%0], %1;", : : "l"(address), in(value)); \
    }
#define __PTXC_RELAXED_CAS(bits, out, in) \
    __PTXC_INLINE Bits compare_and_swap(void *address, Bits expected, Bits value, int scope) { \
        Bits old; \
        __PTXC_IN_SCOPE("atom.relaxed", ".cas.b" bits " %0, [%1], %2, %3;", : out(old) : "l"(address), in(expected), in(value)); \
        return old; \
    }
#define __PTXC_RELAXED_FLOAT_EXTREME(name, Float, wins) \
    __PTXC_INLINE Float name(void *address, Float value, int scope) { \
        Bits old = load(address, scope), expected; \
        do { \
            expected = old; \
            if (!(value wins __builtin_bit_cast(Float, old))) break; \
            old = compare_and_swap(address, expected, __builtin_bit_cast(Bits, value), scope); \
        } while (old != expected); \
        return __builtin_bit_cast(Float, old); \
    }
#define __PTXC_RELAXED_WORD(bits, Signed, out, in, Float, float_out, float_in) \
    __PTXC_RELAXED_ACCESS(bits, unsigned Signed, out, in) \
    __PTXC_RELAXED_CAS(bits, out, in) \
    __PTXC_RELAXED_UPDATE(exchange, ".exch.b" bits, Bits, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_and, ".and.b" bits, Bits, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_or, ".or.b" bits, Bits, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_xor, ".xor.b" bits, Bits, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_add, ".add.u" bits, Bits, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_min, ".min.u" bits, Bits, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_max, ".max.u" bits, Bits, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_add, ".add.u" bits, Signed, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_min, ".min.s" bits, Signed, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_max, ".max.s" bits, Signed, out, in) \
    __PTXC_RELAXED_UPDATE(fetch_add, ".add.f" bits, Float, float_out, float_in) \
    __PTXC_RELAXED_FLOAT_EXTREME(fetch_min, Float, <) \
    __PTXC_RELAXED_FLOAT_EXTREME(fetch_max, Float, >)

template <> struct __ptxc_relaxed<1> { __PTXC_RELAXED_ACCESS("8", unsigned short, "=h", "h") };
template <> struct __ptxc_relaxed<2> { __PTXC_RELAXED_ACCESS("16", unsigned short, "=h", "h") __PTXC_RELAXED_CAS("16", "=h", "h") };
template <> struct __ptxc_relaxed<4> { __PTXC_RELAXED_WORD("32", int, "=r", "r", float, "=f", "f") };
template <> struct __ptxc_relaxed<8> { __PTXC_RELAXED_WORD("64", long long, "=l", "l", double, "=d", "d") };
template <> struct __ptxc_relaxed<16> {
    __PTXC_RELAXED_ACCESS("128", unsigned __int128, "=q", "q")
    __PTXC_RELAXED_CAS("128", "=q", "q")
    __PTXC_RELAXED_UPDATE(exchange, ".exch.b128", Bits, "=q", "q")
};

#define __PTXC_RELAXED __ptxc_relaxed<sizeof(Value)>
#define __PTXC_PLAIN_VALUE typename __ptxc_unqualified<Value>::type

template <class Value> struct __ptxc_unqualified { typedef __remove_cv(Value) type; };

template <class Value> __PTXC_INLINE typename __PTXC_RELAXED::Bits __ptxc_bits_at(const Value *value) {
    typename __PTXC_RELAXED::Bits bits = 0;
    __builtin_memcpy(&bits, (const void *)value, sizeof(Value));
    return bits;
}

template <class Value> __PTXC_INLINE void __nv_atomic_load(Value *address, __PTXC_PLAIN_VALUE *result, __PTXC_ORDER) {
    if (order == __NV_ATOMIC_SEQ_CST) __nv_atomic_thread_fence(order, scope);
    auto bits = __PTXC_RELAXED::load((const void *)address, scope);
    __ptxc_acquire(order, scope);
    __builtin_memcpy(result, &bits, sizeof(Value));
}
template <class Value> __PTXC_INLINE __PTXC_PLAIN_VALUE __nv_atomic_load_n(Value *address, __PTXC_ORDER) {
    __PTXC_PLAIN_VALUE result;
    __nv_atomic_load(address, &result, order, scope);
    return result;
}

template <class Value> __PTXC_INLINE void __nv_atomic_store(Value *address, const __PTXC_PLAIN_VALUE *value, __PTXC_ORDER) {
    __ptxc_release(order, scope);
    __PTXC_RELAXED::store((void *)address, __ptxc_bits_at(value), scope);
}
template <class Value> __PTXC_INLINE void __nv_atomic_store_n(Value *address, __PTXC_PLAIN_VALUE value, __PTXC_ORDER) {
    __nv_atomic_store(address, &value, order, scope);
}

template <class Value>
__PTXC_INLINE void __nv_atomic_exchange(Value *address, const __PTXC_PLAIN_VALUE *value, __PTXC_PLAIN_VALUE *old, __PTXC_ORDER) {
    __ptxc_release(order, scope);
    auto bits = __PTXC_RELAXED::exchange((void *)address, __ptxc_bits_at(value), scope);
    __ptxc_acquire(order, scope);
    __builtin_memcpy(old, &bits, sizeof(Value));
}
template <class Value> __PTXC_INLINE __PTXC_PLAIN_VALUE __nv_atomic_exchange_n(Value *address, __PTXC_PLAIN_VALUE value, __PTXC_ORDER) {
    __nv_atomic_exchange(address, &value, &value, order, scope);
    return value;
}

template <class Value>
__PTXC_INLINE bool __nv_atomic_compare_exchange(Value *address, __PTXC_PLAIN_VALUE *expected, const __PTXC_PLAIN_VALUE *value,
                                                bool, int success, int failure, int scope = __NV_THREAD_SCOPE_SYSTEM) {
    auto wanted = __ptxc_bits_at(expected);
    __ptxc_release(failure == __NV_ATOMIC_SEQ_CST ? failure : success, scope);
    auto found = __PTXC_RELAXED::compare_and_swap((void *)address, wanted, __ptxc_bits_at(value), scope);
    __ptxc_acquire(failure == __NV_ATOMIC_RELAXED ? success : __NV_ATOMIC_ACQUIRE, scope);
    if (found != wanted) __builtin_memcpy(expected, &found, sizeof(Value));
    return found == wanted;
}
template <class Value>
__PTXC_INLINE bool __nv_atomic_compare_exchange_n(Value *address, __PTXC_PLAIN_VALUE *expected, __PTXC_PLAIN_VALUE value,
                                                  bool weak, int success, int failure, int scope = __NV_THREAD_SCOPE_SYSTEM) {
    return __nv_atomic_compare_exchange(address, expected, &value, weak, success, failure, scope);
}

// A `long` is the `long long` of the same size.
template <class Number> __PTXC_INLINE Number __ptxc_operand(Number x) { return x; }
__PTXC_INLINE long long __ptxc_operand(long x) { return x; }
__PTXC_INLINE unsigned long long __ptxc_operand(unsigned long x) { return x; }

#define __PTXC_ORDERED_UPDATE(name, operation, operand) \
    template <class Value> __PTXC_INLINE __PTXC_PLAIN_VALUE __nv_atomic_fetch_##name(Value *address, __PTXC_PLAIN_VALUE value, __PTXC_ORDER) { \
        __ptxc_release(order, scope); \
        __PTXC_PLAIN_VALUE old = __PTXC_RELAXED::fetch_##operation((void *)address, __ptxc_operand(operand), scope); \
        __ptxc_acquire(order, scope); \
        return old; \
    } \
    template <class Value> __PTXC_INLINE void __nv_atomic_##name(Value *address, __PTXC_PLAIN_VALUE value, __PTXC_ORDER) { \
        __nv_atomic_fetch_##name(address, value, order, scope); \
    }

__PTXC_ORDERED_UPDATE(add, add, value) __PTXC_ORDERED_UPDATE(sub, add, -value)
__PTXC_ORDERED_UPDATE(min, min, value) __PTXC_ORDERED_UPDATE(max, max, value)
__PTXC_ORDERED_UPDATE(and, and, value) __PTXC_ORDERED_UPDATE(or, or, value) __PTXC_ORDERED_UPDATE(xor, xor, value)

// `atomicExch` and `atomicCAS` of any type of 16 bytes.
#define __PTXC_IF_WIDE typename __ptxc_enable_if<sizeof(Value) == 16 && alignof(Value) >= 16, Value>::type
#define __PTXC_WIDE_ATOMICS(suffix, scope) \
    template <class Value> __PTXC_INLINE __PTXC_IF_WIDE atomicExch##suffix(Value *address, Value value) { \
        return __nv_atomic_exchange_n(address, value, __NV_ATOMIC_RELAXED, scope); \
    } \
    template <class Value> __PTXC_INLINE __PTXC_IF_WIDE atomicCAS##suffix(Value *address, Value expected, Value value) { \
        __nv_atomic_compare_exchange(address, &expected, &value, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED, scope); \
        return expected; \
    }

__PTXC_WIDE_ATOMICS(, __NV_THREAD_SCOPE_DEVICE)
__PTXC_WIDE_ATOMICS(_block, __NV_THREAD_SCOPE_BLOCK)
__PTXC_WIDE_ATOMICS(_system, __NV_THREAD_SCOPE_SYSTEM)
