// The tensor cores: the rate and latency of mma and wgmma by type and shape, and the SM's clock while they work.
// Prints a JSON object per experiment, with the cycles that one instruction takes in each warp.
//   nvcc -gencode arch=compute_90a,code=sm_90a -O3 tensor_cores.cu -o tensor_cores && ./tensor_cores
#include "rounds.cuh"

enum Type { F16, Tf32, S8, E4m3, F64 };
const char* names[] = {"f16 m16n8k16", "tf32 m16n8k8", "s8 m16n8k32", "e4m3 m16n8k32", "f64 m16n8k4"};

#define MMA(form, kind, d) \
  asm volatile("mma.sync.aligned." form " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+" kind(d[0]), "+" kind(d[1]), "+" kind(d[2]), "+" kind(d[3]) : "r"(a), "r"(b), "r"(b), "r"(a), "r"(a), "r"(b))

// Eight products a round, into `Chains` accumulators. The factors change between rounds.
template <Type T, int Chains>
struct Mma {
  unsigned a, b, change;
  float f[Chains][4];
  int n[Chains][4];
  double d[Chains][4];
  __device__ void begin() {
    a *= 2654435761u * (threadIdx.x + 1), a &= 0xB7FFB7FF, b = a >> 16 | a << 16;
    for (int k = 0; k < Chains; k++) f[k][0] = n[k][0] = d[k][0] = a + k;
  }
  __device__ void round() {
    a ^= change, b ^= change;
#pragma unroll
    for (int step = 0; step < 8; step++) {
      int k = step % Chains;
      if (T == F16) MMA("m16n8k16.row.col.f32.f16.f16.f32", "f", f[k]);
      if (T == Tf32) MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "f", f[k]);
      if (T == S8) MMA("m16n8k32.row.col.s32.s8.s8.s32", "r", n[k]);
      if (T == E4m3) a += k, b += k;  // or ptxas would widen the factors only once
      if (T == E4m3) MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32", "f", f[k]);
      if (T == F64)
        asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %4}, {%4}, {%0, %1, %2, %3};"
                     : "+d"(d[k][0]), "+d"(d[k][1]), "+d"(d[k][2]), "+d"(d[k][3]) : "d"(__hiloint2double(a, b)));
    }
  }
  __device__ unsigned end() {
    double sum = 0;
    for (int k = 0; k < Chains; k++) sum += T == F64 ? d[k][0] : T == S8 ? n[k][0] : f[k][0];
    return unsigned(sum);
  }
};

#define REGISTERS8(d, at) "+f"(d[at]), "+f"(d[at + 1]), "+f"(d[at + 2]), "+f"(d[at + 3]), "+f"(d[at + 4]), "+f"(d[at + 5]), "+f"(d[at + 6]), "+f"(d[at + 7])
#define REGISTERS16(d, at) REGISTERS8(d, at), REGISTERS8(d, at + 8)
#define REGISTERS32(d, at) REGISTERS16(d, at), REGISTERS16(d, at + 16)
#define REGISTERS64(d, at) REGISTERS32(d, at), REGISTERS32(d, at + 32)
#define NAMES8 "%0, %1, %2, %3, %4, %5, %6, %7"
#define NAMES16 NAMES8 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define NAMES32 NAMES16 ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES64 NAMES32 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
                        ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define WGMMA(n, count, next) \
  if constexpr (N == n && FromRegisters) \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.f16.f16 {" NAMES##count "}, {%" #next ", %" #next ", %" #next ", %" #next \
                 "}, %" #count ", 1, 1, 1, 0;" : REGISTERS##count(d, 0) : "l"(tile), "r"(a)); \
  else if constexpr (N == n) \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.f16.f16 {" NAMES##count "}, %" #count ", %" #count ", 1, 1, 1, 0, 0;" \
                 : REGISTERS##count(d, 0) : "l"(tile))

