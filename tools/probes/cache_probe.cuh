// What the cache probes share: error checks, and the SM's identity and clocks.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

inline void finish(const char* what) {
  cudaError_t launched = cudaGetLastError(), ran = cudaDeviceSynchronize();
  if (launched == cudaSuccess && ran == cudaSuccess) return;
  fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(launched != cudaSuccess ? launched : ran));
  exit(1);
}

template <class T>
T* zeroed(size_t count) {
  T* data;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

template <class T>
std::vector<T> fetch(const T* data, size_t count) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
  return host;
}

inline int smCount() {
  int count;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return count;
}

__device__ inline unsigned smId() {
  unsigned id;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

__device__ inline unsigned cycle() {
  unsigned now;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(now)::"memory");
  return now;
}

__device__ inline unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  return now;
}
