// Linear algebra, signals, graphs and geometry.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "warp.cuh"

namespace cg = cooperative_groups;

// A 64 x 64 tile, with the next slice fetched into registers while this one is multiplied.
extern "C" __global__ void __launch_bounds__(256) gemm_prefetch(float* c, const float4* a, const float4* b, int n) {
    __shared__ float as[16][64], bs[16][64];
    int t = threadIdx.x, tx = t % 16, ty = t / 16, quads = n / 4;
    const float4 *from_a = a + (blockIdx.y * 64 + t / 4) * quads + t % 4, *from_b = b + ty * quads + blockIdx.x * 16 + tx;
    float4 next_a = *from_a, next_b = *from_b;
    float sum[4][4] = {};
    for (int k0 = 0; k0 < n; k0 += 16) {
        as[t % 4 * 4][t / 4] = next_a.x, as[t % 4 * 4 + 1][t / 4] = next_a.y;
        as[t % 4 * 4 + 2][t / 4] = next_a.z, as[t % 4 * 4 + 3][t / 4] = next_a.w;
        reinterpret_cast<float4*>(bs[ty])[tx] = next_b;
        __syncthreads();
        if (k0 + 16 < n) next_a = *(from_a += 4), next_b = *(from_b += 16 * quads);
#pragma unroll
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sum[i][j] += as[k][ty * 4 + i] * bs[k][tx * 4 + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) c[(blockIdx.y * 64 + ty * 4 + i) * n + blockIdx.x * 64 + tx * 4 + j] = sum[i][j];
}

extern "C" __global__ void depthwise(half* out, const half* in, const half* weights, int size, int channels) {
    int i = global_thread(), c = i % channels, x = i / channels % size, y = i / channels / size;
    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k < 25; k++) {
        int u = x + k % 5 - 2, v = y + k / 5 - 2;
        if (u >= 0 && u < size && v >= 0 && v < size)
            sum += __half2float(in[(v * size + u) * channels + c]) * __half2float(weights[k * channels + c]);
    }
    out[i] = __float2half(fminf(fmaxf(sum, 0.0f), 6.0f));
}

extern "C" __global__ void im2col(float* out, const float* in, int size, int window) {
    int i = global_thread(), pooled = size - window + 1, area = pooled * pooled;
    int x = i % pooled, y = i / pooled % pooled, tap = i / area % (window * window), channel = i / area / (window * window);
    out[i] = in[(channel * size + y + tap / window) * size + x + tap % window];
}

// One step of decoding: a block per head scores every cached key, then mixes the values.
extern "C" __global__ void decode_attention(float* out, const __nv_bfloat16* q, const __nv_bfloat16* k, const __nv_bfloat16* v, int length) {
    constexpr int D = 64;
    extern __shared__ float weights[];
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int head = blockIdx.x * length * D;
    float2 query = __bfloat1622float2(reinterpret_cast<const __nv_bfloat162*>(q + blockIdx.x * D)[warp.thread_rank()]);
    for (int j = warp.meta_group_rank(); j < length; j += warp.meta_group_size()) {
        float2 key = __bfloat1622float2(reinterpret_cast<const __nv_bfloat162*>(k + head + j * D)[warp.thread_rank()]);
        float score = cg::reduce(warp, query.x * key.x + query.y * key.y, cg::plus<float>());
        if (warp.thread_rank() == 0) weights[j] = __expf(0.125f * score);
    }
    __syncthreads();
    if (threadIdx.x >= D) return;
    float sum = 0.0f, total = 0.0f;
    for (int j = 0; j < length; j++) sum += weights[j] * __bfloat162float(v[head + j * D + threadIdx.x]), total += weights[j];
    out[blockIdx.x * D + threadIdx.x] = sum / total;
}

// Philox-style rounds decide which of four values to drop.
extern "C" __global__ void dropout(float4* values, unsigned seed, unsigned threshold, float scale) {
    uint4 c = make_uint4(global_thread(), 0, 0, 0);
    for (unsigned round = 0, key = seed; round < 10; round++, key += 0x9e3779b9u)
        c = make_uint4(__umulhi(0xcd9e8d57u, c.z) ^ c.y ^ key, 0xcd9e8d57u * c.z, __umulhi(0xd2511f53u, c.x) ^ c.w ^ ~key, 0xd2511f53u * c.x);
    float4 v = values[global_thread()];
    auto kept = [&](float x, unsigned random) { return random < threshold ? 0.0f : x * scale; };
    values[global_thread()] = make_float4(kept(v.x, c.x), kept(v.y, c.y), kept(v.z, c.z), kept(v.w, c.w));
}