// A round commits `Count` products, and waits until at most `InFlight` groups are left.
template <int N, bool FromRegisters, int Count, int InFlight>
struct Wgmma {
  unsigned a;
  unsigned long long tile;
  float d[N / 2];
  __device__ void begin() { tile = sharedAddress(0) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62, a *= threadIdx.x; }
  __device__ void round() {
    asm volatile("wgmma.fence.sync.aligned;");
#pragma unroll
    for (int k = 0; k < Count; k++) {
      WGMMA(16, 8, 9);
      WGMMA(32, 16, 17);
      WGMMA(64, 32, 33);
      WGMMA(128, 64, 65);
    }
    asm volatile("wgmma.commit_group.sync.aligned;");
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(InFlight) : "memory");
  }
  __device__ unsigned end() {
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    asm volatile("" : "+f"(d[0])::"memory");
    return unsigned(d[0]);
  }
};

// Multiplies, with a pause after each round, and gives the cycles and nanoseconds at the end of each of eight stretches.
template <Type T>
__global__ void clock_under_load(Mma<T, 8> products, int pause, int stretchCycles, unsigned long long* times) {
  products.begin();
  unsigned start = cycle();
  for (int stretch = 0; stretch <= 8; stretch++) {
    while (cycle() - start < stretch * stretchCycles) {
      products.round();
      for (unsigned paused = cycle(); pause && cycle() - paused < pause;) {}
    }
    if (threadIdx.x + blockIdx.x == 0) times[2 * stretch] = cycle() - start, times[2 * stretch + 1] = nanoseconds();
  }
  if (products.end() == 0x12345678) times[0] = 0;
}

template <class Body>
void report(const char* probe, const std::string& form, Body body, int perRound) {
  printf("{\"probe\": \"%s\", \"form\": \"%s\", \"cyclesByWarps\": {", probe, form.c_str());
  for (int warps : {4, 8, 16}) printf("\"%d\": %.1f%s", warps, cyclesPerRound(body, warps) / perRound, warps < 16 ? ", " : "}}\n");
}

template <Type T>
void mma() {
  report("mma", names[T] + std::string(", one chain"), Mma<T, 1>{1}, 8);
  report("mma", names[T] + std::string(", eight chains"), Mma<T, 8>{1}, 8);
}

template <int N, bool FromRegisters>
void wgmma() {
  std::string form = "n" + std::to_string(N) + (FromRegisters ? ", A in registers" : ", A in shared memory");
  report("wgmma", form + ", one drained", Wgmma<N, FromRegisters, 1, 0>{1}, 1);
  report("wgmma", form + ", four drained", Wgmma<N, FromRegisters, 4, 0>{1}, 4);
  report("wgmma", form + ", four with a group in flight", Wgmma<N, FromRegisters, 4, 1>{1}, 4);
}

template <Type T>
void clock(int sms, int pause, int stretchCycles, unsigned data) {
  static unsigned long long* times = zeroed<unsigned long long>(18);
  clock_under_load<<<sms, 256>>>(Mma<T, 8>{data}, pause, stretchCycles, times);
  finish("clock_under_load");
  auto got = fetch(times, 18);
  printf("{\"probe\": \"clock\", \"form\": \"%s\", \"sms\": %d, \"pause\": %d, \"zeros\": %s, \"stretchCycles\": %d, \"gigahertz\": [", names[T], sms,
         pause, data ? "false" : "true", stretchCycles);
  for (int at = 2; at < 18; at += 2) printf("%.2f%s", double(got[at] - got[at - 2]) / (got[at + 1] - got[at - 1]), at < 16 ? ", " : "]}\n");
}

int main() {
  mma<F16>(), mma<Tf32>(), mma<S8>(), mma<E4m3>(), mma<F64>();
  wgmma<16, false>(), wgmma<32, false>(), wgmma<64, false>(), wgmma<128, false>();
  wgmma<16, true>(), wgmma<32, true>(), wgmma<64, true>(), wgmma<128, true>();
  for (int stretchCycles : {8000, 200000}) {
    for (int sms : {1, 8, 16, 32, 66, 132}) clock<F16>(sms, 0, stretchCycles, 1);
    for (int pause : {200, 1000, 4000}) clock<F16>(132, pause, stretchCycles, 1);
    clock<F16>(132, 0, stretchCycles, 0), clock<S8>(132, 0, stretchCycles, 1), clock<F64>(132, 0, stretchCycles, 1);
  }
}
