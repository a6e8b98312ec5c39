// Measures an SM's instruction latencies, issue rates and control-flow costs in cycles, and prints them as JSON.
//   nvcc -arch=native -O3 sm.cu -o sm && ./sm
#include <cstdio>

constexpr int Unrolled = 64, Rounds = 32, SharedWords = 1024;
__device__ long long cycles;
__device__ unsigned long long sink[1024];
__constant__ unsigned zeros[64];
extern __shared__ unsigned sharedZeros[];

template <class Body>
__device__ void timed(Body body) {
  for (int i = threadIdx.x; i < SharedWords; i += blockDim.x) sharedZeros[i] = zeros[0];
#pragma unroll 1
  for (int pass = 0; pass < 2; pass++) {  // The first pass warms the instruction cache.
    __syncthreads();
    long long start = clock64();
    body();
    __syncthreads();
    if (threadIdx.x == 0) cycles = clock64() - start;
  }
}

// Each thread runs `Chains` independent chains of a step that feeds itself.
template <class Step, int Chains>
__global__ void chains(int rounds, int seed) {
  using T = typename Step::Value;
  T x[Chains], y = T(seed + zeros[threadIdx.x % 2]);
  for (int c = 0; c < Chains; c++) x[c] = T(seed + c + zeros[threadIdx.x % 4]);
  timed([&] {
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
      for (int i = 0; i < Step::Count; i++) Step::run(x[i % Chains], y);
  });
  for (int c = 0; c < Chains; c++) sink[threadIdx.x] += (unsigned long long)x[c];
}

// The difference between two trip counts leaves out the barriers and the clock reads.
template <class... Args>
double perRound(void (*kernel)(int, Args...), int threads, Args... args) {
  long long taken[2];
  for (int i = 0; i < 2; i++) {
    kernel<<<1, threads, 4 * SharedWords>>>(Rounds * (i + 1), args...);
    cudaMemcpyFromSymbol(&taken[i], cycles, sizeof(long long));
  }
  return double(taken[1] - taken[0]) / Rounds;
}

// Latency is one warp's single chain. The interval is per scheduler, with four warps of eight chains on each.
template <class Step>
void report(const char* comma, const char* name) {
  printf("%s\n  \"%s\": {\"latency\": %.1f, \"interval\": %.2f, \"oneWarpInterval\": %.2f}", comma, name,
         perRound(chains<Step, 1>, 32, 1) / Step::Count, perRound(chains<Step, 8>, 512, 1) / Step::Count / 4,
         perRound(chains<Step, 8>, 32, 1) / Step::Count);
}

#define STEP(name, count, type, constraint, text)                                                          \
  struct name {                                                                                            \
    using Value = type;                                                                                    \
    static constexpr int Count = count;                                                                    \
    static __device__ void run(type& x, type y) { asm volatile("{" text "}" : "+" constraint(x) : constraint(y)); } \
  };
#define F32(name, text) STEP(name, Unrolled * 4, float, "f", text)
#define U32(name, text) STEP(name, Unrolled * 4, unsigned, "r", text)
#define F64(name, text) STEP(name, Unrolled * 4, double, "d", text)
#define U64(name, text) STEP(name, Unrolled * 2, unsigned long long, "l", text)
#define LONG_F32(name, text) STEP(name, Unrolled / 2, float, "f", text)
#define LONG_U32(name, text) STEP(name, Unrolled / 2, unsigned, "r", text)
#define LONG_F64(name, text) STEP(name, Unrolled / 2, double, "d", text)
#define LONG_U64(name, text) STEP(name, Unrolled / 2, unsigned long long, "l", text)
#define SHARED_AT(offset) ".reg .u32 a, b, t, u, v; mov.u32 b, sharedZeros; mov.u32 t, %%laneid;" offset "add.u32 a, a, b;"

