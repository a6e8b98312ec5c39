// Warp functions. They take no mask: each covers the lanes that are active.
#pragma once

// The control word is the width, shifted left by 16, and the low 16 bits of the lane or distance.
#define ASC_SHUFFLE(name, Selector)                                                        \
  ASC_MARKER uint64_t __##name(uint64_t bits, uint32_t control) {                          \
    asm volatile("" : "+l"(bits) : "r"(control) : "memory");                               \
    return bits;                                                                           \
  }                                                                                        \
  template <class T>                                                                       \
  ASC_INLINE T name(T value, Selector selector, int32_t width = 32) {                      \
    using namespace warpsim_ascend;                                                        \
    uint32_t control = (uint32_t)width << 16 | (selector & 0xFFFF);                        \
    uint64_t bits = bits_of(value);                                                        \
    return bit_cast<T>((Bits<T>)__##name(opaque(bits), opaque(control)));                  \
  }

ASC_SHUFFLE(asc_shfl, int32_t)
ASC_SHUFFLE(asc_shfl_xor, int32_t)
ASC_SHUFFLE(asc_shfl_up, uint32_t)
ASC_SHUFFLE(asc_shfl_down, uint32_t)

#define ASC_FLOAT_REDUCTION(name, T)                                        \
  ASC_MARKER uint32_t __##name##_##T(uint32_t bits) {                       \
    asm volatile("" : "+r"(bits)::"memory");                                \
    return bits;                                                            \
  }                                                                         \
  ASC_INLINE T name(T value) {                                              \
    using namespace warpsim_ascend;                                         \
    uint32_t bits = bits_of(value);                                         \
    return bit_cast<T>((Bits<T>)__##name##_##T(opaque(bits)));              \
  }
#define ASC_REDUCTION(name, cuda_name)                                                   \
  ASC_FLOAT_REDUCTION(name, float)                                                       \
  ASC_FLOAT_REDUCTION(name, half)                                                        \
  ASC_INLINE int32_t name(int32_t value) { return cuda_name(__activemask(), value); }    \
  ASC_INLINE uint32_t name(uint32_t value) { return cuda_name(__activemask(), value); }

ASC_REDUCTION(asc_reduce_add, __reduce_add_sync)
ASC_REDUCTION(asc_reduce_max, __reduce_max_sync)
ASC_REDUCTION(asc_reduce_min, __reduce_min_sync)

ASC_INLINE uint32_t asc_activemask() { return __activemask(); }
ASC_INLINE int32_t asc_all(int32_t test) { return __all_sync(__activemask(), test); }
ASC_INLINE int32_t asc_any(int32_t test) { return __any_sync(__activemask(), test); }
ASC_INLINE uint32_t asc_ballot(int32_t test) { return __ballot_sync(__activemask(), test); }

#define ASC_LANE_REGISTER(T, name)                     \
  ASC_INLINE T name() {                                \
    T value;                                           \
    asm("mov.u32 %0, %%" #name ";" : "=r"(value));     \
    return value;                                      \
  }

ASC_LANE_REGISTER(int32_t, laneid)
ASC_LANE_REGISTER(uint32_t, lanemask_eq)
ASC_LANE_REGISTER(uint32_t, lanemask_lt)
ASC_LANE_REGISTER(uint32_t, lanemask_le)
ASC_LANE_REGISTER(uint32_t, lanemask_gt)
ASC_LANE_REGISTER(uint32_t, lanemask_ge)
