// C = A B for row-major floats. C is n by n and starts at zero; A is n by depth.
#include "walks.h"

KERNEL sum_in_memory(float* c, const float* a, const float* b, int n, int depth) {
  int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  for (int k = 0; k < depth; k++) c[row * n + column] += a[row * depth + k] * b[k * n + column];
}

KERNEL sum_in_register(float* c, const float* a, const float* b, int n, int depth) {
  int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < depth; k++) sum += a[row * depth + k] * b[k * n + column];
  c[row * n + column] = sum;
}

// A block of 16 by 16 threads computes 64 by 64 results.
__device__ void multiply_tiles(float sums[4][4], const float* a, const float* b, int n, int depth) {
  __shared__ float left[64][32], right[32][64];
  int x = threadIdx.x, y = threadIdx.y, t = y * 16 + x;
  for (int start = 0; start < depth; start += 32) {
    for (int j = 0; j < 8; j++) {
      left[j * 8 + t / 32][t % 32] = a[(blockIdx.y * 64 + j * 8 + t / 32) * depth + start + t % 32];
      right[j * 4 + t / 64][t % 64] = b[(start + j * 4 + t / 64) * n + blockIdx.x * 64 + t % 64];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sums[i][j] += left[y * 4 + i][k] * right[k][x * 4 + j];
    __syncthreads();
  }
}

KERNEL register_tiles(float* c, const float* a, const float* b, int n, int depth) {
  int column = blockIdx.x * 64 + threadIdx.x * 4, row = blockIdx.y * 64 + threadIdx.y * 4;
  float sums[4][4] = {};
  multiply_tiles(sums, a, b, n, depth);
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) c[(row + i) * n + column + j] = sums[i][j];
}

KERNEL wide_stores(float* c, const float* a, const float* b, int n, int depth) {
  int column = blockIdx.x * 64 + threadIdx.x * 4, row = blockIdx.y * 64 + threadIdx.y * 4;
  float sums[4][4] = {};
  multiply_tiles(sums, a, b, n, depth);
  for (int i = 0; i < 4; i++) *(float4*)&c[(row + i) * n + column] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
}

// Tiles of 128 by 64 with 8 by 4 results a thread, 16-byte accesses, and the next tiles on their way during the arithmetic.
KERNEL __launch_bounds__(256) tuned(float* __restrict__ c, const float* __restrict__ a, const float* __restrict__ b, int n, int depth) {
  __shared__ __align__(16) float left[2][128][16], right[2][16][64];
  int x = threadIdx.x, y = threadIdx.y, t = y * 16 + x;
  a += (blockIdx.y * 128 + t / 4) * depth + t % 4 * 4;
  b += y * n + blockIdx.x * 64 + x * 4;
  float4 upper = *(const float4*)a, lower = *(const float4*)(a + 64 * depth), across = *(const float4*)b;
  float sums[8][4] = {};
  for (int start = 0, side = 0; start < depth; start += 16, side ^= 1) {
    *(float4*)&left[side][t / 4][t % 4 * 4] = upper;
    *(float4*)&left[side][t / 4 + 64][t % 4 * 4] = lower;
    *(float4*)&right[side][y][x * 4] = across;
    __syncthreads();
    if (start + 16 < depth) {
      upper = *(const float4*)(a + start + 16);
      lower = *(const float4*)(a + 64 * depth + start + 16);
      across = *(const float4*)(b + (start + 16) * n);
    }
#pragma unroll
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++) sums[i][j] += left[side][i * 16 + y][k] * right[side][k][x * 4 + j];
  }
  for (int i = 0; i < 8; i++)
    *(float4*)&c[(blockIdx.y * 128 + i * 16 + y) * n + blockIdx.x * 64 + x * 4] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
}
