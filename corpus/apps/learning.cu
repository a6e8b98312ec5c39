// Layers and optimisers of neural networks, in single precision and 8-bit integers.

#include "warp.cuh"

// One block per row; the row is read three times.
extern "C" __global__ void layer_norm(float* out, const float* in, const float* gain, const float* bias, int width) {
    const float* row = in + (size_t)blockIdx.x * width;
    float sum = 0.0f, squares = 0.0f;
    for (int i = threadIdx.x; i < width; i += blockDim.x) sum += row[i];
    float mean = block_sum(sum) / width;
    for (int i = threadIdx.x; i < width; i += blockDim.x) squares += (row[i] - mean) * (row[i] - mean);
    float scale = rsqrtf(block_sum(squares) / width + 1e-5f);
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[(size_t)blockIdx.x * width + i] = (row[i] - mean) * scale * gain[i] + bias[i];
}

extern "C" __global__ void bias_gelu(float* out, const float* in, const float* bias, int width, int n) {
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x) {
        float x = in[i] + bias[i % width];
        out[i] = 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
    }
}

// One thread per query, with a running softmax over tiles of keys and values.
extern "C" __global__ void attention(float* out, const float* q, const float* k, const float* v, int length) {
    constexpr int D = 32, TILE = 32;
    __shared__ float keys[TILE][D], values[TILE][D];
    int head = blockIdx.y * length * D, at = head + global_thread() * D;
    float query[D], sum[D] = {}, top = -INFINITY, total = 0.0f;
    for (int d = 0; d < D; d++) query[d] = q[at + d] * 0.17677f;
    for (int first = 0; first < length; first += TILE) {
        for (int i = threadIdx.x; i < TILE * D; i += blockDim.x) {
            keys[i / D][i % D] = k[head + first * D + i];
            values[i / D][i % D] = v[head + first * D + i];
        }
        __syncthreads();
        for (int j = 0; j < TILE; j++) {
            float score = 0.0f;
            for (int d = 0; d < D; d++) score += query[d] * keys[j][d];
            float next = fmaxf(top, score), keep = __expf(top - next), weight = __expf(score - next);
            total = total * keep + weight;
            for (int d = 0; d < D; d++) sum[d] = sum[d] * keep + weight * values[j][d];
            top = next;
        }
        __syncthreads();
    }
    for (int d = 0; d < D; d++) out[at + d] = sum[d] / total;
}

