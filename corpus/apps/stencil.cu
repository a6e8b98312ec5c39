// Stencils and dynamic programming on grids.

#include "warp.cuh"

// Each thread marches along z, keeping its column's neighbours in registers.
extern "C" __global__ void heat3d(float* out, const float* in, int nx, int ny, int nz) {
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y, plane = nx * ny, at = y * nx + x;
    if (x == 0 || y == 0 || x == nx - 1 || y == ny - 1) return;
    float below = in[at], here = in[at + plane];
    for (int z = 1; z < nz - 1; z++) {
        at += plane;
        float above = in[at + plane];
        out[at] = 0.4f * here + 0.1f * (below + above + in[at - 1] + in[at + 1] + in[at - nx] + in[at + nx]);
        below = here, here = above;
    }
}

// Several time steps in shared memory, on a tile whose valid part shrinks.
extern "C" __global__ void thermal(float* out, const float* in, const float* power, int n, int steps, float capacity) {
    __shared__ float now[16][16], next[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, inner = 16 - 2 * steps;
    int x = blockIdx.x * inner - steps + tx, y = blockIdx.y * inner - steps + ty;
    int at = min(max(y, 0), n - 1) * n + min(max(x, 0), n - 1);
    now[ty][tx] = in[at];
    float heat = power[at];
    bool valid = false;
    __syncthreads();
    for (int s = 1; s <= steps; s++) {
        valid = tx >= s && tx < 16 - s && ty >= s && ty < 16 - s;
        if (valid)
            next[ty][tx] = now[ty][tx] + (heat + now[ty - 1][tx] + now[ty + 1][tx] + now[ty][tx - 1] + now[ty][tx + 1]
                                          - 4.0f * now[ty][tx]) / capacity;
        __syncthreads();
        if (valid) now[ty][tx] = next[ty][tx];
        __syncthreads();
    }
    if (valid && x < n && y < n) out[y * n + x] = now[ty][tx];
}

// Lattice Boltzmann, D2Q9: pull from the neighbours, then collide.
extern "C" __global__ void lattice_boltzmann(float* out, const float* in, int n, float omega) {
    const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    int x = global_thread(), y = blockIdx.y;
    float f[9], density = 0.0f, ux = 0.0f, uy = 0.0f;
    for (int d = 0; d < 9; d++) {
        f[d] = in[(d * n + (y - cy[d] + n) % n) * n + (x - cx[d] + n) % n];
        density += f[d], ux += cx[d] * f[d], uy += cy[d] * f[d];
    }
    ux /= density, uy /= density;
    for (int d = 0; d < 9; d++) {
        float along = 3.0f * (cx[d] * ux + cy[d] * uy), weight = d == 0 ? 4.0f / 9 : d < 5 ? 1.0f / 9 : 1.0f / 36;
        float equilibrium = weight * density * (1.0f + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        out[(d * n + y) * n + x] = f[d] + omega * (equilibrium - f[d]);
    }
}

extern "C" __global__ void life(unsigned char* out, const unsigned char* in, int width, int height) {
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y, alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy) alive += in[(y + dy + height) % height * width + (x + dx + width) % width];
    out[y * width + x] = alive == 3 || (alive == 2 && in[y * width + x]);
}

__constant__ double laplacian[5];

// Eighth-order acoustic wave step in double precision.
extern "C" __global__ void wave(double* previous, const double* now, const double* speed, int n) {
    __shared__ double tile[24][40];
    int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * 32, y0 = blockIdx.y * 16;
    for (int i = ty * 32 + tx; i < 24 * 40; i += 512) {
        int x = x0 + i % 40 - 4, y = y0 + i / 40 - 4;
        tile[i / 40][i % 40] = x >= 0 && x < n && y >= 0 && y < n ? now[y * n + x] : 0.0;
    }
    __syncthreads();
    double sum = 2 * laplacian[0] * tile[ty + 4][tx + 4];
    for (int r = 1; r <= 4; r++)
        sum += laplacian[r] * (tile[ty + 4 - r][tx + 4] + tile[ty + 4 + r][tx + 4] + tile[ty + 4][tx + 4 - r] + tile[ty + 4][tx + 4 + r]);
    int at = (y0 + ty) * n + x0 + tx;
    previous[at] = 2 * tile[ty + 4][tx + 4] - previous[at] + speed[at] * sum;
}

// The cheapest way down a strip of columns.
extern "C" __global__ void cheapest_path(int* out, const int* cost, int rows, int columns) {
    __shared__ int best[2][256];
    int t = threadIdx.x, column = global_thread();
    best[0][t] = cost[column];
    __syncthreads();
    for (int r = 1; r < rows; r++) {
        const int* above = best[(r - 1) & 1];
        best[r & 1][t] = cost[r * columns + column] + min(above[t], min(above[max(t - 1, 0)], above[min(t + 1, 255)]));
        __syncthreads();
    }
    out[column] = best[(rows - 1) & 1][t];
}

// Global alignment of pairs of 64-letter sequences, one anti-diagonal at a time.
extern "C" __global__ void align_sequences(int* out, const char* first, const char* second, int gap) {
    constexpr int N = 64;
    __shared__ int score[N + 1][N + 2];
    __shared__ char other[N];
    int t = threadIdx.x;
    char letter = first[blockIdx.x * N + t];
    other[t] = second[blockIdx.x * N + t];
    score[0][t + 1] = score[t + 1][0] = -gap * (t + 1);
    if (t == 0) score[0][0] = 0;
    __syncthreads();
    for (int diagonal = 0; diagonal < 2 * N - 1; diagonal++) {
        int j = diagonal - t;
        if (j >= 0 && j < N)
            score[t + 1][j + 1] = max(score[t][j] + (letter == other[j] ? 2 : -1), max(score[t][j + 1], score[t + 1][j]) - gap);
        __syncthreads();
    }
    out[blockIdx.x * N + t] = score[N][t + 1];
}

// The Thomas algorithm, one interleaved system of 64 unknowns per thread.
extern "C" __global__ void tridiagonal(float* x, const float* diagonal, const float* right, int size, int systems) {
    float upper[64], value[64];
    int s = global_thread();
    upper[0] = -1.0f / diagonal[s], value[0] = right[s] / diagonal[s];
    for (int i = 1; i < size; i++) {
        float pivot = diagonal[i * systems + s] + upper[i - 1];
        upper[i] = -1.0f / pivot;
        value[i] = (right[i * systems + s] + value[i - 1]) / pivot;
    }
    float last = 0.0f;
    for (int i = size - 1; i >= 0; i--) x[i * systems + s] = last = value[i] - upper[i] * last;
}
