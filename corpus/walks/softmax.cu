// A softmax over rows of floats.
#include "walks.h"

KERNEL row_by_thread(float* out, const float* in, int width) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * width;
  float most = -INFINITY, sum = 0;
  for (int i = 0; i < width; i++) most = fmaxf(most, in[first + i]);
  for (int i = 0; i < width; i++) sum += expf(in[first + i] - most);
  for (int i = 0; i < width; i++) out[first + i] = expf(in[first + i] - most) / sum;
}

KERNEL trees(float* out, const float* in, int width) {
  __shared__ float parts[256];
  int first = blockIdx.x * width, t = threadIdx.x;
  float most = -INFINITY, sum = 0;
  for (int i = t; i < width; i += blockDim.x) most = fmaxf(most, in[first + i]);
  parts[t] = most;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) parts[t] = fmaxf(parts[t], parts[t + step]);
    __syncthreads();
  }
  most = parts[0];
  __syncthreads();
  for (int i = t; i < width; i += blockDim.x) sum += expf(in[first + i] - most);
  parts[t] = sum;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) parts[t] += parts[t + step];
    __syncthreads();
  }
  sum = parts[0];
  for (int i = t; i < width; i += blockDim.x) out[first + i] = expf(in[first + i] - most) / sum;
}

KERNEL shuffles(float* out, const float* in, int width) {
  __shared__ float maxima[32], sums[32];
  int first = blockIdx.x * width, t = threadIdx.x;
  float most = -INFINITY, sum = 0;
  for (int i = t; i < width; i += blockDim.x) most = fmaxf(most, in[first + i]);
  most = block_max(warp_max(most), maxima);
  for (int i = t; i < width; i += blockDim.x) sum += expf(in[first + i] - most);
  sum = block_sum(warp_sum(sum), sums);
  for (int i = t; i < width; i += blockDim.x) out[first + i] = expf(in[first + i] - most) / sum;
}

KERNEL wide_trees(float4* out, const float4* in, int width) {
  __shared__ float parts[256];
  int first = blockIdx.x * width / 4, t = threadIdx.x;
  float most = -INFINITY, sum = 0;
  for (int i = t; i < width / 4; i += blockDim.x) {
    float4 v = in[first + i];
    most = fmaxf(fmaxf(most, fmaxf(v.x, v.y)), fmaxf(v.z, v.w));
  }
  parts[t] = most;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) parts[t] = fmaxf(parts[t], parts[t + step]);
    __syncthreads();
  }
  most = parts[0];
  __syncthreads();
  for (int i = t; i < width / 4; i += blockDim.x) {
    float4 v = in[first + i];
    sum += expf(v.x - most) + expf(v.y - most) + expf(v.z - most) + expf(v.w - most);
  }
  parts[t] = sum;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) parts[t] += parts[t + step];
    __syncthreads();
  }
  sum = parts[0];
  for (int i = t; i < width / 4; i += blockDim.x) {
    float4 v = in[first + i];
    out[first + i] = make_float4(expf(v.x - most) / sum, expf(v.y - most) / sum, expf(v.z - most) / sum, expf(v.w - most) / sum);
  }
}

KERNEL row_by_warp(float* out, const float* in, int width) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * width, lane = threadIdx.x % 32;
  float most = -INFINITY, sum = 0;
  for (int i = lane; i < width; i += 32) most = fmaxf(most, in[first + i]);
  most = warp_max(most);
  for (int i = lane; i < width; i += 32) sum += expf(in[first + i] - most);
  sum = warp_sum(sum);
  for (int i = lane; i < width; i += 32) out[first + i] = expf(in[first + i] - most) / sum;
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

// Rows of 1024.
KERNEL wide_loads(float4* out, const float4* in, int width) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * (width / 4), lane = threadIdx.x % 32;
  float most = -INFINITY, sum = 0;
  for (int i = lane; i < width / 4; i += 32) {
    float4 v = in[first + i];
    most = fmaxf(fmaxf(most, fmaxf(v.x, v.y)), fmaxf(v.z, v.w));
  }
  most = warp_max(most);
  for (int i = lane; i < width / 4; i += 32) {
    float4 v = in[first + i];
    sum += expf(v.x - most) + expf(v.y - most) + expf(v.z - most) + expf(v.w - most);
  }
  sum = warp_sum(sum);
  for (int i = lane; i < width / 4; i += 32) {
    float4 v = in[first + i];
    out[first + i] = make_float4(expf(v.x - most) / sum, expf(v.y - most) / sum, expf(v.z - most) / sum, expf(v.w - most) / sum);
  }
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
