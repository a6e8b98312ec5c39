// A warp reads 32 ints from a tile in shared memory, in four ways. Launch with blocks of 32 x 8.

enum class Way { Row, Column, Broadcast };

template <Way way, int Padding>
static __device__ void sum_tile(int* out) {
    __shared__ int tile[32][32 + Padding];
    int lane = threadIdx.x;
    for (int row = threadIdx.y; row < 32; row += 8) tile[row][lane] = row + lane;
    __syncthreads();
    int sum = 0;
#pragma unroll 1
    for (int i = 0; i < 32; i++)
        sum += way == Way::Row ? tile[i][lane] : way == Way::Column ? tile[lane][i] : tile[i][0];
    out[(blockIdx.x * 8 + threadIdx.y) * 32 + lane] = sum;
}

extern "C" __global__ void by_row(int* out) { sum_tile<Way::Row, 0>(out); }
extern "C" __global__ void by_column(int* out) { sum_tile<Way::Column, 0>(out); }
extern "C" __global__ void by_padded_column(int* out) { sum_tile<Way::Column, 1>(out); }
extern "C" __global__ void broadcast(int* out) { sum_tile<Way::Broadcast, 0>(out); }
