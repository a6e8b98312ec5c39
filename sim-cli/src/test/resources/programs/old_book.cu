// CUDA as it was written in 2012, with a device function in another file.
#include <stdio.h>

extern __device__ int twice(int value);

__global__ void sum(int* out) {
  int value = twice(threadIdx.x);
  for (int step = 16; step > 0; step /= 2) value += __shfl_down(value, step);
  unsigned odd = __ballot(threadIdx.x & 1);
  if (threadIdx.x == 0) out[0] = value, out[1] = odd;
}

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int *device, host[2];
  cudaMalloc((void**)&device, sizeof host);
  sum<<<1, 32>>>(device);
  cudaThreadSynchronize();
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d %x at %d kHz, overlap %d\n", host[0], host[1], properties.clockRate, properties.deviceOverlap);
  return cudaThreadExit();
}
