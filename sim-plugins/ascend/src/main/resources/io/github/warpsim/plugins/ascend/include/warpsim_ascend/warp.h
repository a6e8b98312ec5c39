// Warp functions. They take no mask: each covers the lanes that are active.
#pragma once

namespace warpsim_ascend {

// Combines the active lanes pairwise, neighbours first.
template <class T, class Combine>
ASC_INLINE uint32_t reduce(uint32_t bits, Combine combine) {
  uint32_t active = __activemask(), lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  for (uint32_t size = 1; size < 32; size *= 2) {
    uint32_t others = active & ((1u << size) - 1) << ((lane ^ size) & -size);
    uint32_t theirs = __shfl_sync(active, bits, others ? __ffs(others) - 1 : lane);
    T both = combine(bit_cast<T>((Bits<T>)bits), bit_cast<T>((Bits<T>)theirs));
    bits = others ? bits_of(both) : bits;
  }
  return bits;
}

}  // namespace warpsim_ascend

// The control word is the width, shifted left by 16, and the low 16 bits of the lane or distance.
#define ASC_SHUFFLE(name, cuda_name, Selector)                                                    \
  ASC_MARKER uint64_t __##name(uint64_t bits, uint32_t control) {                                 \
    return cuda_name(__activemask(), bits, control & 31, control >> 16);                          \
  }                                                                                               \
  template <class T>                                                                              \
  ASC_INLINE T name(T value, Selector selector, int32_t width = 32) {                             \
    using namespace warpsim_ascend;                                                               \
    uint32_t control = (uint32_t)width << 16 | (selector & 0xFFFF);                               \
    uint64_t bits = bits_of(value);                                                               \
    return bit_cast<T>((Bits<T>)__##name(opaque(bits), opaque(control)));                         \
  }

ASC_SHUFFLE(asc_shfl, __shfl_sync, int32_t)
ASC_SHUFFLE(asc_shfl_xor, __shfl_xor_sync, int32_t)
ASC_SHUFFLE(asc_shfl_up, __shfl_up_sync, uint32_t)
ASC_SHUFFLE(asc_shfl_down, __shfl_down_sync, uint32_t)

#define ASC_FLOAT_REDUCTION(name, T, of_a_and_b)                                                  \
  ASC_MARKER uint32_t __##name##_##T(uint32_t bits) {                                             \
    return warpsim_ascend::reduce<T>(bits, [](float a, float b) { return T(of_a_and_b); });       \
  }                                                                                               \
  ASC_INLINE T name(T value) {                                                                    \
    using namespace warpsim_ascend;                                                               \
    uint32_t bits = bits_of(value);                                                               \
    return bit_cast<T>((Bits<T>)__##name##_##T(opaque(bits)));                                    \
  }
#define ASC_REDUCTION(name, cuda_name, of_a_and_b)                                                \
  ASC_FLOAT_REDUCTION(name, float, of_a_and_b)                                                    \
  ASC_FLOAT_REDUCTION(name, half, of_a_and_b)                                                     \
  ASC_INLINE int32_t name(int32_t value) { return cuda_name(__activemask(), value); }             \
  ASC_INLINE uint32_t name(uint32_t value) { return cuda_name(__activemask(), value); }

ASC_REDUCTION(asc_reduce_add, __reduce_add_sync, a + b)
ASC_REDUCTION(asc_reduce_max, __reduce_max_sync, fmaxf(a, b))
ASC_REDUCTION(asc_reduce_min, __reduce_min_sync, fminf(a, b))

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
