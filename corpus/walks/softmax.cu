// A softmax over rows of floats.
#include "walks.h"

KERNEL row_by_thread(float* out, const float* in, int width) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * width;
  float most = -INFINITY, sum = 0;
  for (int i = 0; i < width; i++) most = fmaxf(most, in[first + i]);
  for (int i = 0; i < width; i++) sum += out[first + i] = expf(in[first + i] - most);
  for (int i = 0; i < width; i++) out[first + i] /= sum;
}

KERNEL row_by_warp(float* out, const float* in, int width) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * width, lane = threadIdx.x % 32;
  float most = -INFINITY, sum = 0;
  for (int i = lane; i < width; i += 32) most = fmaxf(most, in[first + i]);
  most = warp_max(most);
  for (int i = lane; i < width; i += 32) sum += out[first + i] = expf(in[first + i] - most);
  sum = warp_sum(sum);
  for (int i = lane; i < width; i += 32) out[first + i] /= sum;
}

// Rows of 1024.
KERNEL row_in_registers(float* out, const float* in, int width) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * width + threadIdx.x % 32;
  float values[32], most = -INFINITY, sum = 0;
#pragma unroll
  for (int k = 0; k < 32; k++) most = fmaxf(most, values[k] = in[first + 32 * k]);
  most = warp_max(most);
#pragma unroll
  for (int k = 0; k < 32; k++) sum += values[k] = expf(values[k] - most);
  sum = warp_sum(sum);
#pragma unroll
  for (int k = 0; k < 32; k++) out[first + 32 * k] = values[k] / sum;
}

// A block of 128 threads holds a row of 1024 in its registers.
KERNEL tuned(float4* __restrict__ out, const float4* __restrict__ in, int width) {
  __shared__ float maxima[32], sums[32];
  int first = blockIdx.x * 256 + threadIdx.x;
  float4 low = in[first], high = in[first + 128];
  float v[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}, most = v[0], sum = 0;
  for (int k = 1; k < 8; k++) most = fmaxf(most, v[k]);
  most = block_max(warp_max(most), maxima);
  for (int k = 0; k < 8; k++) sum += v[k] = __expf(v[k] - most);
  float scale = __frcp_rn(block_sum(warp_sum(sum), sums));
  out[first] = make_float4(v[0] * scale, v[1] * scale, v[2] * scale, v[3] * scale);
  out[first + 128] = make_float4(v[4] * scale, v[5] * scale, v[6] * scale, v[7] * scale);
}
