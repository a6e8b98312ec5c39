// Cache hints, Data Cache maintenance, barriers, fences and address spaces.
#pragma once

ASC_MARKER void __asc_dcci_single(uint64_t p) { asm volatile("" ::"l"(p) : "memory"); }
ASC_MARKER void __asc_dcci_entire(uint64_t p) { asm volatile("" ::"l"(p) : "memory"); }
ASC_MARKER void __asc_nop() { asm volatile("" ::: "memory"); }

ASC_INLINE void asc_dcci_single(const volatile void* p) {
  __asc_dcci_single(warpsim_ascend::opaque((uint64_t)p));
}
ASC_INLINE void asc_dcci_entire(const volatile void* p) {
  __asc_dcci_entire(warpsim_ascend::opaque((uint64_t)p));
}
ASC_INLINE void asc_nop() { __asc_nop(); }

ASC_INLINE void asc_syncthreads() { __syncthreads(); }
ASC_INLINE void asc_threadfence() { __threadfence(); }
ASC_INLINE void asc_threadfence_block() { __threadfence_block(); }

// These are volatile and clobber memory, so that nvcc neither removes nor moves the access.
#define ASC_LOAD(name, op)                                                                        \
  template <class T>                                                                              \
  ASC_INLINE warpsim_ascend::Value<T> name(T* pointer) {                                          \
    size_t at = __cvta_generic_to_global((const void*)pointer);                                   \
    warpsim_ascend::Value<T> value;                                                               \
    if constexpr (sizeof(T) <= 2) {                                                               \
      unsigned short bits;                                                                        \
      asm volatile(op ".u%2 %0, [%1];" : "=h"(bits) : "l"(at), "n"(8 * sizeof(T)) : "memory");    \
      memcpy(&value, &bits, sizeof value);                                                        \
    } else if constexpr (sizeof(T) == 4) {                                                        \
      unsigned bits;                                                                              \
      asm volatile(op ".u32 %0, [%1];" : "=r"(bits) : "l"(at) : "memory");                        \
      memcpy(&value, &bits, sizeof value);                                                        \
    } else {                                                                                      \
      static_assert(sizeof(T) % 8 == 0, #name " takes a scalar or a vector type");                \
      unsigned long long bits[sizeof(T) / 8];                                                     \
      _Pragma("unroll") for (unsigned i = 0; i < sizeof(T) / 8; i++) {                            \
        asm volatile(op ".u64 %0, [%1];" : "=l"(bits[i]) : "l"(at + 8 * i) : "memory");           \
      }                                                                                           \
      memcpy(&value, bits, sizeof value);                                                         \
    }                                                                                             \
    return value;                                                                                 \
  }

#define ASC_STORE(name, op)                                                                       \
  template <class T>                                                                              \
  ASC_INLINE void name(T* pointer, warpsim_ascend::Value<T> value) {                              \
    size_t at = __cvta_generic_to_global((const void*)pointer);                                   \
    if constexpr (sizeof(T) <= 2) {                                                               \
      unsigned short bits = 0;                                                                    \
      memcpy(&bits, &value, sizeof value);                                                        \
      asm volatile(op ".u%2 [%0], %1;" ::"l"(at), "h"(bits), "n"(8 * sizeof(T)) : "memory");      \
    } else if constexpr (sizeof(T) == 4) {                                                        \
      asm volatile(op ".u32 [%0], %1;" ::"l"(at), "r"(warpsim_ascend::bits_of(value)) : "memory");\
    } else {                                                                                      \
      static_assert(sizeof(T) % 8 == 0, #name " takes a scalar or a vector type");                \
      unsigned long long bits[sizeof(T) / 8];                                                     \
      memcpy(bits, &value, sizeof value);                                                         \
      _Pragma("unroll") for (unsigned i = 0; i < sizeof(T) / 8; i++) {                            \
        asm volatile(op ".u64 [%0], %1;" ::"l"(at + 8 * i), "l"(bits[i]) : "memory");             \
      }                                                                                           \
    }                                                                                             \
  }

ASC_LOAD(asc_ldca, "ld.global.ca")
ASC_LOAD(asc_ldcg, "ld.global.cg")
ASC_STORE(asc_stcg, "st.global.cg")
ASC_STORE(asc_stwt, "st.global.wt")

ASC_INLINE unsigned __isUbuf(const void* p) { return __isShared(p); }
ASC_INLINE size_t __cvta_generic_to_ubuf(const void* p) { return __cvta_generic_to_shared(p); }
ASC_INLINE void* __cvta_ubuf_to_generic(size_t offset) { return __cvta_shared_to_generic(offset); }
