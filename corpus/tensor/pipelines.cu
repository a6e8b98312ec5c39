// Asynchronous copies and barriers, as libcu++ and cooperative groups offer them.

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
typedef cuda::barrier<cuda::thread_scope_block> Barrier;

// Each thread copies one float; the barrier waits for the copies as well as the threads.
extern "C" __global__ void barrier_copy(float* out, const float* in, int tiles) {
  __shared__ float tile[256];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  for (int i = 0; i < tiles; i++) {
    int at = (blockIdx.x * tiles + i) * 256 + threadIdx.x;
    cuda::memcpy_async(&tile[threadIdx.x], &in[at], sizeof(float), barrier);
    barrier.arrive_and_wait();
    out[at] = tile[255 - threadIdx.x] + tile[threadIdx.x];
    barrier.arrive_and_wait();
  }
}

// With 16-byte alignment, one thread copies the whole tile in bulk.
extern "C" __global__ void bulk_copy(float* out, const float* in, int tiles) {
  __shared__ __align__(16) float tile[1024];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  for (int i = 0; i < tiles; i++) {
    int at = (blockIdx.x * tiles + i) * 1024;
    cuda::memcpy_async(cg::this_thread_block(), tile, &in[at], cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    for (int j = threadIdx.x; j < 1024; j += blockDim.x) out[at + j] = tile[1023 - j];
    __syncthreads();
  }
}

// Half of the block produces and half consumes, through two stages.
extern "C" __global__ void producers_and_consumers(float* out, const float* in, int tiles) {
  __shared__ float2 stages[2][128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  bool producer = threadIdx.x < 128;
  int t = threadIdx.x % 128;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state,
                                      producer ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int i = 0; i < tiles; i++) {
    int at = (blockIdx.x * tiles + i) * 128 + t;
    if (producer) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&stages[i % 2][t], (const float2*)in + at, sizeof(float2), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      out[at] = stages[i % 2][127 - t].x - stages[i % 2][t].y;
      pipeline.consumer_release();
    }
  }
}

extern "C" __global__ void group_copy(float* out, const float* in, int tiles) {
  __shared__ float tile[1024];
  auto block = cg::this_thread_block();
  for (int i = 0; i < tiles; i++) {
    int at = (blockIdx.x * tiles + i) * 1024;
    cg::memcpy_async(block, tile, &in[at], sizeof tile);
    cg::wait(block);
    for (int j = threadIdx.x; j < 1024; j += blockDim.x) out[at + j] = tile[j] * tile[(j + 33) % 1024];
    block.sync();
  }
}