// One block per row: its largest magnitude sets the scale of its 8-bit values.
extern "C" __global__ void quantise(char4* out, float* scales, const float4* in, int quads) {
    __shared__ unsigned largest;
    if (threadIdx.x == 0) largest = 0;
    __syncthreads();
    const float4* row = in + blockIdx.x * quads;
    float top = 0.0f;
    for (int i = threadIdx.x; i < quads; i += 128) top = fmaxf(top, fmaxf(fmaxf(fabsf(row[i].x), fabsf(row[i].y)), fmaxf(fabsf(row[i].z), fabsf(row[i].w))));
    atomicMax(&largest, __float_as_uint(top));
    __syncthreads();
    float scale = 127.0f / __uint_as_float(largest);
    for (int i = threadIdx.x; i < quads; i += 128)
        out[blockIdx.x * quads + i] = make_char4(rintf(row[i].x * scale), rintf(row[i].y * scale), rintf(row[i].z * scale), rintf(row[i].w * scale));
    if (threadIdx.x == 0) scales[blockIdx.x] = scale;
}

extern "C" __global__ void box27(float* __restrict__ out, const float* __restrict__ in, int n) {
    int x = global_thread() + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1, z = blockIdx.z + 1;
    if (x >= n - 1 || y >= n - 1) return;
    float sum = 0.0f;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) sum += in[((z + dz) * n + y + dy) * n + x + dx] / (1 << dx * dx + dy * dy + dz * dz);
    out[(z * n + y) * n + x] = sum;
}

// Cholesky factors of 32 x 32 matrices in shared memory, a thread per row.
extern "C" __global__ void cholesky(float* matrices) {
    __shared__ float m[32][33];
    int t = threadIdx.x;
    float* own = matrices + blockIdx.x * 1024;
    for (int r = 0; r < 32; r++) m[r][t] = own[r * 32 + t] + (r == t ? 32.0f : 0.0f);
    for (int k = 0; k < 32; k++) {
        __syncthreads();
        float column = m[t][k] * rsqrtf(m[k][k]);
        __syncthreads();
        if (t >= k) m[t][k] = column;
        __syncthreads();
        for (int j = k + 1; j <= t; j++) m[t][j] -= column * m[j][k];
    }
    __syncthreads();
    for (int r = 0; r < 32; r++) own[r * 32 + t] = m[r][t];
}

extern "C" __global__ void fir(float* out, const float* in, const float* taps, int count) {
    extern __shared__ float window[];
    for (int i = threadIdx.x; i < blockDim.x + count; i += blockDim.x) window[i] = in[blockIdx.x * blockDim.x + i];
    __syncthreads();
    float sum = 0.0f;
    for (int j = 0; j < count; j++) sum += taps[j] * window[threadIdx.x + j];
    out[global_thread()] = sum;
}

extern "C" __global__ void crc32(unsigned* out, const unsigned* words, int count) {
    __shared__ unsigned table[256];
    unsigned entry = threadIdx.x, crc = ~0u;
    for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? 0xedb88320u : 0);
    table[threadIdx.x] = entry;
    __syncthreads();
    for (int j = 0; j < count; j++) {
        crc ^= words[j * gridDim.x * blockDim.x + global_thread()];
        for (int byte = 0; byte < 4; byte++) crc = crc >> 8 ^ table[crc & 255];
    }
    out[global_thread()] = ~crc;
}

extern "C" __global__ void page_rank(float* next, const float* rank, const int* degree, const int* edges, int stride) {
    int v = global_thread();
    float sum = 0.0f;
    for (int e = 0; e < degree[v]; e++) {
        int from = edges[v * stride + e];
        sum += rank[from] / degree[from];
    }
    next[v] = 0.15f + 0.85f * sum;
}

// A forest of complete trees stored as heaps.
extern "C" __global__ void decision_forest(float* out, const float* samples, const int* feature, const float* threshold, int trees, int depth) {
    const float* sample = samples + global_thread() * 16;
    float sum = 0.0f;
    for (int tree = 0; tree < trees; tree++) {
        int base = tree << (depth + 1), node = 1;
        for (int level = 0; level < depth; level++) node = 2 * node + (sample[feature[base + node]] > threshold[base + node]);
        sum += threshold[base + node];
    }
    out[global_thread()] = sum;
}

// Each box marks which of a tile of 64 others it overlaps.
extern "C" __global__ void overlap_mask(unsigned long long* mask, const float4* boxes, float limit) {
    __shared__ float4 tile[64];
    tile[threadIdx.x] = boxes[blockIdx.y * 64 + threadIdx.x];
    __syncthreads();
    float4 a = boxes[global_thread()];
    unsigned long long bits = 0;
    for (int j = 0; j < 64; j++) {
        float4 b = tile[j];
        float width = fminf(a.x + a.z, b.x + b.z) - fmaxf(a.x, b.x), height = fminf(a.y + a.w, b.y + b.w) - fmaxf(a.y, b.y);
        if (width > 0.0f && height > 0.0f && __fmul_rn(width, height) > __fmul_rn(limit, fmaf(a.z, a.w, __fmul_rn(b.z, b.w)))) bits |= 1ull << j;
    }
    mask[global_thread() * gridDim.y + blockIdx.y] = bits;
}

