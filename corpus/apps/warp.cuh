// Reductions that several families share.
#pragma once

constexpr unsigned ALL_LANES = 0xffffffffu;

static __device__ int global_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

static __device__ float warp_sum(float v) {
    for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(ALL_LANES, v, step);
    return v;
}

static __device__ float warp_max(float v) {
    for (int step = 16; step > 0; step /= 2) v = fmaxf(v, __shfl_xor_sync(ALL_LANES, v, step));
    return v;
}

static __device__ float block_sum(float v) {
    __shared__ float partial[32];
    v = warp_sum(v);
    __syncthreads();
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = v;
    __syncthreads();
    return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0.0f);
}
