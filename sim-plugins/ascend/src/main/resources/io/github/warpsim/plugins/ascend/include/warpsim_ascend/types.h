// Scalar and vector types whose names or layouts differ from CUDA's.
#pragma once

using bfloat16_t = __nv_bfloat16;
using bfloat16x2_t = __nv_bfloat162;
using float8_e4m3_t = __nv_fp8_e4m3;
using float8_e5m2_t = __nv_fp8_e5m2;
using float8_e4m3x2_t = __nv_fp8x2_e4m3;
using float8_e5m2x2_t = __nv_fp8x2_e5m2;

// Three elements take the size and alignment of four.
template <class T>
struct alignas(4 * sizeof(T)) asc_vector3 {
  T x, y, z;
};

// Four 64-bit elements align to 32 bytes, where CUDA's align to 16.
template <class T>
struct alignas(4 * sizeof(T)) asc_vector4 {
  T x, y, z, w;
};

#define ASC_VECTOR3(name, T)                                                 \
  using asc_##name = asc_vector3<T>;                                         \
  __host__ ASC_INLINE asc_##name asc_make_##name(T x, T y, T z) {            \
    return {x, y, z};                                                        \
  }
#define ASC_VECTOR4(name, T)                                                 \
  using asc_##name = asc_vector4<T>;                                         \
  __host__ ASC_INLINE asc_##name asc_make_##name(T x, T y, T z, T w) {       \
    return {x, y, z, w};                                                     \
  }

ASC_VECTOR3(char3, signed char)
ASC_VECTOR3(uchar3, unsigned char)
ASC_VECTOR3(short3, short)
ASC_VECTOR3(ushort3, unsigned short)
ASC_VECTOR3(int3, int)
ASC_VECTOR3(uint3, unsigned)
ASC_VECTOR3(long3, long)
ASC_VECTOR3(ulong3, unsigned long)
ASC_VECTOR3(longlong3, long long)
ASC_VECTOR3(ulonglong3, unsigned long long)
ASC_VECTOR3(float3, float)
ASC_VECTOR4(long4, long)
ASC_VECTOR4(ulong4, unsigned long)
ASC_VECTOR4(longlong4, long long)
ASC_VECTOR4(ulonglong4, unsigned long long)

#define char3 asc_char3
#define make_char3 asc_make_char3
#define uchar3 asc_uchar3
#define make_uchar3 asc_make_uchar3
#define short3 asc_short3
#define make_short3 asc_make_short3
#define ushort3 asc_ushort3
#define make_ushort3 asc_make_ushort3
#define int3 asc_int3
#define make_int3 asc_make_int3
#define uint3 asc_uint3
#define make_uint3 asc_make_uint3
#define long3 asc_long3
#define make_long3 asc_make_long3
#define ulong3 asc_ulong3
#define make_ulong3 asc_make_ulong3
#define longlong3 asc_longlong3
#define make_longlong3 asc_make_longlong3
#define ulonglong3 asc_ulonglong3
#define make_ulonglong3 asc_make_ulonglong3
#define float3 asc_float3
#define make_float3 asc_make_float3
#define long4 asc_long4
#define make_long4 asc_make_long4
#define ulong4 asc_ulong4
#define make_ulong4 asc_make_ulong4
#define longlong4 asc_longlong4
#define make_longlong4 asc_make_longlong4
#define ulonglong4 asc_ulonglong4
#define make_ulonglong4 asc_make_ulonglong4
