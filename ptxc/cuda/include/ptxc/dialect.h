// What the edits of cuda/clang/dialect/ refer to. It is read only for a source that needs such an edit.
#pragma once

template <class Element, unsigned long Alignment>
extern __shared__ __align__(Alignment > alignof(Element) ? Alignment : alignof(Element)) Element __ptxc_dynamic_shared[];

template <class Value> Value __ptxc_unknown();  // in place of an initialiser that is left out

template <int Place> struct __ptxc_unknown_parameter;

template <class Value> __host__ __device__ Value __ptxc_as_number(Value value) { return value; }
template <class Target> __host__ __device__ unsigned long __ptxc_as_number(Target *address) { return (unsigned long)address; }

// `p + n` becomes `p + __ptxc_in_bytes() + n`, which needs no brackets around either operand.
struct __ptxc_in_bytes {};
template <class Left> struct __ptxc_left_operand {
    Left &&left;
    __host__ __device__ __decay(Left) operator+(long bytes) const { return (char *)left + bytes; }
    __host__ __device__ __decay(Left) operator-(long bytes) const { return (char *)left - bytes; }
    __host__ __device__ Left &&operator+=(long bytes) const { return left = *this + bytes; }
    __host__ __device__ Left &&operator-=(long bytes) const { return left = *this - bytes; }
};
template <class Left, class = typename __ptxc_enable_if<__is_void(__remove_pointer(__decay(Left))), void>::type>
__host__ __device__ __ptxc_left_operand<Left> operator+(Left &&left, __ptxc_in_bytes) { return {(Left &&)left}; }

template <class Element> void __ptxc_clear(Element *elements, unsigned long bytes) {
    for (unsigned long i = 0; i < bytes / sizeof(Element); i++) elements[i] = Element();
}

#if __cplusplus >= 201402L

// The text of an `asm`, into which strings are pasted.
struct __ptxc_asm_template {
    char text[4096] = {};
    unsigned long length = 0;

    constexpr explicit __ptxc_asm_template(const char *start) { add(start); }
    constexpr const char *data() const { return text; }
    constexpr unsigned long size() const { return length; }

    constexpr __ptxc_asm_template with(int operand, const char *pasted) const {
        __ptxc_asm_template result("");
        for (unsigned long at = 0, end = 1; at < length; at = end++) {
            int number = 0;
            if (text[at] == '%' && text[end] == '%') end++;
            else while (text[at] == '%' && text[end] >= '0' && text[end] <= '9') number = 10 * number + text[end++] - '0';
            if (end > at + 1 && text[at + 1] != '%' && number == operand) result.paste(pasted);
            else while (at < end) result.text[result.length++] = text[at++];
        }
        return result;
    }

    constexpr void add(const char *more) { while (*more) text[length++] = *more++; }
    constexpr void paste(const char *more) {
        for (; *more; text[length++] = *more++) if (*more == '%') text[length++] = '%';
    }
};

constexpr bool __ptxc_starts_with(const char *text, const char *start) {
    for (; *start; text++, start++) if (*text != *start) return false;
    return true;
}

// Whether a function's name ends as `[T = int, N = 4]` does for the arguments `int, 4`.
constexpr bool __ptxc_has_arguments(const char *name, const char *arguments) {
    while (*name && !__ptxc_starts_with(name, ") [")) name++;
    if (!*name) return false;
    for (name += 3; *arguments;) {
        const char *end = name;
        while (*end && *end != ' ' && *end != ',') end++;
        if ((name[-1] == '[' || name[-2] == ',') && __ptxc_starts_with(end, " = ")) name = end + 3;
        if (*name++ != *arguments++) return false;
    }
    return name[0] == ']' && !name[1];
}

// The line that `mark_extended_lambdas` gave a lambda, less 2,000,000,000. Any other type has 0.
template <class Type> constexpr int __ptxc_lambda_kind() {
    const char *name = __PRETTY_FUNCTION__, *end = name + sizeof __PRETTY_FUNCTION__ - sizeof ":2000000001:1)]";
    return end > name && __ptxc_starts_with(end, ":200000000") && __ptxc_starts_with(end + 11, ":1)]") ? end[10] - '0' : 0;
}

#define __nv_is_extended_device_lambda_closure_type(...) \
    (::__ptxc_lambda_kind<__VA_ARGS__>() == 1 || ::__ptxc_lambda_kind<__VA_ARGS__>() == 2)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) (::__ptxc_lambda_kind<__VA_ARGS__>() == 2)
#define __nv_is_extended_host_device_lambda_closure_type(...) (::__ptxc_lambda_kind<__VA_ARGS__>() == 3)

#endif