// A bitonic network on 128 keys per warp, held in registers.
extern "C" __global__ void warp_sort(int4* keys) {
    int4 loaded = keys[global_thread()];
    int v[4] = {loaded.x, loaded.y, loaded.z, loaded.w}, lane = threadIdx.x % 32;
    for (int size = 2; size <= 128; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2) {
            int other[4];
            for (int j = 0; j < 4; j++) other[j] = stride >= 4 ? __shfl_xor_sync(ALL_LANES, v[j], stride / 4) : stride == 2 ? v[j ^ 2] : v[j ^ 1];
            for (int j = 0; j < 4; j++) v[j] = !((lane * 4 + j) & size) == !((lane * 4 + j) & stride) ? min(v[j], other[j]) : max(v[j], other[j]);
        }
    keys[global_thread()] = make_int4(v[0], v[1], v[2], v[3]);
}

extern "C" __global__ void harris(float* out, const float* in, int width, int height) {
    __shared__ float tile[20][20];
    int tx = threadIdx.x, ty = threadIdx.y;
    for (int y = ty; y < 20; y += 16)
        for (int x = tx; x < 20; x += 16)
            tile[y][x] = in[min(max((int)blockIdx.y * 16 + y - 2, 0), height - 1) * width + min(max((int)blockIdx.x * 16 + x - 2, 0), width - 1)];
    __syncthreads();
    float xx = 0.0f, xy = 0.0f, yy = 0.0f;
    for (int y = ty + 1; y <= ty + 3; y++)
        for (int x = tx + 1; x <= tx + 3; x++) {
            float gx = tile[y][x + 1] - tile[y][x - 1], gy = tile[y + 1][x] - tile[y - 1][x];
            xx += gx * gx, xy += gx * gy, yy += gy * gy;
        }
    out[(blockIdx.y * 16 + ty) * width + global_thread()] = xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
}

extern "C" __global__ void tone_map(float* out, const float* in, float exposure, float gamma) {
    const float* p = in + 3 * global_thread();
    float light = exposure * (0.2126f * p[0] + 0.7152f * p[1] + 0.0722f * p[2]), gain = log1pf(light) / (light + 0.01f);
    for (int c = 0; c < 3; c++) {
        float v = p[c] * gain;
        out[3 * global_thread() + c] = v <= 0.1f ? 2.0f * v : powf(v, gamma);
    }
}

extern "C" __global__ void trace_spheres(float* out, const float4* spheres, int count, int width) {
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = (float)x / width, v = (float)y / width, scale = rsqrtf(u * u + v * v + 1.0f), light = 0.0f;
    for (int s = 0; s < count; s++) {
        float4 c = spheres[s];
        float along = (c.x * u + c.y * v + c.z + 1.0f) * scale;
        float inside = along * along - (c.x * c.x + c.y * c.y + (c.z + 1.0f) * (c.z + 1.0f)) + 0.1f * c.w;
        if (inside > 0.0f) light += inside * sqrtf(inside) * __expf(-along);
    }
    out[y * width + x] = light;
}

// A cyclic Jacobi sweep on a symmetric 6 x 6 matrix per thread, under a cap on registers.
extern "C" __global__ void __launch_bounds__(256, 8) jacobi_sweep(float* matrices, int sweeps) {
    constexpr int N = 6;
    float m[N][N];
    int threads = gridDim.x * blockDim.x;
    for (int i = 0; i < N * N; i++) m[i / N][i % N] = matrices[i * threads + global_thread()] + (i / N == i % N ? 4.0f * (i / N) : 0.0f);
    for (int sweep = 0; sweep < sweeps; sweep++)
#pragma unroll
        for (int p = 0; p < N - 1; p++) {
            float t = __fdividef(m[p][p + 1], m[p + 1][p + 1] - m[p][p]), c = rsqrtf(1.0f + t * t), s = t * c;
            for (int k = 0; k < N; k++) {
                float first = m[p][k];
                m[p][k] = c * first - s * m[p + 1][k], m[p + 1][k] = s * first + c * m[p + 1][k];
            }
            for (int k = 0; k < N; k++) {
                float first = m[k][p];
                m[k][p] = c * first - s * m[k][p + 1], m[k][p + 1] = s * first + c * m[k][p + 1];
            }
        }
    for (int i = 0; i < N * N; i++) matrices[i * threads + global_thread()] = m[i / N][i % N];
}