// A name with "Then" is a pair of instructions, chosen so that ptxas cannot fold the chain.
#define STEPS(X)                                                                                          \
  X(F32, fmaF32, "fma.rn.f32 %0, %0, %1, %1;")                                                            \
  X(F32, addF32, "add.rn.f32 %0, %0, %1;")                                                                \
  X(F32, minThenAddF32, "min.f32 %0, %0, %1; add.rn.f32 %0, %0, %1;")                                     \
  X(F32, compareThenSelectF32, ".reg .pred p; setp.lt.f32 p, %0, %1; selp.f32 %0, %1, 0f40000000, p;")    \
  X(U32, madS32, "mad.lo.s32 %0, %0, %0, %1;")                                                            \
  X(U32, mulHiU32, "mul.hi.u32 %0, %0, %1;")                                                              \
  X(U32, funnelShift, "shf.l.wrap.b32 %0, %0, %0, %1;")                                                   \
  X(U32, permute, "prmt.b32 %0, %0, %1, %0;")                                                             \
  X(U32, shiftThenMad, "shf.l.wrap.b32 %0, %0, %0, %1; mad.lo.s32 %0, %0, %0, %1;")                       \
  X(U32, dp4a, "dp4a.s32.s32 %0, %0, %1, %0;")                                                            \
  X(U32, popc, "popc.b32 %0, %0;")                                                                        \
  X(U32, bfind, "bfind.u32 %0, %0;")                                                                      \
  X(U32, fmaF16x2, "fma.rn.f16x2 %0, %0, %1, %1;")                                                        \
  X(U32, fmaBf16x2, "fma.rn.bf16x2 %0, %0, %1, %1;")                                                      \
  X(U64, madWide, ".reg .u32 l, h; mov.b64 {l, h}, %0; mad.wide.u32 %0, l, h, %1;")                       \
  X(U64, mulU64, "mad.lo.u64 %0, %0, %0, %1;")                                                            \
  X(F64, fmaF64, "fma.rn.f64 %0, %0, %1, %1;")                                                            \
  X(F64, addF64, "add.rn.f64 %0, %0, %1;")                                                                \
  X(F64, compareThenSelectF64, ".reg .pred p; setp.lt.f64 p, %0, %1; selp.f64 %0, %1, 0d4000000000000001, p;") \
  X(F32, ex2, "ex2.approx.ftz.f32 %0, %0;")                                                               \
  X(F32, rsqrtF32, "rsqrt.approx.ftz.f32 %0, %0;")                                                           \
  X(U32, intToFloat, "cvt.rn.f32.s32 %0, %0;")                                                            \
  X(U32, intToFloatRoundingUp, "cvt.rp.f32.u32 %0, %0;")                                                  \
  X(U32, floatToInt, "cvt.rzi.s32.f32 %0, %0;")                                                           \
  X(U32, packHalves, "cvt.rn.f16x2.f32 %0, %0, %1;")                                                      \
  X(U32, halfToFloat, ".reg .b16 l, h; mov.b32 {l, h}, %0; cvt.f32.f16 %0, h;")                           \
  X(U64, doubleToLong, "cvt.rzi.s64.f64 %0, %0;")                                                         \
  X(U32, shuffle, "shfl.sync.bfly.b32 %0, %0, %1, 31, -1;")                                               \
  X(U32, compareThenBallot, ".reg .pred p; setp.ne.u32 p, %0, %1; vote.sync.ballot.b32 %0, p, -1;")       \
  X(U32, reduxThenShift, "redux.sync.add.u32 %0, %0, -1; shf.l.wrap.b32 %0, %0, %1, %1;")                 \
  X(U32, matchAny, "match.any.sync.b32 %0, %0, -1;")                                                      \
  X(U32, andThenLoadShared, SHARED_AT("and.b32 a, %0, 1020;") "ld.volatile.shared.u32 %0, [a];")          \
  X(U32, andThenLoadShared128, SHARED_AT("and.b32 a, %0, 1008;") "ld.volatile.shared.v4.u32 {t, u, v, %0}, [a];") \
  X(U32, sharedAtomicAdd, SHARED_AT("shl.b32 a, t, 2;") "atom.shared.add.u32 %0, [a], %0;")               \
  X(U32, sharedExchangeOneAddress, SHARED_AT("mov.u32 a, 0;") "atom.shared.exch.b32 %0, [a], %0;")        \
  X(U32, andThenLoadConstant, ".reg .u64 a, b; and.b32 %0, %0, 60; cvt.u64.u32 a, %0; mov.u64 b, zeros;"  \
                              "add.u64 a, a, b; ld.const.u32 %0, [a];")                                   \
  X(LONG_F32, divF32, "div.rn.f32 %0, %0, %1;")                                                           \
  X(LONG_F32, sqrtF32, "sqrt.rn.f32 %0, %0;")                                                             \
  X(LONG_F32, rcpF32, "rcp.rn.f32 %0, %0;")                                                               \
  X(LONG_U32, divThenOrS32, "div.s32 %0, %1, %0; or.b32 %0, %0, %1;")                                     \
  X(LONG_U32, divBySameU32, "div.u32 %0, %0, %1;")                                                        \
  X(LONG_U64, orThenRemU64, "or.b64 %0, %0, 0x700000000; rem.u64 %0, %0, %1;")                            \
  X(LONG_F64, divF64, "div.rn.f64 %0, %0, %1;")                                                           \
  X(LONG_F64, sqrtF64, "sqrt.rn.f64 %0, %0;")

