// The rate and latency of wgmma, with A in shared memory or in registers. Needs sm_90a.

#define EIGHT(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]), "+f"(d[i + 6]), "+f"(d[i + 7])
#define SUMS "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15}"
#define WGMMA "wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16 " SUMS

template <bool A_IN_REGISTERS, int BATCH>
__device__ void batches(float* out, int a, int rounds) {
  __shared__ __align__(1024) int tile[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) tile[i] = a;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  unsigned long long descriptor = 1ull << 62 | 64ull << 32 | __cvta_generic_to_shared(tile) >> 4;
  float d[16] = {};
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (A_IN_REGISTERS)
        asm volatile(WGMMA ", {%17,%17,%17,%17}, %16, 1, 1, 1, 0;" : EIGHT(d, 0), EIGHT(d, 8) : "l"(descriptor), "r"(a));
      else
        asm volatile(WGMMA ", %16, %16, 1, 1, 1, 0, 0;" : EIGHT(d, 0), EIGHT(d, 8) : "l"(descriptor));
    }
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" : EIGHT(d, 0), EIGHT(d, 8) :: "memory");
  }
  for (int i = 0; i < 16; i++) out[i * blockDim.x + threadIdx.x] = d[i];
}

extern "C" __global__ void latency(float* out, int a, int rounds) { batches<false, 1>(out, a, rounds); }
extern "C" __global__ void rate_shared(float* out, int a, int rounds) { batches<false, 16>(out, a, rounds); }
extern "C" __global__ void rate_registers(float* out, int a, int rounds) { batches<true, 16>(out, a, rounds); }
