/* What C11 lacks, as each compiler spells it. */
#ifndef HONE_OS_COMPILER_H
#define HONE_OS_COMPILER_H

#include <stdint.h>

#if defined(__MINGW32__) && !defined(__clang__) /* where `printf` means that of the 1990s */
#define OS_PRINTF(format_index, first_argument)                                                    \
    __attribute__((format(gnu_printf, format_index, first_argument)))
#elif defined(__GNUC__)
#define OS_PRINTF(format_index, first_argument)                                                    \
    __attribute__((format(printf, format_index, first_argument)))
#else
#define OS_PRINTF(format_index, first_argument)
#endif

#ifdef _MSC_VER
#include <intrin.h>

#define OS_UNREACHABLE() __assume(0)

static inline unsigned os_lowest_bit(uint64_t bits) {
    unsigned long index = 0, half = (uint32_t)bits ? 0 : 32;
    _BitScanForward(&index, (uint32_t)(bits >> half));
    return half + index;
}
#else
#define OS_UNREACHABLE() __builtin_unreachable()

/* The number of the lowest bit that is set. There must be one. */
static inline unsigned os_lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}
#endif

static inline int os_count_bits(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

#endif
