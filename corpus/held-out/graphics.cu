// Rendering, reconstruction and computer vision.
#include <cuda_fp16.h>

#include "../apps/warp.cuh"

// Fan-beam backprojection. A thread shares each view's geometry between several slices.
template <int SLICES>
static __device__ void backproject(const float* __restrict__ sinogram, const float2* __restrict__ directions, float* __restrict__ volume,
                                   int side, int views, int bins) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, first = blockIdx.z * SLICES;
    float u = float(x) / side - 0.5f, v = float(y) / side - 0.5f, sums[SLICES] = {};
    for (int view = 0; view < views; view++) {
        float2 d = directions[view];
        float zoom = __fdividef(3, 3 + u * d.x + v * d.y), place = (0.5f + 0.6f * zoom * (v * d.x - u * d.y)) * (bins - 1);
        int bin = int(place);
        for (int s = 0; s < SLICES; s++) {
            const float* p = sinogram + ((first + s) * views + view) * bins + bin;
            sums[s] += zoom * zoom * (p[0] + (place - bin) * (p[1] - p[0]));
        }
    }
    for (int s = 0; s < SLICES; s++) volume[((first + s) * side + y) * side + x] = sums[s];
}

#define BACKPROJECT(SLICES)                                                                                                              \
    extern "C" __global__ void backproject_##SLICES(const float* sinogram, const float2* directions, float* volume, int side, int views, \
                                                    int bins) {                                                                          \
        backproject<SLICES>(sinogram, directions, volume, side, views, bins);                                                            \
    }
BACKPROJECT(2)
BACKPROJECT(4)
BACKPROJECT(8)

// Blends each tile's Gaussians from front to back, until its pixels are opaque.
extern "C" __global__ void __launch_bounds__(256) splat_tiles(const int* __restrict__ counts, const int* __restrict__ lists,
                                                              const float2* __restrict__ centres, const float4* __restrict__ conics,
                                                              const float* __restrict__ colours, float* __restrict__ image, int most) {
    __shared__ int ids[256];
    __shared__ float2 centre[256];
    __shared__ float4 conic[256];
    int tile = blockIdx.y * gridDim.x + blockIdx.x, rank = threadIdx.y * 16 + threadIdx.x, count = counts[tile];
    float clear = 1, colour[3] = {};
    for (int start = 0; start < count && __syncthreads_or(clear > 1e-4f); start += 256) {
        if (start + rank < count) {
            int id = ids[rank] = lists[tile * most + start + rank];
            centre[rank] = centres[id];
            conic[rank] = conics[id];
        }
        __syncthreads();
        for (int j = 0; clear > 1e-4f && j < min(256, count - start); j++) {
            float dx = centre[j].x - threadIdx.x, dy = centre[j].y - threadIdx.y;
            float4 c = conic[j];
            float alpha = 4 * c.w * __expf(-0.5f * (c.x * dx * dx + c.z * dy * dy) - 0.2f * c.y * dx * dy) - 1 / 255.0f;
            if (alpha <= 0) continue;
            for (int k = 0; k < 3; k++) colour[k] += colours[3 * ids[j] + k] * alpha * clear;
            clear *= 1 - alpha;
        }
    }
    int width = gridDim.x * 16, pixel = (blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x;
    for (int k = 0; k < 3; k++) image[k * width * gridDim.y * 16 + pixel] = colour[k] + clear;
}

// The multiresolution hash encoding of a neural field; blockIdx.y is the level.
extern "C" __global__ void hash_encode(const float* __restrict__ points, const half2* __restrict__ tables, half2* __restrict__ features,
                                       int n, unsigned entries) {
    int id = global_thread(), level = blockIdx.y;
    float resolution = (16 + level % 2 * 7) << level / 2, within[3];
    unsigned cell[3];
    for (int k = 0; k < 3; k++) {
        float place = points[3 * id + k] * resolution;
        cell[k] = place;
        within[k] = place - cell[k];
    }
    float2 sum = {};
    for (int corner = 0; corner < 8; corner++) {
        unsigned hash = cell[0] + (corner & 1) ^ (cell[1] + (corner >> 1 & 1)) * 2654435761u ^ (cell[2] + (corner >> 2)) * 805459861u;
        float weight = 1;
        for (int k = 0; k < 3; k++) weight *= corner >> k & 1 ? within[k] : 1 - within[k];
        float2 entry = __half22float2(tables[level * entries + hash % entries]);
        sum = {sum.x + weight * entry.x, sum.y + weight * entry.y};
    }
    features[level * n + id] = __float22half2_rn(sum);
}

// Linear blend skinning with four bones for each vertex.
extern "C" __global__ void skin_vertices(const float3* __restrict__ rest, const uchar4* __restrict__ joints,
                                         const float4* __restrict__ weights, const float4* __restrict__ bones, float3* __restrict__ posed,
                                         int n) {
    int id = global_thread();
    if (id >= n) return;
    float3 p = rest[id];
    uchar4 j = joints[id];
    float4 w = weights[id];
    auto row = [&](int r) {
        auto moved = [&](int joint) {
            float4 m = bones[3 * joint + r];
            return m.x * p.x + m.y * p.y + m.z * p.z + m.w;
        };
        return (w.x * moved(j.x) + w.y * moved(j.y) + w.z * moved(j.z) + w.w * moved(j.w)) / (w.x + w.y + w.z + w.w);
    };
    posed[id] = {row(0), row(1), row(2)};
}

// One pass of jump flooding: each pixel takes the nearest of the seeds that nine pixels know.
extern "C" __global__ void jump_flood(const short2* __restrict__ seeds, short2* __restrict__ nearest, int side, int jump) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, least = INT_MAX;
    short2 best = {-1, -1};
    for (int v = y - jump; v <= y + jump; v += jump) {
        for (int u = x - jump; u <= x + jump; u += jump) {
            if (u < 0 || v < 0 || u >= side || v >= side) continue;
            short2 seed = seeds[v * side + u];
            int distance = (seed.x - x) * (seed.x - x) + (seed.y - y) * (seed.y - y);
            if (seed.x >= 0 && distance < least) {
                least = distance;
                best = seed;
            }
        }
    }
    nearest[y * side + x] = best;
}

