// A half-precision product of x and w transposed, on mma.sync, with tiles that cp.async fetches two steps ahead.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

constexpr int BM = 128, BN = 64, BK = 32, PITCH = BK + 8, STAGES = 3;

static __device__ void load_matrices(unsigned (&r)[4], const half* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(unsigned(__cvta_generic_to_shared(row))));
}

static __device__ void multiply(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

extern "C" __global__ void __launch_bounds__(128) mma_product(const half* x, const half* w, half2* y, int n, int k) {
    __shared__ alignas(16) half tiles[STAGES][BM + BN][PITCH];
    int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 64, side = threadIdx.x / 32 % 2 * 32;
    auto fetch = [&](int step) {
        if (step * BK < k) {
#pragma unroll
            for (int first = 0; first < BM + BN; first += 32) {
                int row = first + threadIdx.x / 4, column = threadIdx.x % 4 * 8;
                const half* from = first < BM ? x + (blockIdx.y * BM + row) * k : w + (blockIdx.x * BN + row - BM) * k;
                __pipeline_memcpy_async(&tiles[step % STAGES][row][column], from + step * BK + column, 16);
            }
        }
        __pipeline_commit();
    };
    float c[4][4][4] = {};
    fetch(0);
    fetch(1);
    for (int step = 0; step * BK < k; step++) {
        __pipeline_wait_prior(1);
        __syncthreads();
        fetch(step + 2);
        auto& tile = tiles[step % STAGES];
#pragma unroll
        for (int depth = 0; depth < BK; depth += 16) {
            unsigned a[4][4], b[2][4];
            for (int i = 0; i < 4; i++) load_matrices(a[i], &tile[top + 16 * i + lane % 16][depth + lane / 16 * 8]);
            for (int j = 0; j < 2; j++) load_matrices(b[j], &tile[BM + side + 16 * j + lane % 16][depth + lane / 16 * 8]);
            for (int i = 0; i < 4; i++) {
                for (int j = 0; j < 4; j++) multiply(c[i][j], a[i], b[j / 2][j % 2], b[j / 2][j % 2 + 2]);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 4; j++) {
            int row = blockIdx.y * BM + top + 8 * i + lane / 4, column = blockIdx.x * BN + side + 8 * j;
            y[(row * n + column) / 2 + lane % 4] = __floats2half2_rn(c[i / 2][j][i % 2 * 2], c[i / 2][j][i % 2 * 2 + 1]);
        }
    }
}
