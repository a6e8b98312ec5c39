// The sum of an array of floats.
#include "walks.h"

KERNEL atomic_by_thread(float* total, const float* in, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(total, in[i]);
}

__device__ void add_once(float* total, float value) {
  __shared__ float slots[32];
  value = block_sum(warp_sum(value), slots);
  if (threadIdx.x == 0) atomicAdd(total, value);
}

KERNEL atomic_by_block(float* total, const float* in, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  add_once(total, i < count ? in[i] : 0);
}

KERNEL many_by_thread(float* total, const float* in, int count) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) sum += in[i];
  add_once(total, sum);
}

KERNEL wide_loads(float* total, const float4* in, int count) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count / 4; i += gridDim.x * blockDim.x) {
    float4 four = in[i];
    sum += four.x + four.y + four.z + four.w;
  }
  add_once(total, sum);
}

// Each thread has four 16-byte loads in flight. The count is 16 for each thread.
KERNEL tuned(float* total, const float4* __restrict__ in, int count) {
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float4 four = in[(blockIdx.x * 4 + k) * blockDim.x + threadIdx.x];
    sum += (four.x + four.y) + (four.z + four.w);
  }
  add_once(total, sum);
}
