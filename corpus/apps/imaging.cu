// Filters and transforms of images.

#include "warp.cuh"

static __device__ int clamped(int v, int size) { return min(max(v, 0), size - 1); }
static __device__ int global_row() { return blockIdx.y * blockDim.y + threadIdx.y; }

extern "C" __global__ void sobel(unsigned char* out, const unsigned char* in, int width, int height) {
    int x = global_thread(), y = global_row();
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    auto p = [&](int dx, int dy) { return (int)in[(y + dy) * width + x + dx]; };
    int gx = p(1, -1) + 2 * p(1, 0) + p(1, 1) - p(-1, -1) - 2 * p(-1, 0) - p(-1, 1);
    int gy = p(-1, 1) + 2 * p(0, 1) + p(1, 1) - p(-1, -1) - 2 * p(0, -1) - p(1, -1);
    out[y * width + x] = min(255, (int)sqrtf(gx * gx + gy * gy));
}

extern "C" __global__ void median(unsigned char* out, const unsigned char* in, int width, int height) {
    int x = global_thread(), y = global_row();
    unsigned char window[9];
    for (int i = 0; i < 9; i++) window[i] = in[clamped(y + i / 3 - 1, height) * width + clamped(x + i % 3 - 1, width)];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++)
            if (window[j] < window[i]) {
                unsigned char held = window[i];
                window[i] = window[j], window[j] = held;
            }
    out[y * width + x] = window[4];
}

extern "C" __global__ void bilateral(float* out, const float* in, int width, int height, int radius, float range) {
    int x = global_thread(), y = global_row();
    float centre = in[y * width + x], sum = 0.0f, total = 0.0f;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            float v = in[clamped(y + dy, height) * width + clamped(x + dx, width)];
            float weight = expf(-(dx * dx + dy * dy) * 0.125f - (v - centre) * (v - centre) / range);
            sum += weight * v, total += weight;
        }
    out[y * width + x] = sum / total;
}

// Bilinear resampling of RGBA pixels into normalised planes.
extern "C" __global__ void resize(float* out, const uchar4* in, int from, int to) {
    int x = global_thread(), y = global_row();
    float ratio = (float)from / to, u = (x + 0.5f) * ratio - 0.5f, v = (y + 0.5f) * ratio - 0.5f;
    int left = floorf(u), top = floorf(v);
    float3 sum = {};
    for (int corner = 0; corner < 4; corner++) {
        uchar4 p = in[clamped(top + corner / 2, from) * from + clamped(left + corner % 2, from)];
        float weight = (corner % 2 ? u - left : 1 - u + left) * (corner / 2 ? v - top : 1 - v + top);
        sum.x += weight * p.x, sum.y += weight * p.y, sum.z += weight * p.z;
    }
    out[y * to + x] = sum.x / 255, out[(to + y) * to + x] = sum.y / 255, out[(2 * to + y) * to + x] = sum.z / 255;
}

__constant__ float basis[64];

extern "C" __global__ void dct8x8(float* out, const float* in, int width) {
    __shared__ float pixels[8][32], rows[8][32];
    int tx = threadIdx.x, ty = threadIdx.y, at = global_row() * width + global_thread();
    pixels[ty][tx] = in[at] - 128.0f;
    __syncthreads();
    float sum = 0.0f;
    for (int k = 0; k < 8; k++) sum += pixels[ty][(tx & ~7) + k] * basis[tx % 8 * 8 + k];
    rows[ty][tx] = sum;
    __syncthreads();
    sum = 0.0f;
    for (int k = 0; k < 8; k++) sum += rows[k][tx] * basis[ty * 8 + k];
    out[at] = sum;
}

// Packed RGB to planar YUV 4:2:0, four pixels per thread.
extern "C" __global__ void rgb_to_yuv(unsigned char* luma, uchar2* chroma, const unsigned char* rgb, int width) {
    int x = global_thread(), y = global_row(), r = 0, g = 0, b = 0;
    for (int i = 0; i < 4; i++) {
        int at = (2 * y + i / 2) * width + 2 * x + i % 2;
        const unsigned char* p = rgb + 3 * at;
        luma[at] = ((66 * p[0] + 129 * p[1] + 25 * p[2] + 128) >> 8) + 16;
        r += p[0], g += p[1], b += p[2];
    }
    chroma[y * width / 2 + x] = make_uchar2((-38 * r - 74 * g + 112 * b) / 1024 + 128, (112 * r - 94 * g - 18 * b) / 1024 + 128);
}

__constant__ float taps[17];

// The row pass of a separable blur, four outputs per thread.
extern "C" __global__ void blur_rows(float* out, const float* in, int width) {
    __shared__ float line[4][32 * 6];
    int tx = threadIdx.x, ty = threadIdx.y, first = blockIdx.x * 128 - 32 + tx, row = global_row() * width;
    for (int i = 0; i < 6; i++) line[ty][tx + 32 * i] = first + 32 * i >= 0 && first + 32 * i < width ? in[row + first + 32 * i] : 0.0f;
    __syncthreads();
    for (int i = 1; i < 5; i++) {
        float sum = 0.0f;
        for (int j = -8; j <= 8; j++) sum += taps[8 - j] * line[ty][tx + 32 * i + j];
        out[row + first + 32 * i] = sum;
    }
}

// Motion search: a block per 16 x 16 macroblock, a thread per candidate.
extern "C" __global__ void block_match(unsigned* best, const unsigned char* frame, const unsigned char* reference, int size) {
    __shared__ unsigned char wanted[16][16], area[32][32];
    int tx = threadIdx.x, ty = threadIdx.y, x = global_thread(), y = global_row();
    wanted[ty][tx] = frame[y * size + x];
    for (int i = 0; i < 4; i++)
        area[ty + i / 2 * 16][tx + i % 2 * 16] = reference[clamped(y - 8 + i / 2 * 16, size) * size + clamped(x - 8 + i % 2 * 16, size)];
    __syncthreads();
    unsigned sum = 0;
    for (int j = 0; j < 16; j++)
        for (int i = 0; i < 16; i++) sum += abs(wanted[j][i] - area[ty + j][tx + i]);
    atomicMin(best + blockIdx.y * gridDim.x + blockIdx.x, sum << 8 | ty << 4 | tx);
}

// The explicit roundings keep the chaotic orbit the same under any compiler.
extern "C" __global__ void mandelbrot(int* out, int width, float step, int limit) {
    int x = global_thread(), y = global_row(), n = 0;
    float cr = fmaf(x, step, -2.0f), ci = fmaf(y, step, -1.25f), zr = 0.0f, zi = 0.0f;
    while (n < limit && fmaf(zr, zr, __fmul_rn(zi, zi)) < 4.0f) {
        float next = fmaf(zr, zr, fmaf(-zi, zi, cr));
        zi = fmaf(__fadd_rn(zr, zr), zi, ci);
        zr = next;
        n++;
    }
    out[y * width + x] = n;
}
