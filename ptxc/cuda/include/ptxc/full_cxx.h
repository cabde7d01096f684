// Included by each header that is written with classes or lambdas.
#pragma once

#ifdef __PTXC_BUILTIN__
#error "this header is beyond the built-in subset of C++: use `--frontend clang` or `auto`"
#elif defined(__CUDACC__)

// Shuffles a value of any type, a word at a time. `shuffle` maps this thread's word to the one that it receives.
template <class Value, class Shuffle> __PTXC_INLINE Value __ptxc_shuffle_words(Value value, Shuffle shuffle) {
    unsigned words[(sizeof(Value) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(Value));
#pragma unroll
    for (unsigned &word : words) word = shuffle(word);
    __builtin_memcpy(&value, words, sizeof(Value));
    return value;
}

#define __PTXC_LAMBDA __attribute__((always_inline, nodebug))

#endif
