// A benchmark of the simulator: the wall time of one small launch, over 10,000 of them or as many as the argument says.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void increment(int* data) { data[threadIdx.x]++; }

int main(int count, char** words) {
  const int launches = count > 1 ? atoi(words[1]) : 10000, threads = 64;
  int *data, last = 0;
  cudaMalloc(&data, threads * sizeof(int));
  cudaMemset(data, 0, threads * sizeof(int));

  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < launches; i++) increment<<<1, threads>>>(data);
  cudaMemcpy(&last, data + threads - 1, sizeof last, cudaMemcpyDeviceToHost);
  std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

  printf("%d launches, %.3f ms each\n", last, elapsed.count() / launches);
  return last == launches ? 0 : 1;
}
