// Databases, search and graphs.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "../apps/warp.cuh"

namespace cg = cooperative_groups;

// SELECT SUM(price * discount) with ranges on three columns. A column is read only for the rows that still pass.
template <int ITEMS>
static __device__ void revenue(const int* dates, const int* discounts, const int* quantities, const int* prices, unsigned long long* total,
                               int n) {
    __shared__ unsigned long long blockTotal;
    if (threadIdx.x == 0) blockTotal = 0;
    __syncthreads();
    int first = blockIdx.x * blockDim.x * ITEMS + threadIdx.x, discount[ITEMS];
    bool passes[ITEMS];
    auto row = [&](int i) { return first + i * int(blockDim.x); };
    for (int i = 0; i < ITEMS; i++) passes[i] = row(i) < n && unsigned(dates[row(i)] - 730) < 365;
    for (int i = 0; i < ITEMS; i++) discount[i] = passes[i] ? discounts[row(i)] : 0;
    for (int i = 0; i < ITEMS; i++) passes[i] = discount[i] >= 5 && discount[i] <= 7 && quantities[row(i)] < 24;
    int sum = 0;
    for (int i = 0; i < ITEMS; i++) sum += passes[i] ? prices[row(i)] * discount[i] : 0;
    sum = __reduce_add_sync(ALL_LANES, sum);
    if (threadIdx.x % 32 == 0) atomicAdd(&blockTotal, sum);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(total, blockTotal);
}

#define REVENUE(ITEMS)                                                                                                           \
    extern "C" __global__ void revenue_##ITEMS(const int* dates, const int* discounts, const int* quantities, const int* prices, \
                                               unsigned long long* total, int n) {                                               \
        revenue<ITEMS>(dates, discounts, quantities, prices, total, n);                                                          \
    }
REVENUE(4)
REVENUE(8)

// Decodes a column of bit-packed indices into a dictionary.
extern "C" __global__ void unpack_dictionary(const unsigned* __restrict__ packed, const long* __restrict__ dictionary,
                                             long* __restrict__ column, int n, int bits) {
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x) {
        size_t at = size_t(i) * bits;
        column[i] = dictionary[__funnelshift_r(packed[at / 32], packed[at / 32 + 1], at % 32) & (1u << bits) - 1];
    }
}

// Decodes pages of 4096 differences, 256 at a time.
extern "C" __global__ void undo_deltas(const short* __restrict__ deltas, const long* __restrict__ firsts, long* __restrict__ column) {
    __shared__ int sums[8];
    auto block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    long carry = firsts[blockIdx.x];
    for (int at = blockIdx.x * 4096 + threadIdx.x; at < (blockIdx.x + 1) * 4096; at += 256) {
        int running = cg::inclusive_scan(warp, int(deltas[at])), all = 0;
        if (warp.thread_rank() == 31) sums[warp.meta_group_rank()] = running;
        block.sync();
        for (int w = 0; w < 8; w++) {
            if (w < warp.meta_group_rank()) running += sums[w];
            all += sums[w];
        }
        column[at] = carry + running;
        carry += all;
        block.sync();
    }
}

static __device__ unsigned long long mix(unsigned long long x) {
    x = (x ^ x >> 33) * 0xff51afd7ed558ccdull;
    x = (x ^ x >> 33) * 0xc4ceb9fe1a85ec53ull;
    return x ^ x >> 33;
}

// Probes a Bloom filter before a join, and writes a mask of the rows that may match.
extern "C" __global__ void bloom_probe(const unsigned long long* __restrict__ keys, const unsigned* __restrict__ filter, unsigned* masks,
                                       unsigned bits, int probes) {
    int id = global_thread();
    unsigned long long hash = mix(keys[id]);
    bool present = true;
    for (int i = 0; i < probes && present; i++) {
        unsigned bit = __umulhi(unsigned(hash) + i * unsigned(hash >> 32), bits);
        present = filter[bit / 32] >> bit % 32 & 1;
    }
    unsigned mask = __ballot_sync(ALL_LANES, present);
    if (id % 32 == 0) masks[id / 32] = mask;
}

