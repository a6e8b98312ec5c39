// The latency of each memory space. One thread follows a chain in which each load gives the next
// index, so no load can start before the last has ended.
#include <cstdio>

constexpr int STEPS = 256;

__constant__ unsigned constant_links[64];

// Goes round the chain once to warm the caches, if asked, and then times it.
template <typename Next>
static __device__ void chase(const char* space, unsigned* sink, bool warm, Next next) {
    unsigned at = *sink;
    long long cycles = 0;
#pragma unroll 1
    for (int round = warm ? 0 : 1; round < 2; round++) {
        long long start = clock64();
#pragma unroll 16
        for (int step = 0; step < STEPS; step++) at = next(at);
        *sink = at;
        cycles = clock64() - start;
    }
    *sink = 0;
    printf("%-9s %5d cycles\n", space, int(cycles / STEPS));
}

// In l1, l2, dram and host, element i holds i + 64, modulo the count: each step is a new line.
extern "C" __global__ void latency(unsigned* sink, const unsigned* l1, const unsigned* l2, const unsigned* dram,
                                   const unsigned* host, cudaTextureObject_t texture) {
    __shared__ unsigned shared_links[64];
    unsigned local_links[64];
    for (int i = 0; i < 64; i++) shared_links[i] = local_links[i] = constant_links[i];

    chase("register", sink, true, [](unsigned at) { return at * at + 1; });
    chase("shared", sink, true, [&](unsigned at) { return shared_links[at]; });
    chase("constant", sink, true, [](unsigned at) { return constant_links[at]; });
    chase("local", sink, true, [&](unsigned at) { return local_links[at]; });
    chase("L1", sink, true, [=](unsigned at) { return __ldca(l1 + at); });
    chase("texture", sink, true, [=](unsigned at) { return tex1Dfetch<unsigned>(texture, at); });
    chase("L2", sink, true, [=](unsigned at) { return __ldcg(l2 + at); });
    chase("DRAM", sink, false, [=](unsigned at) { return __ldcg(dram + at); });
    chase("host", sink, false, [=](unsigned at) { return __ldcg(host + at); });
}
