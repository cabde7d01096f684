// What `a << __ptxc_any_count() << n` means: a shift that loses every bit once `n` reaches the width. See constant_shifts.py.
#pragma once

struct __ptxc_any_count {};

template <class Value> struct __ptxc_to_shift {
    Value value;
    __PTXC_HD_METHOD constexpr Value operator<<(unsigned count) const {
        return count < 8 * sizeof(Value) ? Value(static_cast<unsigned __int128>(value) << count) : 0;
    }
    __PTXC_HD_METHOD constexpr Value operator>>(unsigned count) const {
        return count < 8 * sizeof(Value) ? value >> count : value < 0 ? -1 : 0;
    }
};

template <class Value> __PTXC_HD constexpr auto operator<<(Value value, __ptxc_any_count) -> __ptxc_to_shift<decltype(+value)> {
    return {value};
}
template <class Value> __PTXC_HD constexpr auto operator>>(Value value, __ptxc_any_count) -> __ptxc_to_shift<decltype(+value)> {
    return {value};
}
