// Device-side assert and clock. printf is CUDA's.
#pragma once

#include <ctime>

#ifdef __CUDA_ARCH__

__host__ ASC_INLINE void __asc_assert_fail(const char* test, const char* file, unsigned line,
                                           const char* function) {
  printf("[ASSERT] %s:%u: %s: Assertion `%s' failed.\n", file, line, function, test);
  __trap();
}
#define __assert_fail __asc_assert_fail

// CUDA's clock() has 32 bits. Host code may say std::clock(), and is parsed in this pass too.
__host__ ASC_INLINE uint64_t __asc_clock() { return clock64(); }
namespace std {
using ::__asc_clock;
}
#define clock() __asc_clock()

#endif
