// Whether L1 hits wait behind other warps' misses, and how fast hits can follow each other. Prints a JSON object per experiment.
//   nvcc -arch=native -O3 l1_order.cu -o l1_order && ./l1_order
#include "cache_probe.cuh"

constexpr int Hops = 2048, Batch = 32;

__device__ unsigned load(const char* p) {
  unsigned value;
  asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
  return value;
}

// Warp 0 makes dependent hits, while the warps in `missers` make dependent misses. The data is zero.
__global__ void beside_misses(const char* data, unsigned missers, unsigned* cycles) {
  __shared__ volatile bool done;
  done = false;
  int warp = threadIdx.x / 32;
  const char* at = data + (size_t(warp) << 22) + threadIdx.x % 32 * 4;
  at += load(at);
  __syncthreads();
  if (warp == 0) {
    unsigned start = cycle();
#pragma unroll 16
    for (int hop = 0; hop < Hops; hop++) at += load(at);
    if (at) *cycles = cycle() - start;
    done = true;
  } else if (missers >> warp & 1) {
    for (int hop = 0; hop < 30000 && !done; hop++) at += 128 + load(at + 128);
    if (!at) *cycles = 0;
  }
}

// Hits with next to no arithmetic between them.
template <class T>
__global__ void __launch_bounds__(1024) hits(const char* data, int first, int laneStride, unsigned* cycles) {
  const char* at = data + first + threadIdx.x % 32 * laneStride;
  unsigned start = 0;
#pragma unroll 1
  for (int pass = 0; pass <= Hops / Batch; pass++) {
    if (pass == 1) __syncthreads(), start = cycle();
    unsigned seen = 0;
#pragma unroll
    for (int k = 0; k < Batch; k++) seen |= __ldca((const T*)(at + k * 1024));
    at += seen;
  }
  __syncthreads();
  if (at) *cycles = cycle() - start;
}

int main() {
  char* data = zeroed<char>(size_t(1) << 30);
  unsigned* cycles = zeroed<unsigned>(1);
  auto result = [&](int count) { return finish("l1_order"), double(fetch(cycles, 1)[0]) / count; };
  size_t fresh = 0;
  for (unsigned missers : {0u, 0x2u, 0x4u, 0x8u, 0x10u, 0xEu, 0xFFFEu}) {
    beside_misses<<<1, 512>>>(data + (fresh++ << 26), missers, cycles);
    printf("{\"probe\": \"hit beside misses\", \"missingWarps\": %u, \"cycles\": %.1f}\n", missers, result(Hops));
  }
  for (int bytes : {4, 1})
    for (int first : {0, 4, 64})
      for (int stride : {0, bytes, 2 * bytes, 3 * bytes, 6 * bytes}) {
        bytes == 4 ? hits<unsigned><<<1, 1024>>>(data, first, stride, cycles) : hits<unsigned char><<<1, 1024>>>(data, first, stride, cycles);
        printf("{\"probe\": \"hits\", \"width\": %d, \"first\": %d, \"laneStride\": %d, \"cycles\": %.2f}\n", bytes, first, stride, result(Hops * 32));
      }
}
