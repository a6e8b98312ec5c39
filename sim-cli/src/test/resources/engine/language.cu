// C++ features whose PTX needs more than arithmetic. Each kernel writes one int for each thread.
#include <cassert>
#include <cstdio>

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

extern "C" __global__ void recursion(int* out) { out[threadIdx.x] = fibonacci(threadIdx.x % 11); }

__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }
__device__ int negate(int x) { return -x; }
__device__ int (*table[3])(int) = {twice, square, negate};

extern "C" __global__ void pointers(int* out) { out[threadIdx.x] = table[threadIdx.x % 3](threadIdx.x); }

struct Record {
  char tag;
  short scale;
  int items[4];
  double weight;
};

__device__ __noinline__ Record shifted(Record record, int index) {
  record.items[index] += record.tag * record.scale;
  record.weight *= 2;
  return record;
}

extern "C" __global__ void structs(int* out) {
  int t = threadIdx.x;
  Record result = shifted(Record{(char)-t, 3, {1, 2, 3, 4}, t + 0.5}, t % 4);
  out[t] = result.items[0] + 10 * result.items[3] + (int)result.weight;
}

__device__ int primes[4] = {2, 3, 5, 7};
__constant__ int tens[4] = {10, 20};
__device__ int* thirdPrime = &primes[2];

__device__ __noinline__ int read(const int* anywhere) { return *anywhere; }

// The lanes of one load point to four different spaces.
extern "C" __global__ void generic(int* out) {
  __shared__ int staged[64];
  int t = threadIdx.x, own[2] = {-t, -2 * t};
  staged[t] = 1000 + t;
  __syncthreads();
  const int* places[] = {&staged[63 - t], &own[t / 4 % 2], thirdPrime, &tens[t / 4 % 4]};
  out[t] = read(places[t % 4]);
}

extern "C" __global__ void counting_barriers(int* out) {
  int t = threadIdx.x;
  out[t] = 100 * __syncthreads_count(t % 3 == 0) + 10 * __syncthreads_and(t < 63) + __syncthreads_or(t == 40);
}

// The first warp produces and goes on; the second waits for it.
extern "C" __global__ void named_barriers(int* out) {
  __shared__ int box[32];
  int t = threadIdx.x;
  if (t < 32) {
    box[t] = t * t;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    out[t] = 0;
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[t] = box[t - 32];
  }
}

// The two halves of a branch exchange values through different instructions.
extern "C" __global__ void shuffle_across_branches(int* out) {
  int t = threadIdx.x;
  if (t % 2) out[t] = __shfl_xor_sync(~0u, t, 1) + 100;
  else out[t] = -__shfl_xor_sync(~0u, 3 * t, 1);
}

__device__ int lock, counter;

// Lanes of one warp compete for the lock, so they must be able to wait for each other.
extern "C" __global__ void locked_count(int* out) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  out[(*(volatile int*)&counter)++] = 1;
  __threadfence();
  atomicExch(&lock, 0);
}

extern "C" __global__ void read_own_writes(int* out) {
  volatile char* bytes = (volatile char*)&out[threadIdx.x];
  bytes[1] = 1;
  atomicAdd(&out[threadIdx.x], threadIdx.x);
  bytes[2] = bytes[0] + bytes[1];
}

extern "C" __global__ void wait_for_clock(int* out) {
  long long start = clock64();
  while (clock64() - start < 100000) {
  }
  out[threadIdx.x] = 1;
}

extern "C" __global__ void greet(int* out) {
  if (threadIdx.x < 2) out[threadIdx.x] = printf("%s %d %5.2f %llx\n", "thread", threadIdx.x, 0.125, 1ull << 40);
}

extern "C" __global__ void insist(int* out) { assert(threadIdx.x != 37); }
