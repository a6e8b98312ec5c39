// Recursion and indirect calls, whose frames live in local memory.

#include "warp.cuh"

static __device__ unsigned fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

extern "C" __global__ void fibonacci_numbers(unsigned* out, const int* n) { out[global_thread()] = fibonacci(n[global_thread()]); }

static __device__ float simpson(float a, float b, float fa, float fb, float scale, int depth) {
    float middle = 0.5f * (a + b), fm = 1.0f / (1.0f + scale * middle * middle);
    if (depth == 0) return (b - a) * (fa + 4.0f * fm + fb) / 6.0f;
    return simpson(a, middle, fa, fm, scale, depth - 1) + simpson(middle, b, fm, fb, scale, depth - 1);
}

extern "C" __global__ void quadrature(float* out, const float* scales, int depth) {
    float scale = scales[global_thread()];
    out[global_thread()] = simpson(0.0f, 1.0f, 1.0f, 1.0f / (1.0f + scale), scale, depth);
}

static __device__ int queens(unsigned all, unsigned columns, unsigned left, unsigned right) {
    if (columns == all) return 1;
    int count = 0;
    for (unsigned open = all & ~(columns | left | right); open; open &= open - 1) {
        unsigned bit = open & -open;
        count += queens(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return count;
}

extern "C" __global__ void place_queens(int* out, const int* first, int n) {
    unsigned bit = 1u << first[global_thread()];
    out[global_thread()] = queens((1u << n) - 1, bit, bit << 1, bit >> 1);
}

// An expression tree stored as a heap; each inner node names an operator.
static __device__ float evaluate(const int* operators, int node, int leaves, float x) {
    if (node >= leaves) return x + 0.125f * (node - leaves);
    float a = evaluate(operators, 2 * node, leaves, x), b = evaluate(operators, 2 * node + 1, leaves, x);
    switch (operators[node]) {
        case 0: return a + b;
        case 1: return 0.5f * a * b;
        case 2: return fminf(a, b);
        default: return a - 0.5f * b;
    }
}

extern "C" __global__ void expression_tree(float* values, const int* operators, int leaves) {
    values[global_thread()] = evaluate(operators, 1, leaves, values[global_thread()]);
}

using Combine = unsigned (*)(unsigned, unsigned);
static __device__ unsigned plus(unsigned a, unsigned b) { return a + b; }
static __device__ unsigned larger(unsigned a, unsigned b) { return max(a, b); }
static __device__ unsigned mixed(unsigned a, unsigned b) { return (a << 5 | a >> 27) ^ b * 0x9e3779b9u; }
static __device__ unsigned modulo(unsigned a, unsigned b) { return a % (b | 1) + 7; }
__device__ Combine combiners[] = {plus, larger, mixed, modulo};

// Lanes of one warp call different functions.
extern "C" __global__ void divergent_fold(unsigned* out, const unsigned* in, const int* choices, int count) {
    int i = global_thread(), threads = gridDim.x * blockDim.x;
    Combine combine = combiners[choices[i]];
    unsigned result = 1;
    for (int j = 0; j < count; j++) result = combine(result, in[j * threads + i]);
    out[i] = result;
}

static __device__ __noinline__ void sift_down(int* heap, int root, int size) {
    for (int child; (child = 2 * root + 1) < size; root = child) {
        if (child + 1 < size && heap[child + 1] > heap[child]) child++;
        if (heap[root] >= heap[child]) return;
        int held = heap[root];
        heap[root] = heap[child], heap[child] = held;
    }
}

// The heap is a local array, passed by pointer.
extern "C" __global__ void heap_sort(int* keys) {
    constexpr int N = 12;
    int heap[N], i = global_thread(), threads = gridDim.x * blockDim.x;
    for (int j = 0; j < N; j++) heap[j] = keys[j * threads + i];
    for (int j = N / 2 - 1; j >= 0; j--) sift_down(heap, j, N);
    for (int j = N - 1; j >= 0; j--) {
        keys[j * threads + i] = heap[0];
        heap[0] = heap[j];
        sift_down(heap, 0, j);
    }
}