// Semi-global matching from left to right. A warp walks a row, with two of the 64 disparities in each lane.
extern "C" __global__ void stereo_paths(const unsigned* __restrict__ left, const unsigned* __restrict__ right, uchar2* __restrict__ costs,
                                        int width, int small, int large) {
    int row = global_thread() / 32 * width, lane = threadIdx.x % 32, even = 0, odd = 0;
    for (int x = 0; x < width; x++) {
        unsigned census = left[row + x];
        int least = __reduce_min_sync(ALL_LANES, min(even, odd));
        int below = __shfl_up_sync(ALL_LANES, odd, 1), above = __shfl_down_sync(ALL_LANES, even, 1);
        auto step = [&](int disparity, int same, int beside) {
            return __popc(census ^ right[row + max(x - disparity, 0)]) + min(min(same, beside + small), least + large) - least;
        };
        int next = step(2 * lane, even, min(below, odd));
        odd = step(2 * lane + 1, odd, min(even, above));
        even = next;
        costs[(row + x) * 32 + lane] = make_uchar2(even, odd);
    }
}

// Farthest-point sampling. A block takes one cloud.
extern "C" __global__ void __launch_bounds__(512) farthest_points(const float* __restrict__ clouds, float* __restrict__ gaps,
                                                                  int* __restrict__ picked, int n, int picks) {
    __shared__ unsigned long long leaders[2][16];
    const float* points = clouds + blockIdx.x * n * 3;
    gaps += blockIdx.x * n;
    int last = 0;
    for (int pick = 0; pick < picks; pick++) {
        if (threadIdx.x == 0) picked[blockIdx.x * picks + pick] = last;
        float x = points[3 * last], y = points[3 * last + 1], z = points[3 * last + 2];
        unsigned long long best = 0;
        for (int i = threadIdx.x; i < n; i += blockDim.x) {
            float dx = points[3 * i] - x, dy = points[3 * i + 1] - y, dz = points[3 * i + 2] - z;
            float gap = gaps[i] = fminf(gaps[i], fmaf(dx, dx, fmaf(dy, dy, dz * dz)));
            best = max(best, (unsigned long long)__float_as_uint(gap) << 32 | i);
        }
        for (int step = 16; step > 0; step /= 2) best = max(best, __shfl_down_sync(ALL_LANES, best, step));
        if (threadIdx.x % 32 == 0) leaders[pick % 2][threadIdx.x / 32] = best;
        __syncthreads();
        for (unsigned long long leader : leaders[pick % 2]) best = max(best, leader);
        last = unsigned(best);
    }
}

// Finds each 256-bit descriptor's nearest by Hamming distance. LANES lanes share a query, and the candidates pass through a tile.
template <int LANES>
static __device__ void match_descriptors(const uint4* __restrict__ queries, const uint4* __restrict__ candidates, unsigned* matches,
                                         int n) {
    __shared__ uint4 tile[2][128];
    int query = global_thread() / LANES;
    uint4 low = queries[2 * query], high = queries[2 * query + 1];
    auto distance = [](uint4 a, uint4 b) { return __popc(a.x ^ b.x) + __popc(a.y ^ b.y) + __popc(a.z ^ b.z) + __popc(a.w ^ b.w); };
    unsigned best = ~0u;
    for (int start = 0; start < n; start += 128) {
        __syncthreads();
        tile[threadIdx.x % 2][threadIdx.x / 2] = candidates[2 * start + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int i = threadIdx.x % LANES; i < 128; i += LANES) {
            best = min(best, unsigned(distance(low, tile[0][i]) + distance(high, tile[1][i])) << 16 | start + i);
        }
    }
    for (int step = LANES / 2; step > 0; step /= 2) best = min(best, __shfl_xor_sync(ALL_LANES, best, step));
    if (threadIdx.x % LANES == 0) matches[query] = best;
}

#define MATCH_DESCRIPTORS(LANES)                                                                                                    \
    extern "C" __global__ void match_descriptors_##LANES(const uint4* queries, const uint4* candidates, unsigned* matches, int n) { \
        match_descriptors<LANES>(queries, candidates, matches, n);                                                                  \
    }
MATCH_DESCRIPTORS(8)
MATCH_DESCRIPTORS(16)
MATCH_DESCRIPTORS(32)
