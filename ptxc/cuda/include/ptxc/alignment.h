// The alignment that `alignas(...)` asks for, whether it names a type or a number. See packing.py.
#pragma once

template <class Type> __PTXC_HD constexpr unsigned long __ptxc_alignment() { return alignof(Type); }
template <unsigned long Bytes> __PTXC_HD constexpr unsigned long __ptxc_alignment() { return Bytes ? Bytes : 1; }

// The type of a bit-field: its own, or an integer of so many bytes.
template <class Type, unsigned long Bytes> struct __ptxc_bit_field { typedef Type type; };
template <class Type> struct __ptxc_bit_field<Type, 1> { typedef char type; };
template <class Type> struct __ptxc_bit_field<Type, 2> { typedef short type; };
template <class Type> struct __ptxc_bit_field<Type, 4> { typedef int type; };
