// A histogram of bytes.
#include "walks.h"

KERNEL global_bins(unsigned* bins, const unsigned char* keys, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins[keys[i]], 1);
}

__device__ void clear(unsigned* own) {
  if (threadIdx.x < 256) own[threadIdx.x] = 0;
  __syncthreads();
}

__device__ void merge(unsigned* bins, const unsigned* own) {
  __syncthreads();
  if (threadIdx.x < 256) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

KERNEL shared_bins(unsigned* bins, const unsigned char* keys, int count) {
  __shared__ unsigned own[256];
  clear(own);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) atomicAdd(&own[keys[i]], 1);
  merge(bins, own);
}

__device__ void count_sixteen(unsigned* own, uint4 keys) {
  unsigned words[] = {keys.x, keys.y, keys.z, keys.w};
#pragma unroll
  for (int k = 0; k < 16; k++) atomicAdd(&own[words[k / 4] >> k % 4 * 8 & 255], 1);
}

KERNEL wide_loads(unsigned* bins, const uint4* keys, int count) {
  __shared__ unsigned own[256];
  clear(own);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count / 16; i += gridDim.x * blockDim.x) count_sixteen(own, keys[i]);
  merge(bins, own);
}

// One block for each SM, and all of a thread's loads in flight at once. The count is 64 for each thread.
KERNEL tuned(unsigned* bins, const uint4* __restrict__ keys, int count) {
  __shared__ unsigned own[256];
  uint4 held[4];
  for (int k = 0; k < 4; k++) held[k] = keys[(blockIdx.x * 4 + k) * blockDim.x + threadIdx.x];
  clear(own);
  for (int k = 0; k < 4; k++) count_sixteen(own, held[k]);
  merge(bins, own);
}
