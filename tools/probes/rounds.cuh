// Times a piece of code that every warp of a grid repeats. The first run warms the caches and is not counted.
#pragma once
#include "cache_probe.cuh"

constexpr int SharedBytes = 96 << 10;
extern __shared__ __align__(1024) char shared[];

__device__ inline unsigned sharedAddress(int offset) { return unsigned(__cvta_generic_to_shared(shared)) + offset; }
__device__ inline int lane() { return threadIdx.x % 32; }
__device__ inline int warp() { return threadIdx.x / 32; }

// A body has begin(), round() and end(), which returns something that depends on every round.
template <class Body>
__global__ void repeat(Body body, int rounds, unsigned* cycles) {
  for (int at = threadIdx.x; at < SharedBytes / 4; at += blockDim.x) ((unsigned*)shared)[at] = 0;
  body.begin();
  __syncthreads();
  // A warp that read the clock after the barrier could be held up by those that have started.
  unsigned start = cycle();
  __syncthreads();
#pragma unroll 1
  for (int round = 0; round < rounds; round++) body.round();
  if (body.end() == 0x12345678) cycles[1] = 0;
  if (lane() == 0) atomicMax(cycles, cycle() - start);
}

// Returns the cycles of a round in the slowest warp.
template <class Body>
double cyclesPerRound(Body body, int warps, int blocks = 1, int rounds = 128) {
  static unsigned* cycles = zeroed<unsigned>(2);
  cudaFuncSetAttribute(repeat<Body>, cudaFuncAttributeMaxDynamicSharedMemorySize, SharedBytes);
  for (int run = 0; run < 2; run++) {
    cudaMemset(cycles, 0, 4);
    repeat<<<blocks, 32 * warps, SharedBytes>>>(body, rounds, cycles);
    finish("repeat");
  }
  return double(fetch(cycles, 1)[0]) / rounds;
}
