// How long a block waits for loads of many lines: the spread of DRAM's latency, and lines that several SMs ask for at once.
// Prints a JSON object per experiment, with the cycles of a step.
//   nvcc -arch=native -O3 load_latency.cu -o load_latency && ./load_latency
#include "cache_probe.cuh"

constexpr int Steps = 32;
constexpr size_t DataBytes = size_t(256) << 20, SweepBytes = size_t(96) << 20;

// In a step, each of a block's first `lines` threads reads a sector of a line of its own, `pitch` bytes from the next.
// `sharers` blocks read the same lines. The next step reads the lines that follow.
struct Shape {
  int blocks, sharers, lines, pitch;
  bool cold;
};

__global__ void walk(const char* data, Shape shape, unsigned* cycles) {
  const char* p = data + (size_t(blockIdx.x / shape.sharers) * shape.lines + threadIdx.x) * shape.pitch;
  int stride = shape.pitch == 128 ? shape.blocks / shape.sharers * shape.lines * 128 : 128;
  __shared__ unsigned times[Steps + 1];
#pragma unroll 1
  for (int step = 0; step <= Steps; step++, p += stride) {
    unsigned start = cycle();
    if (threadIdx.x < shape.lines) p += __ldcg((const unsigned*)p);
    if (__syncthreads_or(p == nullptr)) return;
    if (threadIdx.x == 0) times[step] = cycle() - start;
  }
  __syncthreads();
  if (threadIdx.x < Steps) cycles[blockIdx.x * Steps + threadIdx.x] = times[threadIdx.x + 1];
}

__global__ void sweep(const uint4* data, unsigned* sink) {
  if (__ldcg(data + size_t(blockIdx.x) * 1024 + threadIdx.x).x) *sink = 0;
}

int main() {
  char *data = zeroed<char>(DataBytes), *other = zeroed<char>(SweepBytes);
  unsigned* cycles = zeroed<unsigned>(smCount() * Steps);
  std::vector<Shape> shapes;
  for (int lines : {1, 2, 4, 8, 32, 128}) shapes.push_back({8, 1, lines, 8192, true});
  for (int lines : {4, 32, 128}) shapes.push_back({8, 1, lines, 128, true});
  for (int sharers : {1, 8, 32, 128})
    for (int lines : {1, 32, 128}) shapes.push_back({128, sharers, lines, 8192, true});
  for (int sharers : {1, 8, 128})
    for (int lines : {1, 32}) shapes.push_back({128, sharers, lines, 8192, false});
  for (Shape shape : shapes) {
    sweep<<<SweepBytes / 16384, 1024>>>((uint4*)other, cycles);
    for (int run = shape.cold; run < 2; run++) walk<<<shape.blocks, 128>>>(data, shape, cycles);
    finish("walk");
    auto got = fetch(cycles, shape.blocks * Steps);
    std::sort(got.begin(), got.end());
    double sum = 0;
    for (unsigned each : got) sum += each;
    printf("{\"probe\": \"walk\", \"blocks\": %d, \"sharers\": %d, \"lines\": %d, \"pitch\": %d, \"cold\": %s, \"mean\": %.0f, \"percentiles\": {", shape.blocks,
           shape.sharers, shape.lines, shape.pitch, shape.cold ? "true" : "false", sum / got.size());
    for (int percent : {1, 10, 25, 50, 75, 90, 95, 99}) printf("\"%d\": %u%s", percent, got[got.size() * percent / 100], percent < 99 ? ", " : "}}\n");
  }
}
