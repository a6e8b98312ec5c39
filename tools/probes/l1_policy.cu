// The L1's capacity, set mapping, replacement and cache operators. One warp plays a trace, one access at a time,
// and tells each hit from a miss by its latency. Prints a JSON object per experiment.
//   nvcc -arch=native -O3 l1_policy.cu -o l1_policy && ./l1_policy
#include <random>

#include "cache_probe.cuh"

enum Op { Load, LoadCg, LoadCs, Store, StoreWord, LoadNoAllocate, Atomic, LoadEvictLast };
constexpr int MaxSteps = 32000, LineBits = 13, HitCycles = 190;
using Trace = std::vector<unsigned short>;

// The trace is in constant memory and the answers in shared memory, so that neither disturbs the L1.
__constant__ unsigned short steps[MaxSteps];

#define TIMED(load)                                      \
  do {                                                   \
    unsigned start = cycle();                            \
    asm volatile(load : "=r"(value) : "l"(p) : "memory"); \
    sink = value;                                        \
    cycles = cycle() - start;                            \
  } while (0)

__global__ void play(char* data, size_t stride, int count, unsigned* hits) {
  __shared__ unsigned bits[MaxSteps / 32];
  __shared__ volatile unsigned sink;
  unsigned word = 0;
  for (int i = 0; i < count; i++) {
    int op = steps[i] >> LineBits;
    unsigned* p = (unsigned*)(data + (steps[i] & ((1 << LineBits) - 1)) * stride) + threadIdx.x;
    unsigned value = 0, cycles = HitCycles;
    if (op == Load) TIMED("ld.global.u32 %0, [%1];");
    if (op == LoadCg) TIMED("ld.global.cg.u32 %0, [%1];");
    if (op == LoadCs) TIMED("ld.global.cs.u32 %0, [%1];");
    if (op == LoadNoAllocate) TIMED("ld.global.L1::no_allocate.u32 %0, [%1];");
    if (op == LoadEvictLast) TIMED("ld.global.L1::evict_last.u32 %0, [%1];");
    if (op == Store || op == StoreWord && threadIdx.x == 0) asm volatile("st.global.u32 [%0], 0;" ::"l"(p) : "memory");
    if (op == Atomic) asm volatile("red.global.add.u32 [%0], 0;" ::"l"(p) : "memory");
    __syncwarp();
    word |= unsigned(cycles < HitCycles) << i % 32;
    if (i % 32 == 31 || i == count - 1) bits[i / 32] = word, word = 0;
  }
  __syncwarp();
  for (int i = threadIdx.x; i < MaxSteps / 32; i += 32) hits[i] = bits[i];
}

char* data;
unsigned* hits;

void sweep(Trace& trace, Op op, int first, int lines, int passes = 1) {
  for (int i = 0; i < lines * passes && trace.size() < MaxSteps; i++) trace.push_back(op << LineBits | first + i % lines);
}

// Plays the trace and reports the hit rate from step `from` on, and if asked each step's outcome, in hexadecimal.
void report(const std::string& name, const Trace& trace, int from, int sharedKiB = 8, size_t stride = 128, bool each = false) {
  cudaMemcpyToSymbol(steps, trace.data(), trace.size() * 2);
  cudaFuncSetAttribute(play, cudaFuncAttributePreferredSharedMemoryCarveout, sharedKiB * 100 / 228);
  cudaFuncSetAttribute(play, cudaFuncAttributeMaxDynamicSharedMemorySize, 222 << 10);
  play<<<1, 32, (sharedKiB - 6) << 10>>>(data, stride, trace.size(), hits);
  finish(name.c_str());
  auto bits = fetch(hits, MaxSteps / 32);
  int count = 0;
  for (size_t i = from; i < trace.size(); i++) count += bits[i / 32] >> i % 32 & 1;
  printf("{\"probe\": \"%s\", \"sharedKiB\": %d, \"stride\": %zu, \"hitRate\": %.4f", name.c_str(), sharedKiB, stride,
         double(count) / (trace.size() - from));
  if (each) {
    printf(", \"hits\": \"");
    for (size_t i = 0; i < (trace.size() + 31) / 32; i++) printf("%08x", bits[i]);
    printf("\"");
  }
  puts("}");
}

void cyclic(int lines, int sharedKiB, size_t stride, bool each = false) {
  Trace trace;
  sweep(trace, Load, 0, lines, 6);
  report("cyclic " + std::to_string(lines), trace, 2 * lines, sharedKiB, stride, each);
}

void capacity() {
  for (int shared : {8, 16, 32, 64, 100, 132, 164, 196, 228}) {
    int nominal = (256 - shared) * 8;
    for (int percent = 60; percent <= 132; percent += 4) cyclic(nominal * percent / 100, shared, 128);
    Trace random, back;
    std::minstd_rand next(1);
    for (int i = 0; i < MaxSteps; i++) random.push_back(next() % (2 * nominal));
    report("random " + std::to_string(2 * nominal), random, 8000, shared, 128, shared == 32 || shared == 228);
    sweep(back, Load, 0, 2 * nominal);
    for (int line = 2 * nominal - 1; line >= 0; line--) back.push_back(line);
    report("forth and back " + std::to_string(2 * nominal), back, 2 * nominal, shared, 128, true);
  }
  for (int lines : {1728, 1760, 1792, 1856, 1920, 2048}) cyclic(lines, 32, 128, true);
  for (size_t stride : {256, 384, 512, 1024, 2048, 4096, 4224, 8192, 16384, 65536})
    for (int lines : {200, 400, 800, 1200, 1500, 1700, 1800, 1900, 2100}) cyclic(lines, 32, stride);
}

void operators() {
  const char* names[] = {"ld", "ld.cg", "ld.cs", "st", "st word", "ld no_allocate", "red", "ld evict_last"};
  for (int op = 0; op < 8; op++) {
    std::string name = names[op];
    Trace before, between, after;
    sweep(before, Op(op), 0, 256), sweep(before, Load, 0, 256);
    report(name + ", ld", before, 256);
    sweep(after, Load, 0, 256), sweep(after, Op(op), 0, 256);
    report("ld, " + name, after, 256);
    between = after, sweep(between, Load, 0, 256);
    report("ld, " + name + ", ld", between, 512);
    Trace streamed, kept;
    sweep(streamed, Load, 0, 512), sweep(streamed, Op(op), 512, 4096), sweep(streamed, Load, 0, 512);
    report("ld, stream of " + name + ", ld", streamed, 4608);
    sweep(kept, Op(op), 0, 512), sweep(kept, Load, 512, 4096), sweep(kept, Load, 0, 512);
    report(name + ", stream of ld, ld", kept, 4608);
  }
  // A hot set, read again after every `gap` new lines: LRU keeps it, first-in first-out does not.
  for (int gap : {256, 512, 1024, 1280, 1408, 1536, 1664}) {
    Trace trace;
    for (int first = 256; first + gap <= 8192; first += gap) sweep(trace, Load, 0, 256), sweep(trace, Load, first, gap);
    report("hot 256 gap " + std::to_string(gap), trace, 0, 32, 128, true);
  }
}

int main() {
  data = zeroed<char>(256 << 20);
  hits = zeroed<unsigned>(MaxSteps / 32);
  capacity();
  operators();
}
