// Which requests merge on their way to L2: reads of one line by several SMs, and successive stores of one SM.
// The answers are counters, so it runs under Nsight Compute; it prints a label per launch, in order.
//   nvcc -arch=sm_90 -O3 request_merging.cu -o request_merging
//   ncu --cache-control none --clock-control none --csv --page raw -k 'regex:read_together|store_' \
//     --metrics lts__t_sectors_srcunit_tex_op_read.sum,lts__t_sectors_srcunit_tex_op_write.sum,dram__sectors_read.sum ./request_merging
#include "cache_probe.cuh"

constexpr int Steps = 64, StepCycles = 6000, MaxSms = 160;
struct Ranks {
  short of[MaxSms];  // -1 for an SM that stays idle
};

// A cluster lies within one GPC, so the SMs that ever share a cluster give the GPCs.
__global__ void __cluster_dims__(8) cluster_members(unsigned* sms) {
  sms[blockIdx.x] = smId();
  for (unsigned start = cycle(); cycle() - start < 2000 + blockIdx.x / 8 * 7919 % 5000;) {}
}

__global__ void warm(const uint4* data, unsigned* sink) {
  for (int i = threadIdx.x; i < Steps * 32 * 8; i += blockDim.x)
    if (__ldcg(data + i).x) *sink = 1;
}

// At each step the chosen SMs read the same `lines` lines, each `delay` cycles after the one before it.
__global__ void read_together(const unsigned* data, Ranks ranks, int delay, int lines, int laneShift, unsigned long long* begin) {
  if (threadIdx.x == 0) atomicCAS(begin, 0, nanoseconds() + 20000);
  __syncthreads();
  unsigned long long when = atomicAdd(begin, 0);
  while (nanoseconds() < when) {}
  unsigned start = cycle();
  int rank = ranks.of[smId()];
  if (rank < 0 || threadIdx.x / 32 >= lines) return;
  for (int step = 0; step < Steps; step++) {
    while (cycle() - start < step * StepCycles + rank * delay) {}
    int lane = laneShift ? (threadIdx.x % 8 + rank * laneShift) % 32 : threadIdx.x % 32;
    if (__ldca(data + (step * 32 + threadIdx.x / 32) * 32 + lane)) *begin = 0;
  }
}

// The chosen SMs read the same `sectors` sectors of many lines once, each `delay` cycles after the one before it.
__global__ void read_together_widely(const unsigned* data, Ranks ranks, int delay, int requests, int sectors, unsigned long long* begin) {
  if (threadIdx.x == 0) atomicCAS(begin, 0, nanoseconds() + 20000);
  __syncthreads();
  unsigned long long when = atomicAdd(begin, 0);
  while (nanoseconds() < when) {}
  int rank = ranks.of[smId()], lane = threadIdx.x % 32;
  if (rank < 0 || threadIdx.x / 32 >= requests) return;
  for (unsigned start = cycle(); cycle() - start < rank * delay;) {}
  int line = threadIdx.x / 32 * (32 / sectors) + lane / sectors;
  if (__ldca(data + line * 32 + lane % sectors * 8)) *begin = 0;
}

// Each warp makes runs of `Run` stores, `apart` bytes from each other, with lanes `laneStride` bytes apart.
template <int Run>
__global__ void store_run(char* data, int laneStride, int apart, int pause) {
  char* p = data + size_t(blockIdx.x * 32 + threadIdx.x / 32) * 16 * 8192 + threadIdx.x % 32 * laneStride;
  for (int step = 0; step < 16; step++, p += 8192) {
#pragma unroll
    for (int k = 0; k < Run; k++) asm volatile("st.global.u32 [%0], %1;" ::"l"(p + k * apart), "r"(k) : "memory");
    if (pause) for (unsigned start = cycle(); cycle() - start < pause;) {}
  }
}

// One warp stores to `lines` lines, waits, and stores to other words of the same sectors.
__global__ void store_twice(char* data, int lines, int wait, int offset) {
  for (int step = 0; step < 16; step++, data += 8192) {
    if (threadIdx.x < lines) asm volatile("st.global.u32 [%0], 1;" ::"l"(data + threadIdx.x * 128) : "memory");
    if (wait) for (unsigned start = cycle(); cycle() - start < wait;) {}
    if (threadIdx.x < lines) asm volatile("st.global.u32 [%0], 2;" ::"l"(data + threadIdx.x * 128 + offset) : "memory");
    for (unsigned start = cycle(); cycle() - start < 3000;) {}
  }
}

// Writes one word of every `stride`-th sector.
__global__ void store_partly(unsigned* data, int stride) { data[size_t(blockIdx.x * 256 + threadIdx.x) * 8 * stride] = 0; }

char *data, *other;
unsigned long long* begin;
size_t fresh = 0;

void together(const std::string& label, std::vector<int> sms, int delay, bool cold, int lines = 1, int laneShift = 0) {
  Ranks ranks;
  std::fill(ranks.of, ranks.of + MaxSms, -1);
  for (size_t i = 0; i < sms.size(); i++) ranks.of[sms[i]] = i;
  char* lineData = data + (fresh += 1 << 18);
  cudaMemset(begin, 0, 8);
  if (!cold) warm<<<smCount(), 1024>>>((uint4*)lineData, (unsigned*)begin);
  read_together<<<smCount(), 1024, 120 << 10>>>((unsigned*)lineData, ranks, delay, lines, laneShift, begin);
  finish("read_together");
  printf("label: %s sms=%zu delay=%d %s lines=%d laneShift=%d\n", label.c_str(), sms.size(), delay, cold ? "cold" : "warm", lines, laneShift);
}

