// Half-precision and bfloat16 arithmetic.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "warp.cuh"

extern "C" __global__ void rms_norm(half2* out, const half2* in, const half2* gain, int pairs) {
    const half2* row = in + blockIdx.x * pairs;
    float squares = 0.0f;
    for (int i = threadIdx.x; i < pairs; i += blockDim.x) {
        float2 x = __half22float2(row[i]);
        squares += x.x * x.x + x.y * x.y;
    }
    float scale = rsqrtf(block_sum(squares) / (2 * pairs) + 1e-6f);
    for (int i = threadIdx.x; i < pairs; i += blockDim.x) {
        float2 x = __half22float2(row[i]);
        out[blockIdx.x * pairs + i] = __hmul2(__floats2half2_rn(x.x * scale, x.y * scale), gain[i]);
    }
}

// Each thread owns four rows of one pair of columns.
extern "C" __global__ void hgemm(half2* c, const half* a, const half2* b, int n) {
    __shared__ half as[32][32];
    __shared__ half2 bs[32][32];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 32, pair = blockIdx.x * 32 + tx;
    half2 sum[4] = {};
    for (int k0 = 0; k0 < n; k0 += 32) {
        for (int r = ty; r < 32; r += 8) {
            as[r][tx] = a[(row + r) * n + k0 + tx];
            bs[r][tx] = b[(k0 + r) * (n / 2) + pair];
        }
        __syncthreads();
        for (int k = 0; k < 32; k++)
            for (int r = 0; r < 4; r++) sum[r] = __hfma2(__half2half2(as[ty * 4 + r][k]), bs[k][tx], sum[r]);
        __syncthreads();
    }
    for (int r = 0; r < 4; r++) c[(row + ty * 4 + r) * (n / 2) + pair] = sum[r];
}

extern "C" __global__ void rotary(__nv_bfloat162* out, const __nv_bfloat162* in, int heads, int pairs) {
    int i = global_thread(), position = i / (heads * pairs);
    float s, c;
    sincosf(position * exp2f(-13.2877f * (i % pairs) / pairs), &s, &c);
    float2 x = __bfloat1622float2(in[i]);
    out[i] = __floats2bfloat162_rn(x.x * c - x.y * s, x.x * s + x.y * c);
}

// Eight values per thread, moved as one vector.
extern "C" __global__ void swiglu(uint4* out, const uint4* gate, const uint4* up) {
    int i = global_thread();
    uint4 g = gate[i], u = up[i], result;
    for (int j = 0; j < 8; j++) {
        float x = __bfloat162float(reinterpret_cast<__nv_bfloat16*>(&g)[j]);
        reinterpret_cast<__nv_bfloat16*>(&result)[j] =
            __hmul(__float2bfloat16(x / (1.0f + expf(-x))), reinterpret_cast<__nv_bfloat16*>(&u)[j]);
    }
    out[i] = result;
}

// One warp per row of 4-bit weights, with a scale for every 128.
extern "C" __global__ void gemv_int4(half* out, const unsigned* weights, const half* scales, const half* x, int words) {
    int row = global_thread() / 32;
    float sum = 0.0f;
    for (int w = threadIdx.x % 32; w < words; w += 32) {
        unsigned packed = weights[row * words + w];
        float scale = __half2float(scales[(row * words + w) / 16]);
        for (int j = 0; j < 8; j++) sum += ((int)(packed >> 4 * j & 15) - 8) * scale * __half2float(x[w * 8 + j]);
    }
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) out[row] = __float2half(sum);
}

// One warp per row of 256 scores; a row sees only the columns up to its own.
extern "C" __global__ void causal_softmax(__nv_bfloat16* out, const __nv_bfloat16* in, float scale) {
    int row = global_thread() / 32, lane = threadIdx.x % 32;
    float x[8], top = -INFINITY, sum = 0.0f;
    for (int j = 0; j < 8; j++) {
        int column = j * 32 + lane;
        x[j] = column <= row % 256 ? __bfloat162float(in[row * 256 + column]) * scale : -INFINITY;
        top = fmaxf(top, x[j]);
    }
    top = warp_max(top);
    for (int j = 0; j < 8; j++) sum += x[j] = __expf(x[j] - top);
    float inverse = __frcp_rn(warp_sum(sum));
    for (int j = 0; j < 8; j++) out[row * 256 + j * 32 + lane] = __float2bfloat16(x[j] * inverse);
}
