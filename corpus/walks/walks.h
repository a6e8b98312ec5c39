// What the walks have in common.
#define KERNEL extern "C" __global__ void

__device__ inline float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

__device__ inline float warp_max(float value) {
  for (int step = 16; step > 0; step /= 2) value = fmaxf(value, __shfl_xor_sync(~0u, value, step));
  return value;
}

// Combines one value of each warp, which all its lanes hold. `slots` has room for 32.
__device__ inline float block_sum(float value, float* slots) {
  if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = value;
  __syncthreads();
  return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? slots[threadIdx.x % 32] : 0);
}

__device__ inline float block_max(float value, float* slots) {
  if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = value;
  __syncthreads();
  return warp_max(slots[threadIdx.x % (blockDim.x / 32)]);
}
