/* What C11 lacks, or a C library gets wrong, as each compiler has it. */
#ifndef HONE_COMPILER_H
#define HONE_COMPILER_H

#include <fenv.h>
#include <stdint.h>

#ifdef __GNUC__
#define HINTS(...) __attribute__((__VA_ARGS__))
#define RARELY(condition) __builtin_expect(condition, 0)

/* Of these two, `bits` is not 0. */
static inline uint32_t first_set_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}

static inline uint32_t last_set_bit(uint64_t bits) {
    return 63 - (uint32_t)__builtin_clzll(bits);
}
#else
#include <intrin.h>

#define HINTS(...)
#define RARELY(condition) (condition)

static inline uint32_t first_set_bit(uint32_t bits) {
    unsigned long index = 0;
    _BitScanForward(&index, bits);
    return index;
}

static inline uint32_t last_set_bit(uint64_t bits) {
    unsigned long index = 0, half = bits >> 32 ? 32 : 0;
    _BitScanReverse(&index, (uint32_t)(bits >> half));
    return half + index;
}
#endif

static inline uint32_t set_bit_count(uint64_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* mingw-w64's fesetenv reaches only the x87 unit, and would leave the host's rounding and traps in
 * force for SSE. */
#if defined(__MINGW32__) && defined(__SSE__)
#define GET_SSE_CONTROL() __builtin_ia32_stmxcsr()
#define SET_SSE_CONTROL(control) __builtin_ia32_ldmxcsr(control)
#else
#define GET_SSE_CONTROL() 0
#define SET_SSE_CONTROL(control) (void)(control)
#endif

typedef struct FloatEnvironment {
    fenv_t standard;
    unsigned sse_control;
} FloatEnvironment;

static inline void enter_default_float_environment(FloatEnvironment *saved) {
    const unsigned default_sse_control = 0x1F80;
    saved->sse_control = GET_SSE_CONTROL();
    fegetenv(&saved->standard);
    fesetenv(FE_DFL_ENV);
    SET_SSE_CONTROL(default_sse_control);
}

static inline void restore_float_environment(const FloatEnvironment *saved) {
    fesetenv(&saved->standard);
    SET_SSE_CONTROL(saved->sse_control);
}

#endif