void widely(std::vector<int> sms, int delay, int requests, int sectors) {
  Ranks ranks;
  std::fill(ranks.of, ranks.of + MaxSms, -1);
  for (size_t i = 0; i < sms.size(); i++) ranks.of[sms[i]] = i;
  cudaMemset(begin, 0, 8);
  read_together_widely<<<smCount(), 1024, 120 << 10>>>((unsigned*)(data + (fresh += 1 << 18)), ranks, delay, requests, sectors, begin);
  finish("read_together_widely");
  printf("label: widely sms=%zu delay=%d cold lines=%d sectors=%d\n", sms.size(), delay, requests * 32 / sectors, sectors);
}

std::vector<std::vector<int>> gpcs() {
  constexpr int Blocks = 8192;
  unsigned* seen = zeroed<unsigned>(Blocks);
  cluster_members<<<Blocks, 1024>>>(seen);
  finish("cluster_members");
  auto sms = fetch(seen, Blocks);
  std::vector<int> group(smCount());
  for (int sm = 0; sm < smCount(); sm++) group[sm] = sm;
  for (int i = 0; i < Blocks; i++) std::replace(group.begin(), group.end(), int(group[sms[i]]), int(group[sms[i & ~7]]));
  std::vector<std::vector<int>> members(smCount());
  for (int sm = 0; sm < smCount(); sm++) members[group[sm]].push_back(sm);
  members.erase(std::remove(members.begin(), members.end(), std::vector<int>()), members.end());
  std::sort(members.begin(), members.end());
  for (auto& gpc : members) {
    printf("gpc:");
    for (int sm : gpc) printf(" %d", sm);
    puts("");
  }
  return members;
}

void reads() {
  auto groups = gpcs();
  auto own = *std::max_element(groups.begin(), groups.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  std::vector<int> all;
  for (int sm = 0; sm < smCount(); sm++) all.push_back(sm);
  for (int sectors : {1, 2, 4})
    for (int requests : {1, 4, 16, 32}) {
      for (int delay : {0, 250}) widely({own[0], own[2]}, delay, requests, sectors);
      widely({own.begin(), own.begin() + 16}, 0, requests, sectors), widely(all, 0, requests, sectors);
    }
  for (bool cold : {false, true}) {
    for (size_t i = 1; i < own.size(); i += i == 1 ? 1 : 2) together("with SM " + std::to_string(own[i]), {own[0], own[i]}, 0, cold);
    for (auto& gpc : groups)
      if (gpc != own && gpc.size() > 2) together("with another GPC's SM " + std::to_string(gpc[0]), {own[0], gpc[0]}, 0, cold);
    for (size_t count : {3, 4, 5, 8, 16})
      if (count <= own.size()) together("one GPC", {own.begin(), own.begin() + count}, 0, cold);
    for (int delay : {25, 50, 100, 150, 200, 300, 450, 600, 800}) {
      together("one TPC", {own[0], own[1]}, delay, cold), together("two TPCs", {own[0], own[2]}, delay, cold);
    }
    together("one TPC", {own[0], own[1]}, 0, cold, 1, 8), together("one GPC", own, 0, cold, 32);
    together("all", all, 0, cold), together("all", all, 0, cold, 32), together("all", all, 10, cold);
  }
}

template <int Run>
void stores(int blocks, int warps, int laneStride, int apart, int pause) {
  store_run<Run><<<blocks, warps * 32>>>(data, laneStride, apart, pause);
  finish("store_run");
  printf("label: stores run=%d blocks=%d warps=%d laneStride=%d apart=%d pause=%d\n", Run, blocks, warps, laneStride, apart, pause);
}

int main() {
  data = zeroed<char>(1 << 30), other = zeroed<char>(256 << 20);
  begin = zeroed<unsigned long long>(1);
  cudaFuncSetAttribute(read_together, cudaFuncAttributeMaxDynamicSharedMemorySize, 120 << 10);
  cudaFuncSetAttribute(read_together_widely, cudaFuncAttributeMaxDynamicSharedMemorySize, 120 << 10);
  reads();
  for (int laneStride : {0, 4, 8, 12, 16, 24, 32, 64, 128}) {
    int apart = laneStride == 4 ? 128 : 4;
    stores<2>(1, 1, laneStride, apart, 3000), stores<3>(1, 1, laneStride, apart, 3000), stores<8>(1, 1, laneStride, apart, 3000);
    stores<3>(1, 32, laneStride, apart, 0), stores<3>(smCount(), 32, laneStride, apart, 0), stores<8>(smCount(), 32, laneStride, apart, 0);
  }
  for (int lines : {1, 4, 8, 12, 16, 17, 18, 20, 24, 28, 31})
    for (int wait : {0, 20, 50, 80, 120, 200, 400}) {
      if (wait && lines != 1 && lines != 8 && lines != 16) continue;
      store_twice<<<1, 32>>>(data, lines, wait, 4);
      printf("label: twice lines=%d wait=%d\n", lines, wait);
    }
  for (int stride : {1, 2, 4})
    for (int mib : {2, 4, 8, 12, 16, 32}) {
      warm<<<1, 32>>>((uint4*)other, (unsigned*)begin);
      cudaMemset(other, 0, 256 << 20);
      store_partly<<<(mib << 20) / 32 / 256 / stride, 256>>>((unsigned*)data, stride);
      printf("label: partly MiB=%d stride=%d\n", mib, stride);
    }
  finish("store_partly");
}
