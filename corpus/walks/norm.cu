// An RMS norm of rows of bfloat16 values.
#include <cuda_bf16.h>
#include "walks.h"
typedef __nv_bfloat16 bf16;
struct alignas(16) Eight { bf16 at[8]; };

KERNEL row_by_thread(bf16* out, const bf16* in, const bf16* weight, int width) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < width; i++) {
    float value = in[row * width + i];
    sum += value * value;
  }
  float scale = rsqrtf(sum / width + 1e-6f);
  for (int i = 0; i < width; i++) out[row * width + i] = (float)in[row * width + i] * scale * (float)weight[i];
}

KERNEL row_by_warp(bf16* out, const bf16* in, const bf16* weight, int width) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int i = lane; i < width; i += 32) {
    float value = in[row * width + i];
    sum += value * value;
  }
  float scale = rsqrtf(warp_sum(sum) / width + 1e-6f);
  for (int i = lane; i < width; i += 32) out[row * width + i] = (float)in[row * width + i] * scale * (float)weight[i];
}

__device__ float squares(Eight values) {
  float sum = 0;
  for (int k = 0; k < 8; k++) sum += (float)values.at[k] * (float)values.at[k];
  return sum;
}

__device__ Eight scaled(Eight values, Eight weights, float scale) {
  for (int k = 0; k < 8; k++) values.at[k] = (float)values.at[k] * scale * (float)weights.at[k];
  return values;
}

KERNEL wide_loads(Eight* out, const Eight* in, const Eight* weight, int width) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32, groups = width / 8;
  float sum = 0;
  for (int i = lane; i < groups; i += 32) sum += squares(in[row * groups + i]);
  float scale = rsqrtf(warp_sum(sum) / width + 1e-6f);
  for (int i = lane; i < groups; i += 32) out[row * groups + i] = scaled(in[row * groups + i], weight[i], scale);
}

// A block of 128 threads holds a row of 2048 in its registers.
KERNEL tuned(Eight* __restrict__ out, const Eight* __restrict__ in, const Eight* __restrict__ weight, int width) {
  __shared__ float slots[32];
  int first = blockIdx.x * 256 + threadIdx.x;
  Eight low = in[first], high = in[first + 128];
  Eight lowWeights = weight[threadIdx.x], highWeights = weight[threadIdx.x + 128];
  float scale = rsqrtf(block_sum(warp_sum(squares(low) + squares(high)), slots) / width + 1e-6f);
  out[first] = scaled(low, lowWeights, scale);
  out[first + 128] = scaled(high, highWeights, scale);
}
