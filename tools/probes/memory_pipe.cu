// The load/store pipe of one SM: how fast it takes each kind of request, alone and mixed; asynchronous copies against
// their shape; and how many stores it queues. Prints a JSON object per experiment.
//   nvcc -arch=native -O3 memory_pipe.cu -o memory_pipe && ./memory_pipe
#include "rounds.cuh"

enum Op { None, Ldg, Ldg64, Ldg128, LdgByte, LdgCg, LdgCg128, Lds, Lds64, Lds128, Sts, Sts64, Sts128, Shfl, Ldsm, Fma };
const char* names[] = {"", "ldg", "ldg.64", "ldg.128", "ldg.u8", "ldg.cg", "ldg.cg.128", "lds", "lds.64", "lds.128",
                       "sts", "sts.64", "sts.128", "shfl", "ldmatrix.x4", "4 fma"};

template <Op O>
__device__ unsigned perform(const char* g, unsigned s, unsigned from, float (&sums)[4]) {
  unsigned x = 0, y = 0, z = 0, w = 0;
  if (O == Ldg) asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(x) : "l"(g));
  if (O == LdgByte) asm volatile("ld.global.ca.u8 %0, [%1];" : "=r"(x) : "l"(g));
  if (O == LdgCg) asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(x) : "l"(g));
  if (O == Ldg64) asm volatile("ld.global.ca.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(g));
  if (O == Ldg128) asm volatile("ld.global.ca.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(g));
  if (O == LdgCg128) asm volatile("ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(g));
  if (O == Lds) asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(x) : "r"(s));
  if (O == Lds64) asm volatile("ld.volatile.shared.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "r"(s));
  if (O == Lds128) asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(s));
  if (O == Sts) asm volatile("st.volatile.shared.u32 [%0], %1;" ::"r"(s), "r"(from));
  if (O == Sts64) asm volatile("st.volatile.shared.v2.u32 [%0], {%1, %0};" ::"r"(s), "r"(from));
  if (O == Sts128) asm volatile("st.volatile.shared.v4.u32 [%0], {0, 0, 0, 0};" ::"r"(s));
  if (O == Shfl) x = __shfl_sync(~0u, from, s >> 10 & 31);
  if (O == Ldsm)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(s));
  if (O == Fma)
    for (float& sum : sums) sum = fmaf(sum, sum, 0.5f);
  return x | y | z | w;
}

// Lanes go in groups of `group`, `groupStride` bytes apart, and within one `laneStride` apart.
struct Lanes {
  int laneStride, group = 32, groupStride = 0, offset = 0;
  __device__ int place() const { return lane() % group * laneStride + lane() / group * groupStride + offset; }
};

// Sixteen requests of each kind in a round, at constant offsets.
template <Op First, Op Second>
struct Mix {
  const char* data;
  Lanes global, local;
  unsigned zero, seen, base;
  float sums[4];
  __device__ void begin() { data += global.place() + (First == LdgCg || First == LdgCg128 ? warp() << 16 : 0), base = sharedAddress(local.place()); }
  __device__ void round() {
    unsigned from = seen;
    data += zero, base += zero;
#pragma unroll
    for (int k = 0; k < 16; k++) seen |= perform<First>(data + k * 1024, base + k * 1024, from, sums) | perform<Second>(data + k * 1024 + 512, base + k * 1024 + 16384, from, sums);
  }
  __device__ unsigned end() { return seen + unsigned(sums[0] + sums[1] + sums[2] + sums[3]); }
};

// A load that misses the L1, of lines that no other request wants, and `Shared` loads of 128 bits from shared memory.
template <Op Global, int Shared>
struct Stream {
  const char* data;
  int laneStride;
  unsigned zero, seen, step;
  float sums[4];
  __device__ void begin() { data += (warp() << 18) + lane() * laneStride; }
  __device__ void round() {
    const char* from = data + (step++ * 8192) % (1 << 18);
    unsigned base = sharedAddress(lane() * 16) + step * zero;
#pragma unroll
    for (int k = 0; k < 8; k++) {
      seen |= perform<Global>(from + k * 1024, 0, 0, sums);
      for (int each = 0; each < Shared; each++) seen |= perform<Lds128>(from, base + (k * 4 + each) * 512, 0, sums);
    }
  }
  __device__ unsigned end() { return seen; }
};

