// The rates of the L1, the crossbar, the L2, its atomic units and DRAM, and the latency of each under load.
// Prints a JSON object per experiment; cycles are SM cycles.
//   nvcc -arch=native -O3 memory_rates.cu -o memory_rates && ./memory_rates
#include "cache_probe.cuh"

enum Op { Load, LoadCg, Store, Copy, Red, RedFloat, RedDouble, Atom, Chase };
const char* names[] = {"ld", "ld.cg", "st", "copy", "red.u32", "red.f32", "red.f64", "atom.u32", "chase"};
constexpr int Unroll = 8;
constexpr size_t MiB = 1 << 20;

// Request k of the whole grid starts at k * step, wrapped to the footprint; its lanes are `laneStride` apart.
struct Pattern {
  unsigned laneStride, step;
  size_t footprint;
  int sms, warps, requests;
};

template <Op O, class T>
__device__ unsigned access(char* p, size_t footprint) {
  unsigned x = 0, y = 0, z = 0, w = 0;
  if (O == Load && sizeof(T) == 4) asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(x) : "l"(p));
  if (O == Load && sizeof(T) == 8) asm volatile("ld.global.ca.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(p));
  if (O == Load && sizeof(T) == 16)
    asm volatile("ld.global.ca.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(p));
  if ((O == LoadCg || O == Chase) && sizeof(T) == 4) asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(x) : "l"(p));
  if ((O == LoadCg || O == Chase || O == Copy) && sizeof(T) == 16)
    asm volatile("ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(p));
  if (O == Store && sizeof(T) == 4) asm volatile("st.global.u32 [%0], 0;" ::"l"(p));
  if (O == Store && sizeof(T) == 16) asm volatile("st.global.v4.u32 [%0], {0, 0, 0, 0};" ::"l"(p));
  if (O == Copy) asm volatile("st.global.v4.u32 [%0], {0, 0, 0, 0};" ::"l"(p + footprint));
  if (O == Red) asm volatile("red.global.add.u32 [%0], %1;" ::"l"(p), "r"(unsigned(footprint >> 40) * threadIdx.x));
  if (O == RedFloat) asm volatile("red.global.add.f32 [%0], 0f00000000;" ::"l"(p));
  if (O == RedDouble) asm volatile("red.global.add.f64 [%0], 0d0000000000000000;" ::"l"(p));
  if (O == Atom) asm volatile("atom.global.add.u32 %0, [%1], %2;" : "=r"(x) : "l"(p), "r"(unsigned(footprint >> 40) * threadIdx.x));
  return x | y | z | w;
}

// One block per SM; the first `sms` SMs take part. The data is zero throughout.
template <Op O, class T>
__global__ void __launch_bounds__(1024, 1) run(char* data, Pattern pattern, unsigned* cycles) {
  unsigned sm = smId();
  // Idle SMs keep their block for a while, so that no SM is given a second one.
  for (unsigned start = cycle(); cycle() - start < 4000;) {}
  if (sm >= pattern.sms || threadIdx.x / 32 >= pattern.warps) return;
  unsigned mask = pattern.footprint - 1, jump = pattern.sms * pattern.warps * pattern.step;
  unsigned at = (sm * pattern.warps + threadIdx.x / 32) * pattern.step + threadIdx.x % 32 * pattern.laneStride;
  unsigned seen = 0, start = cycle();
  for (int i = 0; i < pattern.requests; i += Unroll) {
#pragma unroll
    for (int k = 0; k < Unroll; k++, at += jump) {
      unsigned value = access<O, T>(data + (at & mask), pattern.footprint);
      O == Chase ? at += value : seen |= value;
    }
  }
  if (O != Load && O != LoadCg && O != Chase) __threadfence();
  if (seen || at == 1) cycles[1] = seen;
  if (threadIdx.x % 32 == 0) atomicMax(cycles, cycle() - start);
}

char *data, *other;
unsigned* cycles;

template <Op O, class T = unsigned>
void measure(const char* level, Pattern pattern, bool cold = false) {
  // Two blocks cannot share an SM, since each asks for over half of the carve-out.
  cudaFuncSetAttribute(run<O, T>, cudaFuncAttributePreferredSharedMemoryCarveout, 14);
  for (int pass = 0; pass < 3; pass++) {
    if (cold) run<LoadCg, uint4><<<smCount(), 1024, 20 << 10>>>(other, {16, 512, 256 * MiB, smCount(), 32, 128}, cycles);
    cudaMemset(cycles, 0, 8);
    run<O, T><<<smCount(), 1024, 20 << 10>>>(data, pattern, cycles);
  }
  finish(level);
  printf("{\"level\": \"%s\", \"op\": \"%s\", \"width\": %zu, \"laneStride\": %u, \"step\": %u, \"footprint\": %zu, \"sms\": %d,"
         " \"warps\": %d, \"cyclesPerRequestPerSm\": %.3f}\n", level, names[O], sizeof(T), pattern.laneStride, pattern.step,
         pattern.footprint, pattern.sms, pattern.warps, double(fetch(cycles, 1)[0]) / pattern.requests / pattern.warps);
}

void l1() {
  for (unsigned s : {0, 4, 8, 12, 16, 24, 32, 36, 64, 68, 128, 132, 136, 144, 160, 256, 260, 384, 512, 516, 1024, 1028, 2048, 2052, 4096,
                     4100, 4224, 8192, 8196, 16384, 16388})
    measure<Load>("l1", {s, 0, MiB, 1, 32, 1024});
  for (unsigned s : {0, 8, 16, 128, 136}) measure<Load, uint2>("l1", {s, 0, MiB, 1, 32, 1024});
  for (unsigned s : {0, 16, 32, 64, 128, 144, 1024, 1040}) measure<Load, uint4>("l1", {s, 0, MiB, 1, 32, 1024});
  for (unsigned s : {4, 8, 32, 128, 132, 1028}) measure<Chase>("l2 latency", {s, 32 * 1152, 4 * MiB, 1, 1, 512});
}

void l2() {
  int all = smCount();
  for (int sms : {1, 2, 4, 16, 32, 66, all}) {
    for (unsigned s : {0, 4, 8, 32, 64, 128}) {
      Pattern pattern{s, std::max(128u, 32 * s), 8 * MiB, sms, 32, 256};
      measure<LoadCg>("l2", pattern), measure<Store>("l2", pattern);
      if (sms == 1 || sms == all) measure<Load>("l2", pattern);
    }
    for (unsigned s : {16, 64, 128}) {
      Pattern pattern{s, 32 * s, 8 * MiB, sms, 32, 256};
      measure<LoadCg, uint4>("l2", pattern), measure<Store, uint4>("l2", pattern);
    }
    measure<Copy, uint4>("l2", {16, 512, 4 * MiB, sms, 32, 256});
  }
  for (unsigned s : {1024, 8192, 32768}) {
    measure<LoadCg>("l2", {s, 32 * s + 128, 8 * MiB, all, 32, 64}), measure<Store>("l2", {s, 32 * s + 128, 8 * MiB, all, 32, 64});
  }
  for (size_t footprint : {128, 1024, 16384}) {
    measure<LoadCg>("l2 hot", {4, 128, footprint, all, 32, 64}), measure<Store>("l2 hot", {4, 128, footprint, all, 32, 64});
  }
  for (size_t mib : {16, 32, 64}) {
    measure<LoadCg, uint4>("l2", {16, 512, mib * MiB, all, 32, 256}), measure<Store, uint4>("l2", {16, 512, mib * MiB, all, 32, 256});
  }
  for (int warps : {1, 4, 8, 16, 32}) measure<Chase>("l2 latency", {4, 128, 8 * MiB, all, warps, 512});
  for (int warps : {1, 4, 8, 16, 32}) measure<Chase, uint4>("l2 latency", {16, 512, 8 * MiB, all, warps, 512});
}

void atomics() {
  for (int sms : {1, smCount()})
    for (size_t footprint : {size_t(128), size_t(1024), size_t(16384), 4 * MiB})
      for (unsigned s : {0, 4, 8, 32, 128}) {
        if (32 * s > footprint) continue;
        Pattern pattern{s, std::max(128u, 32 * s), footprint, sms, 32, 32};
        measure<Red>("atomic", pattern), measure<RedFloat>("atomic", pattern), measure<Atom>("atomic", pattern);
        if (s != 4) measure<RedDouble, double>("atomic", pattern);
      }
}

void dram() {
  int all = smCount();
  size_t big = 1024 * MiB;
  for (int sms : {1, 2, 16, all}) {
    measure<LoadCg, uint4>("dram", {16, 512, big, sms, 32, 256}, true);
    measure<Load, uint4>("dram", {16, 512, big, sms, 32, 256}, true);
    measure<Store, uint4>("dram", {16, 512, big, sms, 32, 256}, true);
    measure<Copy, uint4>("dram", {16, 512, big, sms, 32, 256}, true);
    for (unsigned s : {4, 64, 128, 256, 1024}) measure<Load>("dram", {s, 32 * s, big, sms, 32, s == 4 ? 1024 : s == 1024 ? 8 : 32}, true);
  }
  for (unsigned s : {8, 32, 128}) measure<Store>("dram", {s, 32 * s, big, all, 32, 64}, true);
  for (unsigned step : {128, 4096, 65536, 2 << 20}) measure<Chase>("dram latency", {4, step, big, 1, 1, 512}, true);
  for (int warps : {1, 4, 8, 16, 24, 32}) measure<Chase>("dram latency", {4, 128, big, all, warps, 256}, true);
  for (int warps : {1, 4, 8, 12, 16, 20, 24, 28, 32}) measure<Chase, uint4>("dram latency", {16, 512, big, all, warps, 256}, true);
}

int main() {
  data = zeroed<char>(2048 * MiB), other = zeroed<char>(256 * MiB);
  cycles = zeroed<unsigned>(2);
  l1(), l2(), atomics(), dram();
}
