// Three ways to transpose an n x n matrix, each curing what the last one does wrong.

constexpr int TILE = 32;

// One thread for each element. A warp reads along a row, but writes down a column.
extern "C" __global__ void transpose_naive(float* out, const float* in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) {
        float element = in[y * n + x];
        out[x * n + y] = element;
    }
}

// A block turns its tile round in shared memory, so that both global sides run along rows.
// Launch it with one block for each tile, TILE threads wide; n must be a multiple of TILE.
template <int Padding>
static __device__ void transpose_tile(float* out, const float* in, int n) {
    __shared__ float tile[TILE][TILE + Padding];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int row = threadIdx.y; row < TILE; row += blockDim.y)
        tile[row][threadIdx.x] = in[(top + row) * n + left + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < TILE; row += blockDim.y)
        out[(left + row) * n + top + threadIdx.x] = tile[threadIdx.x][row];
}

// Now a warp reads a column of the tile, all of which lies in one bank.
extern "C" __global__ void transpose_tiled(float* out, const float* in, int n) {
    transpose_tile<0>(out, in, n);
}

// One more element in each row spreads a column over all the banks.
extern "C" __global__ void transpose_padded(float* out, const float* in, int n) {
    transpose_tile<1>(out, in, n);
}
