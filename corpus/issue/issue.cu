// Typical arithmetic in a steady state on one SM, away from memory and the start of the launch.

#include <cuda_fp16.h>

#define STEADY(name, type, step)                                    \
    extern "C" __global__ void name(type* values, int rounds) {     \
        type x = values[threadIdx.x], sum = 0;                      \
        _Pragma("unroll 1") for (int r = 1; r <= rounds; r++) {     \
            sum += step(x, r);                                      \
        }                                                           \
        values[threadIdx.x] = sum;                                  \
    }

static __device__ float exp_log(float x, int r) { return expf(-x * r * 0.01f) + logf(x + r); }
static __device__ float trigonometry(float x, int r) { return sinf(x + r) * atanf(x * r) + tanhf(x - 0.01f * r); }
static __device__ float power(float x, int r) { return powf(x, 0.01f * r) + erff(x * 0.02f * r); }
static __device__ float root_divide(float x, int r) { return sqrtf(x + r) / (x * x + r); }
static __device__ double double_exp_log(double x, int r) { return exp(-x * r * 0.01) + log(x + r); }

static __device__ unsigned mix(unsigned x, int r) {
    x += r;
    for (int i = 0; i < 6; i++) x = (x ^ x >> 15) * 0x85ebca6bu + (x << 7 | x >> 25);
    return x;
}

static __device__ unsigned indices(unsigned x, int r) {
    int i = (x >> 8) + r, size = (x & 63) + 3;
    return (i / size / size * size + i % size) * 5 + min(max(i / 7 - size, 0), 1000);
}

static __device__ unsigned wide_product(unsigned x, int r) {
    unsigned long long h = x + r;
    for (int i = 0; i < 3; i++) h = (h ^ h >> 29) * 0xff51afd7ed558ccdull + r;
    return h >> 32;
}

static __device__ unsigned network(unsigned x, int r) {
    unsigned v[6];
    for (int i = 0; i < 6; i++) v[i] = x * (r + 2 * i + 1) >> 8;
    for (int i = 0; i < 6; i++)
        for (int j = i % 2; j < 5; j += 2) {
            unsigned low = min(v[j], v[j + 1]);
            v[j + 1] = max(v[j], v[j + 1]), v[j] = low;
        }
    return v[1] + 3 * v[2] + 5 * v[4];
}

static __device__ float outer_product(float x, int r) {
    float a[4], b[4], c[4][4] = {}, sum = 0.0f;
    for (int i = 0; i < 4; i++) a[i] = x + i * r, b[i] = x * (i + 2) - r;
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++) c[i][j] = fmaf(a[(i + k) % 4], b[(j + k * i) % 4], c[i][j]);
    for (int i = 0; i < 16; i++) sum = fmaf(c[i / 4][i % 4], a[i % 4], sum);
    return sum * 1e-6f;
}

static __device__ float butterflies(float x, int r) {
    float v = x * r;
    for (int step = 16; step > 0; step /= 2) v = fmaxf(v, __shfl_xor_sync(~0u, v, step)) + x;
    return v;
}

static __device__ float halves(float x, int r) {
    half2 h = __floats2half2_rn(x, 0.01f * r), sum = h;
    for (int i = 0; i < 8; i++) sum = __hmax2(__hfma2(sum, __low2half2(h), h), __hneg2(sum));
    return __low2float(sum) * __high2float(sum);
}

STEADY(steady_exp_log, float, exp_log)
STEADY(steady_trigonometry, float, trigonometry)
STEADY(steady_power, float, power)
STEADY(steady_root_divide, float, root_divide)
STEADY(steady_double, double, double_exp_log)
STEADY(steady_mix, unsigned, mix)
STEADY(steady_indices, unsigned, indices)
STEADY(steady_wide_product, unsigned, wide_product)
STEADY(steady_network, unsigned, network)
STEADY(steady_outer_product, float, outer_product)
STEADY(steady_butterflies, float, butterflies)
STEADY(steady_halves, float, halves)
