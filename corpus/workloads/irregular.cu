// Kernels whose addresses and trip counts depend on their data.
#include "../apps/warp.cuh"

// The lanes that hold the same key add once.
extern "C" __global__ void match_histogram(const unsigned* keys, unsigned* counts, int n) {
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x) {
        unsigned key = keys[i] & 255, peers = __match_any_sync(ALL_LANES, key);
        if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&bins[key], __popc(peers));
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

// A stable sort of each tile of 2048 keys by one digit of four bits.
extern "C" __global__ void radix_step(const unsigned* keys, unsigned* sorted, int shift) {
    constexpr int WARPS = 8, EACH = 8, DIGITS = 16;
    __shared__ int counts[DIGITS][WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, tile = blockIdx.x * WARPS * 32 * EACH;
    if (lane < DIGITS) counts[lane][warp] = 0;
    __syncwarp();
    unsigned key[EACH];
    int rank[EACH];
    for (int i = 0; i < EACH; i++) key[i] = keys[tile + (warp * EACH + i) * 32 + lane];
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        unsigned digit = key[i] >> shift & DIGITS - 1, peers = __match_any_sync(ALL_LANES, digit);
        int before = __popc(peers & (1u << lane) - 1);
        rank[i] = counts[digit][warp] + before;
        __syncwarp();
        if (before == 0) counts[digit][warp] += __popc(peers);
        __syncwarp();
    }
    __syncthreads();
    if (warp == 0) {
        int* own = &counts[0][0] + 4 * lane;
        int sum = own[0] + own[1] + own[2] + own[3], running = sum;
        for (int step = 1; step < 32; step *= 2) {
            int below = __shfl_up_sync(ALL_LANES, running, step);
            if (lane >= step) running += below;
        }
        running -= sum;
        for (int i = 0; i < 4; i++) {
            int count = own[i];
            own[i] = running;
            running += count;
        }
    }
    __syncthreads();
    for (int i = 0; i < EACH; i++) sorted[tile + counts[key[i] >> shift & DIGITS - 1][warp] + rank[i]] = key[i];
}

extern "C" __global__ void weighted_histogram(const float* x, const float* weights, float* sums, int n, int size) {
    extern __shared__ float shares[];
    for (int i = threadIdx.x; i < size; i += blockDim.x) shares[i] = 0;
    __syncthreads();
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&shares[int(x[i] * size)], weights[i]);
    __syncthreads();
    for (int i = threadIdx.x; i < size; i += blockDim.x) atomicAdd(&sums[i], shares[i]);
}

// No atomic multiplies, so each update is retried until its compare-and-swap succeeds.
extern "C" __global__ void scatter_product(const int* index, const float* factors, float* products, int n) {
    int i = global_thread();
    if (i >= n) return;
    unsigned* target = reinterpret_cast<unsigned*>(products + index[i]);
    float factor = factors[i];
    unsigned seen = *reinterpret_cast<volatile unsigned*>(target), expected;
    do {
        expected = seen;
        seen = atomicCAS(target, expected, __float_as_uint(__uint_as_float(expected) * factor));
    } while (seen != expected);
}

// Row r starts at r * mean + shifts[r], so that random shifts give packed rows of uneven length.
extern "C" __global__ void csr_row_per_thread(const int* shifts, const int* columns, const float* values, const float* x, float* y,
                                              int rows, int mean) {
    int row = global_thread();
    if (row >= rows) return;
    float sum = 0;
    for (int at = row * mean + shifts[row], end = (row + 1) * mean + shifts[row + 1]; at < end; at++) sum += values[at] * x[columns[at]];
    y[row] = sum;
}

// A warp averages the 64 features of a vertex's neighbours.
extern "C" __global__ void neighbour_mean(const int* __restrict__ shifts, const int* __restrict__ neighbours,
                                          const float2* __restrict__ features, float2* __restrict__ means, int mean) {
    int vertex = global_thread() / 32, lane = threadIdx.x % 32;
    int first = vertex * mean + shifts[vertex], end = (vertex + 1) * mean + shifts[vertex + 1];
    float2 sum = {0, 0};
    for (int at = first; at < end; at++) {
        float2 feature = features[neighbours[at] * 32 + lane];
        sum.x += feature.x;
        sum.y += feature.y;
    }
    float share = 1.0f / max(end - first, 1);
    means[vertex * 32 + lane] = {sum.x * share, sum.y * share};
}

struct Particle {
    float position[3], velocity[3], age;
    int cell;
    float charge;
};

extern "C" __global__ void emit_particles(const float* angles, Particle* particles, int n) {
    int i = global_thread();
    if (i >= n) return;
    float a = angles[i], b = 1 - a * a;
    particles[i] = {{a, b, a * b}, {-b, a, 0.5f}, 0, i / 64, i % 2 ? 1.0f : -1.0f};
}

extern "C" __global__ void interleave_planes(const unsigned char* planes, unsigned char* pixels, int n) {
    int i = global_thread();
    if (i >= n) return;
    for (int channel = 0; channel < 3; channel++) pixels[3 * i + channel] = planes[channel * n + i];
}

// Writes one channel of a recording whose samples are interleaved.
extern "C" __global__ void insert_channel(const float* samples, short* frames, int n, int channels, int channel) {
    int i = global_thread();
    if (i < n) frames[i * channels + channel] = __float2int_rn(samples[i] * 32767);
}
