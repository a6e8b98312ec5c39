// Real calls: recursion, function pointers, virtual functions and jump tables.

#include "warp.cuh"

static __device__ __noinline__ int binomial(int n, int k) {
    return k == 0 || k == n ? 1 : binomial(n - 1, k - 1) + binomial(n - 1, k);
}

extern "C" __global__ void pascal(int* out, const int* picks, int n) {
    out[global_thread()] = binomial(n, picks[global_thread()]);
}

using Activation = float (*)(float);
static __device__ float leaky(float x) { return x > 0.0f ? x : 0.1f * x; }
static __device__ float softsign(float x) { return x / (1.0f + fabsf(x)); }
static __device__ float softplus(float x) { return log1pf(expf(x)); }
static __device__ float damped(float x) { return 0.5f * x + 0.25f; }
__device__ Activation activations[] = {leaky, softsign, softplus, damped};

// Every thread of a warp calls the same function.
extern "C" __global__ void function_table(float* values, const int* choices, int stages) {
    float x = values[global_thread()];
    for (int s = 0; s < stages; s++) x = activations[choices[blockIdx.x * stages + s]](x);
    values[global_thread()] = x;
}

static __device__ void quicksort(int* keys, int low, int high) {
    if (low >= high) return;
    int pivot = keys[(low + high) / 2], i = low, j = high;
    while (i <= j) {
        while (keys[i] < pivot) i++;
        while (keys[j] > pivot) j--;
        if (i <= j) {
            int held = keys[i];
            keys[i++] = keys[j], keys[j--] = held;
        }
    }
    quicksort(keys, low, j);
    quicksort(keys, i, high);
}

extern "C" __global__ void sort_segments(int* keys, int each) { quicksort(keys + global_thread() * each, 0, each - 1); }

struct Shape {
    float size;
    __device__ virtual float distance(float3 p) const = 0;
};
struct Sphere : Shape {
    __device__ float distance(float3 p) const override { return sqrtf(p.x * p.x + p.y * p.y + p.z * p.z) - size; }
};
struct Cube : Shape {
    __device__ float distance(float3 p) const override { return fmaxf(fabsf(p.x), fmaxf(fabsf(p.y), fabsf(p.z))) - size; }
};
struct Ring : Shape {
    __device__ float distance(float3 p) const override { return hypotf(hypotf(p.x, p.z) - size, p.y) - 0.1f; }
};

// Lanes of one warp hold different shapes.
extern "C" __global__ void virtual_shapes(float* out, const int* kinds, const float* sizes, int steps) {
    int i = global_thread();
    Sphere sphere;
    Cube cube;
    Ring ring;
    Shape* shapes[] = {&sphere, &cube, &ring};
    Shape* shape = shapes[kinds[i]];
    shape->size = sizes[i];
    float travelled = 0.0f;
    for (int s = 0; s < steps; s++) travelled += 0.5f * shape->distance(make_float3(0.05f, 0.02f, travelled - 3.0f));
    out[i] = travelled;
}

// A register machine whose program is the same for all threads.
extern "C" __global__ void interpreter(unsigned* values, const unsigned char* program, int length) {
    unsigned a = values[global_thread()], b = global_thread();
    for (int pc = 0; pc < length; pc++) {
        switch (program[pc]) {
            case 0: a += b; break;
            case 1: a ^= a >> 7; break;
            case 2: b = b * 33 + a; break;
            case 3: a = __brev(a); break;
            case 4: b += __popc(a); break;
            case 5: a = min(a, b) + 1; break;
            case 6: a += b % (pc + 3); break;
            case 7: b = __umulhi(a, 0x9e3779b9u); break;
            default: a = ~a;
        }
    }
    values[global_thread()] = a ^ b;
}

// Sums the leaves low..high of an implicit segment tree.
static __device__ int range_sum(const int* tree, int node, int first, int last, int low, int high) {
    if (high < first || last < low) return 0;
    if (low <= first && last <= high) return tree[node];
    int middle = (first + last) / 2;
    return range_sum(tree, 2 * node, first, middle, low, high) + range_sum(tree, 2 * node + 1, middle + 1, last, low, high);
}

extern "C" __global__ void segment_tree(int* out, const int* tree, const int* starts, int leaves, int span) {
    int i = global_thread();
    out[i] = range_sum(tree, 1, 0, leaves - 1, starts[i], starts[i] + span);
}

struct Body { float3 position, velocity; };

static __device__ __noinline__ Body derivative(Body b, float drag) {
    float3 p = b.position, v = b.velocity;
    float pull = -rsqrtf(p.x * p.x + p.y * p.y + p.z * p.z + 1.0f);
    return {v, {pull * p.x - drag * v.x, pull * p.y - drag * v.y, pull * p.z - drag * v.z}};
}

static __device__ __noinline__ Body advanced(Body b, Body rate, float dt) {
    auto along = [dt](float3 a, float3 d) { return make_float3(a.x + dt * d.x, a.y + dt * d.y, a.z + dt * d.z); };
    return {along(b.position, rate.position), along(b.velocity, rate.velocity)};
}

// The midpoint method, passing structs by value.
extern "C" __global__ void orbits(Body* bodies, int steps, float dt) {
    Body b = bodies[global_thread()];
    for (int s = 0; s < steps; s++) b = advanced(b, derivative(advanced(b, derivative(b, 0.1f), dt / 2), 0.1f), dt);
    bodies[global_thread()] = b;
}