#define DEFINE(kind, name, text) kind(name, text)
STEPS(DEFINE)

__device__ __forceinline__ float fmas(float x, int count, float by) {
#pragma unroll
  for (int i = 0; i < count; i++) asm volatile("fma.rn.f32 %0, %0, %1, %1;" : "+f"(x) : "f"(by));
  return x;
}

__device__ __noinline__ float callee(float x) { return fmas(x, 1, 0.5f); }
__device__ __noinline__ float otherCallee(float x) { return fmas(x, 1, 0.25f); }
__device__ float (*callees[])(float) = {callee, otherCallee};

enum Control { Loop, LoopOf8, Branch, Barrier, Call, IndirectCall };

// Every round holds one dependent fma (eight in LoopOf8), the loop's own branch, and the construct measured.
// The arms of Branch hold 16 each; lanes from `split` up take the second.
template <Control C>
__global__ void control(int rounds, int split) {
  float x = threadIdx.x;
  auto function = callees[(threadIdx.x & 31) >= split];
  timed([&] {
#pragma unroll 1
    for (int r = 0; r < rounds; r++) {
      x = fmas(x, C == LoopOf8 ? 8 : 1, 0.5f);
      if (C == Branch) {
        if ((threadIdx.x & 31) < split + (r >> 20)) x = fmas(x, 16, 0.25f);
        else x = fmas(x, 16, 0.125f);
      }
      if (C == Barrier) __syncthreads();
      if (C == Call) x = callee(x);
      if (C == IndirectCall) x = function(x);
    }
  });
  sink[threadIdx.x] = x;
}

// A loop too long for the nearer instruction caches: eight chains, 16 bytes an instruction.
template <int Kib>
__global__ void longLoop(int rounds) {
  float x[8];
  for (int c = 0; c < 8; c++) x[c] = threadIdx.x + c;
  timed([&] {
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
      for (int i = 0; i < Kib * 64; i++) x[i % 8] = fmas(x[i % 8], 1, x[(i + 1) % 8]);
  });
  for (int c = 0; c < 8; c++) sink[threadIdx.x] += x[c];
}

template <int Kib>
void reportLongLoop(const char* comma) {
  printf("%s\"%d\": [%.2f, %.2f]", comma, Kib, perRound(longLoop<Kib>, 32) / (Kib * 64), perRound(longLoop<Kib>, 512) / (Kib * 64 * 4));
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("{\"version\": 1, \"device\": \"%s\",\n \"instructionCycles\": {", device.name);
  int reported = 0;
#define REPORT(kind, name, text) report<name>(reported++ ? "," : "", #name);
  STEPS(REPORT)
  printf("},\n \"roundCyclesByWarps\": {");
  for (int warps : {1, 2, 4, 8, 16, 32}) {
    int threads = 32 * warps;
    printf("%s\n  \"%d\": {\"loop\": %.1f, \"loopOf8\": %.1f, \"firstArm\": %.1f, \"secondArm\": %.1f, \"bothArms\": %.1f,"
           " \"barrier\": %.1f, \"call\": %.1f, \"indirectCall\": %.1f, \"divergentIndirectCall\": %.1f}",
           warps == 1 ? "" : ",", warps, perRound(control<Loop>, threads, 32), perRound(control<LoopOf8>, threads, 32),
           perRound(control<Branch>, threads, 32), perRound(control<Branch>, threads, 0), perRound(control<Branch>, threads, 16),
           perRound(control<Barrier>, threads, 32), perRound(control<Call>, threads, 32),
           perRound(control<IndirectCall>, threads, 32), perRound(control<IndirectCall>, threads, 16));
  }
  printf("},\n \"intervalOfOneAndOfSixteenWarpsByLoopKiB\": {");
  reportLongLoop<8>("");
  reportLongLoop<24>(", ");
  reportLongLoop<64>(", ");
  reportLongLoop<192>(", ");
  printf("}}\n");
  return cudaGetLastError() != cudaSuccess;
}
