// Every way to read and write an n x n matrix by rows or by columns.

template <bool ReadsRows, bool WritesRows>
static __device__ void move(float* out, const float* in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    float element = in[ReadsRows ? y * n + x : x * n + y];
    out[WritesRows ? y * n + x : x * n + y] = element;
}

extern "C" __global__ void copy_rows(float* out, const float* in, int n) { move<true, true>(out, in, n); }
extern "C" __global__ void copy_columns(float* out, const float* in, int n) { move<false, false>(out, in, n); }
extern "C" __global__ void rows_to_columns(float* out, const float* in, int n) { move<true, false>(out, in, n); }
extern "C" __global__ void columns_to_rows(float* out, const float* in, int n) { move<false, true>(out, in, n); }
