// The channel format of each type that a texture can hold. Any other type has none.
#pragma once

static inline cudaChannelFormatDesc __ptxc_channels(int count, int bits, cudaChannelFormatKind kind) {
    cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
    return format;
}

template <class Element> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    return __ptxc_channels(0, 0, cudaChannelFormatKindNone);
}

#define __PTXC_FORMAT(Element, count, kind) \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<Element>() { \
        return __ptxc_channels(count, 8 * (int)sizeof(Element) / count, kind); \
    }
#define __PTXC_FORMATS(Scalar, vector, kind) \
    __PTXC_FORMAT(Scalar, 1, kind) __PTXC_FORMAT(vector##1, 1, kind) __PTXC_FORMAT(vector##2, 2, kind) __PTXC_FORMAT(vector##4, 4, kind)

__PTXC_FORMAT(char, 1, CHAR_MIN < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__PTXC_FORMATS(signed char, char, cudaChannelFormatKindSigned)
__PTXC_FORMATS(short, short, cudaChannelFormatKindSigned)
__PTXC_FORMATS(int, int, cudaChannelFormatKindSigned)
__PTXC_FORMATS(unsigned char, uchar, cudaChannelFormatKindUnsigned)
__PTXC_FORMATS(unsigned short, ushort, cudaChannelFormatKindUnsigned)
__PTXC_FORMATS(unsigned, uint, cudaChannelFormatKindUnsigned)
__PTXC_FORMATS(float, float, cudaChannelFormatKindFloat)

static inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return __ptxc_channels(1, 16, cudaChannelFormatKindFloat); }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return __ptxc_channels(1, 16, cudaChannelFormatKindFloat); }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return __ptxc_channels(2, 16, cudaChannelFormatKindFloat); }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return __ptxc_channels(4, 16, cudaChannelFormatKindFloat); }