// Copies rows of `rowBytes` that lie `pitch` apart into shared memory, with two groups in flight.
template <int Bytes, bool ThroughL1, int Shared = 0>
struct Copy {
  const char* data;
  int rowBytes, pitch, sharedPitch;
  bool swizzled;
  unsigned to, step, seen;
  float sums[4];
  __device__ void begin() {
    int perRow = rowBytes / Bytes, row = lane() / perRow, column = lane() % perRow * Bytes;
    data += (warp() * 32 / perRow + row) * size_t(pitch) + column;
    int at = row * sharedPitch + column;
    to = sharedAddress(warp() % 8 * 8192 + (swizzled ? at ^ (at >> 3 & (min(rowBytes, 128) - 16)) : at));
  }
  __device__ void round() {
    const char* from = data + (step++ * rowBytes) % 4096;
#pragma unroll
    for (int k = 0; k < 4; k++) {
      if (ThroughL1) asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to + k * 2048), "l"(from + k * 4096), "n"(Bytes));
      else asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to + k * 2048), "l"(from + k * 4096));
      for (int each = 0; each < Shared; each++) seen |= perform<Lds128>(from, sharedAddress(65536 + lane() * 16 + (k * 4 + each) * 512), 0, sums);
    }
    asm volatile("cp.async.commit_group;\ncp.async.wait_group 2;");
  }
  __device__ unsigned end() { return seen; }
};

// Each of `warps` warps makes `Count` stores at once. Then the first reads a line that is in the L1, or shared memory.
template <int Count>
__global__ void burst(char* data, int laneStride, bool readsShared, unsigned* cycles) {
  __shared__ volatile unsigned word;
  const unsigned* hit = (unsigned*)data - 64;
  char* p = data + warp() * Count * 4096 + lane() * laneStride;
  for (int run = 0; run < 2; run++) {
    unsigned value = __ldca(hit + run);
    word = value;
    for (unsigned start = cycle(); cycle() - start < 200000;) {}
    __syncthreads();
    unsigned start = cycle() + value;
#pragma unroll
    for (int k = 0; k < Count; k++) asm volatile("st.global.u32 [%0], 0;" ::"l"(p + k * 4096) : "memory");
    unsigned issued = cycle();
    if (readsShared) value = word;
    else asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(hit + run + 2) : "memory");
    if (value) cycles[2] = 0;
    unsigned read = cycle();
    if (run && lane() == 0) atomicMax(cycles, issued - start), atomicMax(cycles + 1, read - start);
  }
}

char* data;

template <Op First, Op Second = None>
void mix(Lanes global, Lanes local = {4}) {
  printf("{\"probe\": \"mix\", \"ops\": \"%s+%s\", \"global\": [%d, %d, %d, %d], \"shared\": [%d, %d, %d], \"smCyclesByWarps\": {", names[First],
         names[Second], global.laneStride, global.group, global.groupStride, global.offset, local.laneStride, local.group, local.groupStride);
  for (int warps : {1, 4, 16})
    printf("\"%d\": %.2f%s", warps, cyclesPerRound(Mix<First, Second>{data, global, local}, warps) / 16 / warps, warps < 16 ? ", " : "}}\n");
}

template <int Bytes, bool ThroughL1>
void copy(int rowBytes, int pitch, int padding, bool swizzled) {
  printf("{\"probe\": \"copy\", \"form\": \"%s %d\", \"rowBytes\": %d, \"pitch\": %d, \"padding\": %d, \"swizzled\": %s, \"smCyclesByWarps\": {",
         ThroughL1 ? "ca" : "cg", Bytes, rowBytes, pitch, padding, swizzled ? "true" : "false");
  for (int warps : {1, 16})
    printf("\"%d\": %.2f%s", warps, cyclesPerRound(Copy<Bytes, ThroughL1>{data, rowBytes, pitch, rowBytes + padding, swizzled}, warps) / 4 / warps,
           warps < 16 ? ", " : "}}\n");
}

