// Loads and stores with a cache hint, and questions about an address's state space.
#pragma once

// Each takes the value's type, then the type and `asm` constraints of a register for one element.
#define __PTXC_LOAD1(name, instruction, Value, Register, out, in) \
    __PTXC_INLINE Value name(const Value *address) { \
        Register x; \
        asm volatile(instruction " %0, [%1];" : out(x) : "l"(address) : "memory"); \
        return (Value)x; \
    }
#define __PTXC_LOAD2(name, instruction, Value, Register, out, in) \
    __PTXC_INLINE Value name(const Value *address) { \
        Register x, y; \
        asm volatile(instruction " {%0, %1}, [%2];" : out(x), out(y) : "l"(address) : "memory"); \
        return make_##Value(x, y); \
    }
#define __PTXC_LOAD4(name, instruction, Value, Register, out, in) \
    __PTXC_INLINE Value name(const Value *address) { \
        Register x, y, z, w; \
        asm volatile(instruction " {%0, %1, %2, %3}, [%4];" : out(x), out(y), out(z), out(w) : "l"(address) : "memory"); \
        return make_##Value(x, y, z, w); \
    }
#define __PTXC_STORE1(name, instruction, Value, Register, out, in) \
    __PTXC_INLINE void name(Value *address, Value value) { \
        asm volatile(instruction " [%0], %1;" : : "l"(address), in((Register)value) : "memory"); \
    }
#define __PTXC_STORE2(name, instruction, Value, Register, out, in) \
    __PTXC_INLINE void name(Value *address, Value value) { \
        asm volatile(instruction " [%0], {%1, %2};" \
                     : : "l"(address), in((Register)value.x), in((Register)value.y) : "memory"); \
    }
#define __PTXC_STORE4(name, instruction, Value, Register, out, in) \
    __PTXC_INLINE void name(Value *address, Value value) { \
        asm volatile(instruction " [%0], {%1, %2, %3, %4};" \
                     : : "l"(address), in((Register)value.x), in((Register)value.y), in((Register)value.z), \
                       in((Register)value.w) : "memory"); \
    }

#define __PTXC_HINTED(count, type, Value, Register, out, in) \
    __PTXC_LOAD##count(__ldg, "ld.global.nc" type, Value, Register, out, in) \
    __PTXC_LOAD##count(__ldca, "ld.global.ca" type, Value, Register, out, in) \
    __PTXC_LOAD##count(__ldcg, "ld.global.cg" type, Value, Register, out, in) \
    __PTXC_LOAD##count(__ldcs, "ld.global.cs" type, Value, Register, out, in) \
    __PTXC_LOAD##count(__ldlu, "ld.global.lu" type, Value, Register, out, in) \
    __PTXC_LOAD##count(__ldcv, "ld.global.cv" type, Value, Register, out, in) \
    __PTXC_STORE##count(__stwb, "st.global.wb" type, Value, Register, out, in) \
    __PTXC_STORE##count(__stcg, "st.global.cg" type, Value, Register, out, in) \
    __PTXC_STORE##count(__stcs, "st.global.cs" type, Value, Register, out, in) \
    __PTXC_STORE##count(__stwt, "st.global.wt" type, Value, Register, out, in)
#define __PTXC_HINTED_WIDE(type, Scalar, vector, Register, out, in) \
    __PTXC_HINTED(1, type, Scalar, Register, out, in) \
    __PTXC_HINTED(2, ".v2" type, vector##2, Register, out, in)
#define __PTXC_HINTED_NARROW(type, Scalar, vector, Register, out, in) \
    __PTXC_HINTED_WIDE(type, Scalar, vector, Register, out, in) \
    __PTXC_HINTED(4, ".v4" type, vector##4, Register, out, in)

__PTXC_HINTED(1, ".s8", char, int, "=r", "r")
__PTXC_HINTED_NARROW(".s8", signed char, char, int, "=r", "r")
__PTXC_HINTED_NARROW(".u8", unsigned char, uchar, unsigned, "=r", "r")
__PTXC_HINTED_NARROW(".s16", short, short, short, "=h", "h")
__PTXC_HINTED_NARROW(".u16", unsigned short, ushort, unsigned short, "=h", "h")
__PTXC_HINTED_NARROW(".s32", int, int, int, "=r", "r")
__PTXC_HINTED_NARROW(".u32", unsigned, uint, unsigned, "=r", "r")
__PTXC_HINTED_NARROW(".f32", float, float, float, "=f", "f")
__PTXC_HINTED_WIDE(".s64", long, long, long, "=l", "l")
__PTXC_HINTED_WIDE(".u64", unsigned long, ulong, unsigned long, "=l", "l")
__PTXC_HINTED_WIDE(".s64", long long, longlong, long long, "=l", "l")
__PTXC_HINTED_WIDE(".u64", unsigned long long, ulonglong, unsigned long long, "=l", "l")
__PTXC_HINTED_WIDE(".f64", double, double, double, "=d", "d")

#define __PTXC_STATE_SPACE(question, name, space) \
    __PTXC_INLINE unsigned question(const void *pointer) { \
        unsigned answer; \
        asm("{ .reg .pred inside; isspacep." space " inside, %1; selp.u32 %0, 1, 0, inside; }" \
            : "=r"(answer) : "l"(pointer)); \
        return answer; \
    } \
    __PTXC_ASM1(__cvta_generic_to_##name, "cvta.to." space ".u64", size_t, "=l", const void *, "l") \
    __PTXC_ASM1(__cvta_##name##_to_generic, "cvta." space ".u64", void *, "=l", size_t, "l")

__PTXC_STATE_SPACE(__isGlobal, global, "global")
__PTXC_STATE_SPACE(__isShared, shared, "shared")
__PTXC_STATE_SPACE(__isConstant, constant, "const")
__PTXC_STATE_SPACE(__isLocal, local, "local")
__PTXC_STATE_SPACE(__isGridConstant, grid_constant, "param")

// An access property is a hint about NVIDIA's L2 cache.
__PTXC_INLINE void *__nv_associate_access_property(const void *pointer, unsigned long long property) { return (void *)pointer; }
