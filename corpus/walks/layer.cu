// A layer norm of rows of floats, with no scale or shift.
#include "walks.h"

__device__ float tree_sum(float value, float* parts) {
  parts[threadIdx.x] = value;
  __syncthreads();
  for (int step = 1; step < blockDim.x; step *= 2) {
    if (threadIdx.x % (2 * step) == 0) parts[threadIdx.x] += parts[threadIdx.x + step];
    __syncthreads();
  }
  return parts[0];
}

KERNEL trees(float* out, const float* in, int width) {
  __shared__ float sums[256], squares[256];
  int first = blockIdx.x * width;
  float sum = 0, square = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += in[first + i];
  float mean = tree_sum(sum, sums) / width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) square += (in[first + i] - mean) * (in[first + i] - mean);
  float scale = rsqrtf(tree_sum(square, squares) / width + 1e-5f);
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[first + i] = (in[first + i] - mean) * scale;
}

// A block of 64 threads has 16 elements of a row in each.
KERNEL shuffles(float* out, const float* in, int width) {
  __shared__ float sums[32], squares[32];
  int first = blockIdx.x * width;
  float sum = 0, square = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += in[first + i];
  float mean = block_sum(warp_sum(sum), sums) / width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) square += (in[first + i] - mean) * (in[first + i] - mean);
  float scale = rsqrtf(block_sum(warp_sum(square), squares) / width + 1e-5f);
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[first + i] = (in[first + i] - mean) * scale;
}

__device__ float total(float4 v) { return (v.x + v.y) + (v.z + v.w); }

__device__ float4 normalised(float4 v, float mean, float scale) {
  return make_float4((v.x - mean) * scale, (v.y - mean) * scale, (v.z - mean) * scale, (v.w - mean) * scale);
}

__device__ float deviation(float4 v, float mean) {
  float4 d = normalised(v, mean, 1);
  return d.x * d.x + d.y * d.y + d.z * d.z + d.w * d.w;
}

KERNEL wide_loads(float4* out, const float4* in, int width) {
  __shared__ float sums[32], squares[32];
  int groups = width / 4, first = blockIdx.x * groups;
  float sum = 0, square = 0;
  for (int i = threadIdx.x; i < groups; i += blockDim.x) sum += total(in[first + i]);
  float mean = block_sum(warp_sum(sum), sums) / width;
  for (int i = threadIdx.x; i < groups; i += blockDim.x) square += deviation(in[first + i], mean);
  float scale = rsqrtf(block_sum(warp_sum(square), squares) / width + 1e-5f);
  for (int i = threadIdx.x; i < groups; i += blockDim.x) out[first + i] = normalised(in[first + i], mean, scale);
}

// A block of 128 threads holds a row of 1024 in its registers.
KERNEL tuned(float4* __restrict__ out, const float4* __restrict__ in, int width) {
  __shared__ float sums[32], squares[32];
  int first = blockIdx.x * 256 + threadIdx.x;
  float4 low = in[first], high = in[first + 128];
  float mean = block_sum(warp_sum(total(low) + total(high)), sums) / 1024;
  float scale = rsqrtf(block_sum(warp_sum(deviation(low, mean) + deviation(high, mean)), squares) / 1024 + 1e-5f);
  out[first] = normalised(low, mean, scale);
  out[first + 128] = normalised(high, mean, scale);
}