template <int Shared>
void beside_shared_loads() {
  printf("{\"probe\": \"misses\", \"sharedLoads\": %d, \"ldg\": %.2f, \"ldg.128\": %.2f, \"ldg.cg.128\": %.2f, \"ldg of 8 lines\": %.2f, \"cp.async\": %.2f}\n", Shared,
         cyclesPerRound(Stream<Ldg, Shared>{data, 4}, 24) / 8 / 24, cyclesPerRound(Stream<Ldg128, Shared>{data, 16}, 24) / 8 / 24,
         cyclesPerRound(Stream<LdgCg128, Shared>{data, 16}, 24) / 8 / 24, cyclesPerRound(Stream<Ldg, Shared>{data, 32}, 24) / 8 / 24,
         cyclesPerRound(Copy<16, false, Shared>{data, 128, 16384, 128}, 24) / 4 / 24);
}

__global__ void scramble(unsigned* words) { words[blockIdx.x * 256 + threadIdx.x] = (blockIdx.x * 256 + threadIdx.x + 1) * 2654435761u; }

template <int Count>
void stores() {
  static unsigned* cycles = zeroed<unsigned>(3);
  for (int laneStride : {4, 32, 128})
    for (int warps : {1, 8})
      for (bool readsShared : {false, true}) {
        cudaMemset(cycles, 0, 8);
        burst<Count><<<1, 32 * warps>>>(data + 4096, laneStride, readsShared, cycles);
        finish("burst");
        auto got = fetch(cycles, 2);
        printf("{\"probe\": \"burst\", \"stores\": %d, \"laneStride\": %d, \"warps\": %d, \"then\": \"%s\", \"issued\": %u, \"read\": %u}\n", Count,
               laneStride, warps, readsShared ? "lds" : "ldg", got[0], got[1]);
      }
}

int main() {
  data = zeroed<char>(64 << 20);
  scramble<<<1 << 16, 256>>>((unsigned*)data);
  for (Lanes lanes : std::vector<Lanes>{{0}, {4}, {4, 32, 0, 4}, {4, 16, 0}, {0, 16, 16384}, {4, 16, 16384}, {4, 16, 16448}, {4, 8, 16416}, {12}}) mix<Ldg>(lanes);
  mix<LdgByte>({1}), mix<LdgByte>({3}), mix<Ldg64>({0}), mix<Ldg64>({8}), mix<Ldg128>({0}), mix<Ldg128>({16}), mix<LdgCg>({4}), mix<LdgCg128>({16});
  mix<Lds>({4}), mix<Lds64>({4}, {0}), mix<Lds64>({4}, {8}), mix<Lds128>({4}, {0}), mix<Lds128>({4}, {16}), mix<Lds128>({4}, {0, 16, 16});
  mix<Sts>({4}), mix<Sts64>({4}, {8}), mix<Sts128>({4}, {16}), mix<Shfl>({4}), mix<Ldsm>({4}, {16});
  mix<Ldg, Lds>({4}), mix<Ldg, Sts>({4}), mix<Ldg, Shfl>({4}), mix<Lds, Sts>({4}), mix<Lds, Shfl>({4}), mix<Ldg128, Lds128>({16}, {16});
  mix<LdgCg, Lds>({4}), mix<LdgCg128, Lds128>({16}, {16}), mix<Ldg, Fma>({4}), mix<Lds, Fma>({4}), mix<Lds128, Fma>({4}, {0});
  for (int pitch : {16384, 16384 + 128, 16384 + 64})
    for (int rowBytes : {16, 32, 64, 128, 256, 512}) {
      copy<16, false>(rowBytes, pitch, 0, false), copy<16, false>(rowBytes, pitch, 0, true), copy<16, false>(rowBytes, pitch, 16, false);
      if (pitch == 16384) copy<16, true>(rowBytes, pitch, 0, false);
    }
  for (int rowBytes : {32, 64, 128}) copy<4, true>(rowBytes, 16384, 0, false), copy<8, true>(rowBytes, 16384, 0, false);
  beside_shared_loads<0>(), beside_shared_loads<1>(), beside_shared_loads<3>();
  cudaMemset(data, 0, 64 << 20);
  stores<1>(), stores<4>(), stores<16>(), stores<64>(), stores<256>();
}
