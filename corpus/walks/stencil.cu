// A 5 by 5 weighted blur. The input has 4 more columns and rows than the output, so no thread needs a guard.
#include "walks.h"
__constant__ float weights[5][5];

KERNEL down_columns(float* out, const float* in, int width) {
  int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = 0; dy < 5; dy++)
    for (int dx = 0; dx < 5; dx++) sum += weights[dy][dx] * in[(y + dy) * (width + 4) + x + dx];
  out[y * width + x] = sum;
}

KERNEL along_rows(float* out, const float* in, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = 0; dy < 5; dy++)
    for (int dx = 0; dx < 5; dx++) sum += weights[dy][dx] * in[(y + dy) * (width + 4) + x + dx];
  out[y * width + x] = sum;
}

KERNEL four_rows(float* out, const float* in, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = (blockIdx.y * blockDim.y + threadIdx.y) * 4;
  float sums[4] = {};
#pragma unroll
  for (int row = 0; row < 8; row++)
#pragma unroll
    for (int dx = 0; dx < 5; dx++) {
      float value = in[(y + row) * (width + 4) + x + dx];
#pragma unroll
      for (int i = 0; i < 4; i++)
        if (row >= i && row < i + 5) sums[i] += weights[row - i][dx] * value;
    }
  for (int i = 0; i < 4; i++) out[(y + i) * width + x] = sums[i];
}

// Four by four results a thread, with 16-byte accesses.
KERNEL tuned(float* __restrict__ out, const float* __restrict__ in, int width) {
  int x = (blockIdx.x * blockDim.x + threadIdx.x) * 4, y = (blockIdx.y * blockDim.y + threadIdx.y) * 4;
  float sums[4][4] = {};
#pragma unroll
  for (int row = 0; row < 8; row++) {
    const float4* from = (const float4*)&in[(y + row) * (width + 4) + x];
    float4 low = from[0], high = from[1];
    float values[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++)
        for (int dx = 0; dx < 5; dx++)
          if (row >= i && row < i + 5) sums[i][j] += weights[row - i][dx] * values[j + dx];
  }
  for (int i = 0; i < 4; i++) *(float4*)&out[(y + i) * width + x] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
}
