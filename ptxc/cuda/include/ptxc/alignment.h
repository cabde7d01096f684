// The alignment that `alignas(...)` asks for, whether it names a type or a number. See packing.py.
#pragma once

template <class Type> __PTXC_HD constexpr unsigned long __ptxc_alignment() { return alignof(Type); }
template <unsigned long Bytes> __PTXC_HD constexpr unsigned long __ptxc_alignment() { return Bytes ? Bytes : 1; }
