// Instructions whose cost depends on their operands or their ordering: match, division and roots, atomics on shared
// memory, and fences. Prints a JSON object per experiment, with the cycles that one instruction takes in each warp.
//   nvcc -arch=native -O3 operand_costs.cu -o operand_costs && ./operand_costs
#include <cuda_fp16.h>

#include <cmath>

#include "rounds.cuh"

template <class T, bool All>
struct Match {
  int distinct;
  unsigned zero, seen;
  __device__ void begin() { seen = 0; }
  __device__ void round() {
    int same;
    for (int k = 0; k < 8; k++) {
      T value = lane() % distinct + (seen & zero);
      seen = All ? __match_all_sync(~0u, value, &same) : __match_any_sync(~0u, value);
    }
  }
  __device__ unsigned end() { return seen; }
};

enum Function { Divide, Reciprocal, Root };
__device__ float depend(float x, float on, unsigned zero) { return __uint_as_float(__float_as_uint(x) | (__float_as_uint(on) & zero)); }
__device__ double depend(double x, double on, unsigned zero) {
  return __hiloint2double(__double2hiint(x) | (__double2hiint(on) & zero), __double2loint(x));
}

// The first `lanes` lanes have the operands a and b, and the others ordinary ones.
template <class T, Function F>
struct Divider {
  T a, b;
  int lanes;
  unsigned zero;
  T result;
  __device__ void begin() {
    if (lane() >= lanes) a = 3, b = 7;
    result = 0;
  }
  __device__ void round() {
    for (int k = 0; k < 4; k++) {
      T x = depend(a, result, zero), y = depend(b, result, zero);
      result = F == Divide ? x / y : F == Reciprocal ? 1 / x : sqrt(x);
    }
  }
  __device__ unsigned end() { return unsigned(result); }
};

// So many lanes add to each address. The warps have addresses of their own, or all use the same ones.
template <class T>
struct SharedAdd {
  int lanesPerAddress;
  bool contended;
  T addend;
  T* address;
  __device__ void begin() { address = (T*)shared + (contended ? 0 : warp() * 64) + lane() / lanesPerAddress; }
  __device__ void round() {
    for (int k = 0; k < 2; k++) atomicAdd(address, addend);
  }
  __device__ unsigned end() { return 0; }
};

enum Ordered { Store, Fence, StoreThenFence, StoreThenScFence, StoreThenBlockFence, Relaxed, Acquire, Release, AcqRel, LoadAfterAcquire };
template <Ordered O>
struct Ordering {
  unsigned *data, seen;
  __device__ void begin() { data += (blockIdx.x * 1024 + threadIdx.x) * 2 - lane(), seen = 0; }
  __device__ void round() {
    unsigned *p = data + seen, unused;
    if (O == Store || (O >= StoreThenFence && O <= StoreThenBlockFence)) asm volatile("st.global.u32 [%0], 0;" ::"l"(p) : "memory");
    if (O == Fence || O == StoreThenFence) asm volatile("fence.acq_rel.gpu;" ::: "memory");
    if (O == StoreThenScFence) asm volatile("fence.sc.gpu;" ::: "memory");
    if (O == StoreThenBlockFence) asm volatile("fence.acq_rel.cta;" ::: "memory");
    if (O == Relaxed) asm volatile("atom.relaxed.gpu.global.add.u32 %0, [%1], %2;" : "=r"(seen) : "l"(p), "r"(seen) : "memory");
    if (O == Acquire || O == LoadAfterAcquire)
      asm volatile("atom.acquire.gpu.global.add.u32 %0, [%1], %2;" : "=r"(unused) : "l"(p), "r"(seen) : "memory");
    if (O == Release) asm volatile("atom.release.gpu.global.add.u32 %0, [%1], %2;" : "=r"(unused) : "l"(p), "r"(seen) : "memory");
    if (O == AcqRel) asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;" : "=r"(unused) : "l"(p), "r"(seen) : "memory");
    if (O == LoadAfterAcquire) asm volatile("ld.global.ca.u32 %0, [%1+128];" : "=r"(seen) : "l"(p) : "memory");
  }
  __device__ unsigned end() { return seen; }
};

template <class Body>
void report(const char* probe, const std::string& form, Body body, int perRound) {
  printf("{\"probe\": \"%s\", \"form\": \"%s\", \"cyclesByWarps\": {", probe, form.c_str());
  for (int warps : {1, 4, 32}) printf("\"%d\": %.1f%s", warps, cyclesPerRound(body, warps, 1, 32) / perRound, warps < 32 ? ", " : "}}\n");
}

template <class T>
void dividers(std::string type, T subnormal, T huge) {
  struct Operands { const char* name; T a, b; };
  for (auto [name, a, b] : std::vector<Operands>{{"ordinary", 3, 7}, {"zero", 0, 7}, {"subnormal", subnormal, 7}, {"infinite", INFINITY, 7},
                                                 {"negative", -3, 7}, {"by zero", 3, 0}, {"by huge", 3, huge}})
    for (int lanes : {1, 32}) {
      std::string form = type + " " + name + " in " + std::to_string(lanes);
      report("div", form, Divider<T, Divide>{a, b, lanes}, 4);
      if (b != 7) continue;
      report("rcp", form, Divider<T, Reciprocal>{a, b, lanes}, 4);
      report("sqrt", form, Divider<T, Root>{a, b, lanes}, 4);
    }
}

template <Ordered O>
void ordering(const char* form) {
  static unsigned* data = zeroed<unsigned>(smCount() * 2048);
  report("ordering", form, Ordering<O>{data}, 1);
  for (int warps : {4, 32})
    printf("{\"probe\": \"ordering\", \"form\": \"%s on every SM\", \"cyclesByWarps\": {\"%d\": %.1f}}\n", form, warps,
           cyclesPerRound(Ordering<O>{data}, warps, smCount(), 32));
}

int main() {
  for (int distinct : {1, 2, 4, 8, 16, 32}) {
    report("match", "any.b32 of " + std::to_string(distinct), Match<unsigned, false>{distinct}, 8);
    report("match", "any.b64 of " + std::to_string(distinct), Match<unsigned long long, false>{distinct}, 8);
    report("match", "all.b32 of " + std::to_string(distinct), Match<unsigned, true>{distinct}, 8);
  }
  dividers<float>("f32", 1e-40f, 2e38f);
  dividers<double>("f64", 1e-310, 1e308);
  for (bool contended : {false, true})
    for (int lanes : {1, 2, 4, 8, 32}) {
      std::string form = " by " + std::to_string(lanes) + (contended ? ", contended" : "");
      report("shared add", "u32" + form, SharedAdd<unsigned>{lanes, contended, 3}, 2);
      report("shared add", "f32" + form, SharedAdd<float>{lanes, contended, 1}, 2);
      report("shared add", "f64" + form, SharedAdd<double>{lanes, contended, 1}, 2);
      report("shared add", "u64" + form, SharedAdd<unsigned long long>{lanes, contended, 1}, 2);
    }
  ordering<Store>("st"), ordering<Fence>("fence"), ordering<StoreThenFence>("st, fence"), ordering<StoreThenScFence>("st, fence.sc");
  ordering<StoreThenBlockFence>("st, fence.cta"), ordering<Relaxed>("atom.relaxed"), ordering<Acquire>("atom.acquire");
  ordering<Release>("atom.release"), ordering<AcqRel>("atom.acq_rel"), ordering<LoadAfterAcquire>("atom.acquire, ld.ca");
}
