// Small kernels for the tests of the command line and the Java API.
#include <cstdio>

namespace demo {
__constant__ float weights[4];

__global__ void scale(float* data, float factor) {
    data[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}
}

struct Span { char tag; int* data; short count; };

__global__ void fill(Span span) {
    if (threadIdx.x < span.count) span.data[threadIdx.x] = span.tag;
}

__global__ void weigh(float* out) { out[threadIdx.x] = demo::weights[threadIdx.x]; }

template <typename T> __global__ void put(T* out, T value) { *out = value; }
template __global__ void put<int>(int*, int);
template __global__ void put<double>(double*, double);

__global__ void greet(int n) { printf("hello %d\n", n); }

__global__ void count(volatile int* out) { for (int i = 0;; i++) *out = i; }

__global__ void sample(float* out, cudaTextureObject_t texture, float x) { *out = tex2D<float>(texture, x, 0.5f); }
