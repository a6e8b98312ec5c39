// Where blocks are placed, and how far each SM is from the L2 and from DRAM. Prints a JSON object per experiment.
//   nvcc -arch=native -O3 sm_placement.cu -o sm_placement && ./sm_placement
#include "cache_probe.cuh"

constexpr int Hops = 512, LineWords = 32, HopLines = 37;

__global__ void place(unsigned* sms) {
  if (threadIdx.x == 0) sms[blockIdx.x] = smId();
  for (unsigned start = cycle(); cycle() - start < 20000;) {}
}

// One SM follows a chain of pointers, with `sectors` sectors of each line read by the warp's lanes.
__global__ void chase(unsigned long long* chain, int sm, int sectors, int passes, unsigned* cycles) {
  if (smId() != sm) {
    for (unsigned start = cycle(); cycle() - start < 10000;) {}
    return;
  }
  for (int pass = 0; pass < passes; pass++) {
    auto at = chain + threadIdx.x % sectors * 4;
    unsigned start = cycle();
#pragma unroll 16
    for (int hop = 0; hop < Hops; hop++) at = (unsigned long long*)__ldcg(at);
    if (at) *cycles = cycle() - start;
  }
}

__global__ void link(unsigned long long* chain) {
  auto at = chain + blockIdx.x * HopLines * LineWords / 2 + threadIdx.x;
  *at = (unsigned long long)(at + HopLines * LineWords / 2);
}

__global__ void displace(const uint4* data, unsigned* sink) {
  if (__ldcg(data + size_t(blockIdx.x) * blockDim.x + threadIdx.x).x) *sink = 0;
}

int main() {
  unsigned* results = zeroed<unsigned>(2048);
  for (auto [blocks, threads] : {std::pair{1, 32}, {16, 128}, {64, 256}, {132, 1024}, {144, 128}, {576, 256}, {1056, 256}}) {
    place<<<blocks, threads>>>(results);
    finish("place");
    printf("{\"blocks\": %d, \"threads\": %d, \"sms\": [", blocks, threads);
    const char* comma = "";
    for (unsigned sm : fetch(results, blocks)) printf("%s%u", comma, sm), comma = ", ";
    puts("]}");
  }
  auto chain = zeroed<unsigned long long>(Hops * HopLines * LineWords);
  auto other = zeroed<uint4>(8 << 20);
  link<<<Hops, LineWords / 2>>>(chain);
  cudaFuncSetAttribute(chase, cudaFuncAttributeMaxDynamicSharedMemorySize, 120 << 10);
  for (int passes : {2, 1})
    for (int sectors : {1, 2, 4}) {
      printf("{\"level\": \"%s\", \"sectors\": %d, \"cyclesBySm\": [", passes == 2 ? "l2" : "dram", sectors);
      for (int sm = 0; sm < smCount(); sm++) {
        displace<<<8 << 10, 1024>>>(other, results);
        chase<<<smCount(), 32, 120 << 10>>>(chain, sm, sectors, passes, results);
        finish("chase");
        printf("%s%u", sm ? ", " : "", fetch(results, 1)[0] / Hops);
      }
      puts("]}");
    }
}
