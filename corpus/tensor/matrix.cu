// Tensor cores: chains of one instruction for its rate and latency, and tiled products.

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

#define FOUR_OF(kind, d) "+" kind(d[0]), "+" kind(d[1]), "+" kind(d[2]), "+" kind(d[3])
#define MMA(form, kind, d, a)                                                              \
  asm volatile("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};" \
               : FOUR_OF(kind, d) : "r"(a))

struct Half { typedef float Sum; __device__ static void mma(float* d, int a) { MMA("m16n8k16.row.col.f32.f16.f16.f32", "f", d, a); } };
struct Tf32 { typedef float Sum; __device__ static void mma(float* d, int a) { MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "f", d, a); } };
struct Int8 { typedef int Sum; __device__ static void mma(int* d, int a) { MMA("m16n8k32.row.col.s32.s8.s8.s32", "r", d, a); } };
struct Fp8 { typedef float Sum; __device__ static void mma(float* d, int a) { MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32", "f", d, a); } };
struct Double {
  typedef double Sum;
  __device__ static void mma(double* d, int a) {
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
                 : FOUR_OF("d", d) : "d"(__hiloint2double(a, 0)));
  }
};

template <class Form, int CHAINS>
__device__ void chains(float* out, int a, int rounds) {
  typename Form::Sum d[CHAINS][4];
  for (int c = 0; c < CHAINS; c++)
    for (int i = 0; i < 4; i++) d[c][i] = c + i + threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; round++)
#pragma unroll
    for (int step = 0; step < 16; step++) Form::mma(d[step % CHAINS], a);
  float sum = 0;
  for (int c = 0; c < CHAINS; c++) sum += d[c][0] + d[c][1] + d[c][2] + d[c][3];
  out[threadIdx.x] = sum;
}

extern "C" __global__ void latency_f16(float* out, int a, int rounds) { chains<Half, 1>(out, a, rounds); }
extern "C" __global__ void rate_f16(float* out, int a, int rounds) { chains<Half, 4>(out, a, rounds); }
extern "C" __global__ void rate_tf32(float* out, int a, int rounds) { chains<Tf32, 4>(out, a, rounds); }
extern "C" __global__ void rate_int8(float* out, int a, int rounds) { chains<Int8, 4>(out, a, rounds); }
extern "C" __global__ void rate_fp8(float* out, int a, int rounds) { chains<Fp8, 4>(out, a, rounds); }
extern "C" __global__ void rate_f64(float* out, int a, int rounds) { chains<Double, 4>(out, a, rounds); }

// Eight warps make a 128 x 64 tile of c = a b from padded shared tiles.
extern "C" __global__ void wmma_tiled(float* c, const half* a, const half* b, int n) {
  __shared__ __align__(32) half as[128][40], bs[32][72];
  int warp = threadIdx.x / 32, row = warp / 2 * 32, column = warp % 2 * 32;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum[2][2];
  for (int i = 0; i < 4; i++) wmma::fill_fragment(sum[i / 2][i % 2], 0);
  for (int k = 0; k < n; k += 32) {
    for (int i = threadIdx.x; i < 512; i += 256)
      *(int4*)&as[i / 4][i % 4 * 8] = *(const int4*)&a[(blockIdx.y * 128 + i / 4) * n + k + i % 4 * 8];
    int t = threadIdx.x;
    *(int4*)&bs[t / 8][t % 8 * 8] = *(const int4*)&b[(k + t / 8) * n + blockIdx.x * 64 + t % 8 * 8];
    __syncthreads();
    for (int step = 0; step < 32; step += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> x[2];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> y[2];
      for (int i = 0; i < 2; i++) {
        wmma::load_matrix_sync(x[i], &as[row + 16 * i][step], 40);
        wmma::load_matrix_sync(y[i], &bs[step][column + 16 * i], 72);
      }
      for (int i = 0; i < 4; i++) wmma::mma_sync(sum[i / 2][i % 2], x[i / 2], y[i % 2], sum[i / 2][i % 2]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++) {
    float* corner = c + (blockIdx.y * 128 + row + i / 2 * 16) * n + blockIdx.x * 64 + column + i % 2 * 16;
    wmma::store_matrix_sync(corner, sum[i / 2][i % 2], n, wmma::mem_row_major);
  }
}