// 3 x 3 convolution with zero padding and a ReLU; channels come first.
extern "C" __global__ void conv_direct(float* out, const float* __restrict__ in, const float* __restrict__ weights,
                                       int channels, int size) {
    int i = global_thread(), x = i % size, y = i / size % size, filter = i / (size * size);
    float sum = 0.0f;
    for (int c = 0; c < channels; c++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                if (y + dy >= 0 && y + dy < size && x + dx >= 0 && x + dx < size)
                    sum += in[(c * size + y + dy) * size + x + dx] * weights[(filter * channels + c) * 9 + dy * 3 + dx + 4];
    out[i] = fmaxf(sum, 0.0f);
}

extern "C" __global__ void max_pool(float* out, int* where, const float* in, int size, int window, int stride) {
    int pooled = (size - window) / stride + 1, i = global_thread();
    int x = i % pooled, y = i / pooled % pooled, plane = i / pooled / pooled, best = 0;
    float top = -INFINITY;
    for (int dy = 0; dy < window; dy++)
        for (int dx = 0; dx < window; dx++) {
            int at = (plane * size + y * stride + dy) * size + x * stride + dx;
            if (in[at] > top) top = in[at], best = at;
        }
    out[i] = top;
    where[i] = best;
}

// One warp per row: the loss and its gradient.
extern "C" __global__ void cross_entropy(float* loss, float* gradient, const float* logits, const int* labels, int classes) {
    int row = global_thread() / 32, lane = threadIdx.x % 32;
    const float* x = logits + row * classes;
    float top = -INFINITY, sum = 0.0f;
    for (int i = lane; i < classes; i += 32) top = fmaxf(top, x[i]);
    top = warp_max(top);
    for (int i = lane; i < classes; i += 32) sum += expf(x[i] - top);
    sum = warp_sum(sum);
    for (int i = lane; i < classes; i += 32) gradient[row * classes + i] = expf(x[i] - top) / sum - (i == labels[row]);
    if (lane == 0) loss[row] = logf(sum) + top - x[labels[row]];
}

extern "C" __global__ void adam(float* weight, float* mean, float* variance, const float* gradient, float rate, int step, int n) {
    int i = global_thread();
    if (i >= n) return;
    float g = gradient[i], m = 0.9f * mean[i] + 0.1f * g, v = 0.999f * variance[i] + 0.001f * g * g;
    mean[i] = m;
    variance[i] = v;
    weight[i] -= rate * (m / (1.0f - powf(0.9f, step))) / (sqrtf(v / (1.0f - powf(0.999f, step))) + 1e-8f);
}

extern "C" __global__ void embedding_bag(float4* out, const float4* table, const long long* ids, int perBag) {
    int bag = global_thread() / 32, lane = threadIdx.x % 32;
    float4 sum = {};
    for (int j = 0; j < perBag; j++) {
        float4 row = table[ids[bag * perBag + j] * 32 + lane];
        sum.x += row.x, sum.y += row.y, sum.z += row.z, sum.w += row.w;
    }
    out[bag * 32 + lane] = sum;
}

// 8-bit matrix product; `depth` counts words of four values.
extern "C" __global__ void gemm_int8(signed char* c, const int* a, const int* b, int n, int depth, float scale) {
    __shared__ int as[32][16], bs[32][17];
    int tx = threadIdx.x, ty = threadIdx.y, sum[2][2] = {};
    for (int k0 = 0; k0 < depth; k0 += 16) {
        for (int r = 0; r < 2; r++) {
            as[ty + 16 * r][tx] = a[(blockIdx.y * 32 + ty + 16 * r) * depth + k0 + tx];
            bs[ty + 16 * r][tx] = b[(blockIdx.x * 32 + ty + 16 * r) * depth + k0 + tx];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int r = 0; r < 2; r++)
                for (int s = 0; s < 2; s++) sum[r][s] = __dp4a(as[ty + 16 * r][k], bs[tx + 16 * s][k], sum[r][s]);
        __syncthreads();
    }
    for (int r = 0; r < 2; r++)
        for (int s = 0; s < 2; s++)
            c[(blockIdx.y * 32 + ty + 16 * r) * n + blockIdx.x * 32 + tx + 16 * s] =
                max(-128, min(127, __float2int_rn(sum[r][s] * scale)));
}

// Welford's running mean and variance, one block per channel.
extern "C" __global__ void batch_statistics(float2* out, const float* in, int batch, int area) {
    float mean = 0.0f, squares = 0.0f;
    int count = 0;
    for (int b = 0; b < batch; b++)
        for (int i = threadIdx.x; i < area; i += blockDim.x) {
            float x = in[(b * gridDim.x + blockIdx.x) * area + i], delta = x - mean;
            mean += delta / ++count;
            squares += delta * (x - mean);
        }
    float all = batch * area, overall = block_sum(mean * count) / all;
    squares = block_sum(squares + count * (mean - overall) * (mean - overall));
    if (threadIdx.x == 0) out[blockIdx.x] = make_float2(overall, squares / all);
}

extern "C" __global__ void kmeans_assign(int* cluster, int* sizes, const float* points, const float* centres, int n,
                                         int clusters, int features) {
    int i = global_thread(), best = 0;
    float nearest = INFINITY;
    for (int c = 0; c < clusters; c++) {
        float distance = 0.0f;
        for (int f = 0; f < features; f++) {
            float d = points[f * n + i] - centres[c * features + f];
            distance = fmaf(d, d, distance);
        }
        if (distance < nearest) nearest = distance, best = c;
    }
    cluster[i] = best;
    atomicAdd(sizes + best, 1);
}

static __device__ float sigmoid(float x) { return 1.0f / (1.0f + expf(-x)); }

extern "C" __global__ void lstm_cell(float* hidden, float* cell, const float* gates, const float* bias, int width) {
    int i = global_thread(), unit = i % width;
    const float* g = gates + i / width * 4 * width + unit;
    float c = sigmoid(g[width] + bias[width + unit]) * cell[i]
            + sigmoid(g[0] + bias[unit]) * tanhf(g[2 * width] + bias[2 * width + unit]);
    cell[i] = c;
    hidden[i] = sigmoid(g[3 * width] + bias[3 * width + unit]) * tanhf(c);
}