// Scans a list of product-quantised vectors with a query's table of partial distances. Each warp reports its nearest.
extern "C" __global__ void scan_codes(const uint4* __restrict__ codes, const float* __restrict__ tables, const int* __restrict__ lists,
                                      const int* __restrict__ sizes, float* nearest, int capacity, int probes) {
    __shared__ float table[16 * 256];
    for (int i = threadIdx.x; i < 16 * 256; i += blockDim.x) table[i] = tables[blockIdx.x / probes * 16 * 256 + i];
    __syncthreads();
    int list = lists[blockIdx.x];
    float least = INFINITY;
    for (int i = threadIdx.x; i < sizes[list]; i += blockDim.x) {
        uint4 code = codes[list * capacity + i];
        unsigned words[4] = {code.x, code.y, code.z, code.w};
        float distance = 0;
#pragma unroll
        for (int part = 0; part < 16; part++) distance += table[part * 256 + (words[part / 4] >> part % 4 * 8 & 255)];
        least = fminf(least, distance);
    }
    least = -warp_max(-least);
    if (threadIdx.x % 32 == 0) nearest[global_thread() / 32] = least;
}

// Uniform random walks. Each vertex has room for 16 neighbours.
extern "C" __global__ void random_walks(const int* __restrict__ degrees, const int* __restrict__ neighbours, int* __restrict__ walks,
                                        int n, int vertices, int length) {
    int id = global_thread();
    if (id >= n) return;
    int vertex = mix(id) % vertices;
    for (int step = 0; step < length; step++) {
        walks[id * length + step] = vertex;
        vertex = neighbours[vertex * 16 + unsigned(mix(size_t(id) << 32 | step)) % degrees[vertex]];
    }
}

// The attention score of each edge, from the 128 features of its two ends. LANES lanes share an edge.
template <int LANES>
static __device__ void edge_scores(const int* __restrict__ sources, const float4* __restrict__ queries, const float4* __restrict__ keys,
                                   float* __restrict__ scores, int degree) {
    auto group = cg::tiled_partition<LANES>(cg::this_thread_block());
    int edge = global_thread() / LANES, from = sources[edge], to = edge / degree;
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 32; i += LANES) {
        float4 q = queries[to * 32 + i + group.thread_rank()], k = keys[from * 32 + i + group.thread_rank()];
        sum += q.x * k.x + q.y * k.y + q.z * k.z + q.w * k.w;
    }
    sum = cg::reduce(group, sum, cg::plus<float>());
    if (group.thread_rank() == 0) scores[edge] = sum > 0 ? sum : 0.2f * sum;
}

#define EDGE_SCORES(LANES)                                                                                                       \
    extern "C" __global__ void edge_scores_##LANES(const int* sources, const float4* queries, const float4* keys, float* scores, \
                                                   int degree) {                                                                 \
        edge_scores<LANES>(sources, queries, keys, scores, degree);                                                              \
    }
EDGE_SCORES(2)
EDGE_SCORES(4)
EDGE_SCORES(8)
EDGE_SCORES(16)

// The last phase of a round of blocked Floyd-Warshall, on tiles of 32 x 32.
extern "C" __global__ void relax_tiles(int* distances, int n, int round) {
    if (blockIdx.x == round || blockIdx.y == round) return;
    __shared__ int into[32][32], onward[32][32];
    int column = blockIdx.x * 32 + threadIdx.x, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
        into[y][threadIdx.x] = distances[(top + y) * n + round * 32 + threadIdx.x];
        onward[y][threadIdx.x] = distances[(round * 32 + y) * n + column];
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
        int best = distances[(top + y) * n + column];
        for (int k = 0; k < 32; k++) best = min(best, into[y][k] + onward[k][threadIdx.x]);
        distances[(top + y) * n + column] = best;
    }
}
