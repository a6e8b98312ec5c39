// Arithmetic under register pressure, division and double precision.
#include "../apps/warp.cuh"

// Gauss-Jordan elimination without pivoting; the diagonal is raised so that none is needed.
extern "C" __global__ void __launch_bounds__(256, 4) invert_8x8(const float* matrices, float* inverses, int n) {
    constexpr int N = 8;
    int id = global_thread();
    if (id >= n) return;
    float a[N][N];
#pragma unroll
    for (int i = 0; i < N * N; i++) a[i / N][i % N] = matrices[i * n + id] + (i / N == i % N ? N : 0);
#pragma unroll
    for (int p = 0; p < N; p++) {
        float scale = __frcp_rn(a[p][p]);
        a[p][p] = 1;
#pragma unroll
        for (int j = 0; j < N; j++) a[p][j] *= scale;
#pragma unroll
        for (int i = 0; i < N; i++) {
            if (i == p) continue;
            float factor = a[i][p];
            a[i][p] = 0;
#pragma unroll
            for (int j = 0; j < N; j++) a[i][j] -= factor * a[p][j];
        }
    }
#pragma unroll
    for (int i = 0; i < N * N; i++) inverses[i * n + id] = a[i / N][i % N];
}

// Fourth-order Runge-Kutta steps of the Lorenz 96 model.
extern "C" __global__ void __maxnreg__(56) lorenz96(float* states, int n, int steps, float dt) {
    constexpr int N = 20;
    int id = global_thread();
    float x[N], trial[N], sum[N];
#pragma unroll
    for (int i = 0; i < N; i++) x[i] = states[i * n + id];
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int i = 0; i < N; i++) trial[i] = sum[i] = x[i];
#pragma unroll 1
        for (int stage = 0; stage < 4; stage++) {
            float slope[N], ahead = stage == 2 ? dt : dt / 2, weight = stage % 3 ? dt / 3 : dt / 6;
#pragma unroll
            for (int i = 0; i < N; i++) slope[i] = (trial[(i + 1) % N] - trial[(i + N - 2) % N]) * trial[(i + N - 1) % N] - trial[i] + 8;
#pragma unroll
            for (int i = 0; i < N; i++) {
                sum[i] += weight * slope[i];
                trial[i] = x[i] + ahead * slope[i];
            }
        }
#pragma unroll
        for (int i = 0; i < N; i++) x[i] = sum[i];
    }
#pragma unroll
    for (int i = 0; i < N; i++) states[i * n + id] = x[i];
}

// Each thread sums the lower triangle of the outer products of its samples.
extern "C" __global__ void __launch_bounds__(128, 8) covariances(const float* __restrict__ samples, float* __restrict__ sums, int n,
                                                                 int count) {
    constexpr int N = 11;
    int id = global_thread();
    float total[N * (N + 1) / 2] = {};
    for (int sample = 0; sample < count; sample++) {
        float x[N];
#pragma unroll
        for (int i = 0; i < N; i++) x[i] = samples[(sample * N + i) * n + id];
#pragma unroll
        for (int i = 0; i < N; i++) {
#pragma unroll
            for (int j = 0; j <= i; j++) total[i * (i + 1) / 2 + j] += x[i] * x[j];
        }
    }
#pragma unroll
    for (int i = 0; i < N * (N + 1) / 2; i++) sums[i * n + id] = total[i];
}

// Interpolation by Neville's scheme on six points. Equal values give numerators of zero, which take division's slow path.
extern "C" __global__ void neville(const float* knots, const float* values, float* results, int n, float at) {
    constexpr int N = 6;
    int id = global_thread();
    if (id >= n) return;
    float x[N], y[N];
#pragma unroll
    for (int i = 0; i < N; i++) {
        x[i] = i + knots[i * n + id];
        y[i] = values[i * n + id];
    }
#pragma unroll
    for (int level = 1; level < N; level++) {
#pragma unroll
        for (int i = 0; i + level < N; i++) y[i] += (at - x[i]) * (y[i + 1] - y[i]) / (x[i + level] - x[i]);
    }
    results[id] = y[0];
}

// Swaps the middle axes of a tensor, with 64-bit indices and extents that are known only at run time.
extern "C" __global__ void swap_axes(const float* in, float* out, long n, long b, long c, long d) {
    for (long i = global_thread(); i < n; i += gridDim.x * blockDim.x) {
        long w = i % d, y = i / d % b, z = i / d / b % c, outer = i / d / b / c;
        out[i] = in[((outer * b + y) * c + z) * d + w];
    }
}

// A step of the one-dimensional Euler equations with Rusanov's flux. The state is density, velocity and pressure.
extern "C" __global__ void euler_step(const double* __restrict__ state, double* __restrict__ next, int n, double ratio) {
    int cell = global_thread();
    if (cell >= n) return;
    double u[3][3], flux[3][3], speed[3];
    for (int side = 0; side < 3; side++) {
        int at = min(max(cell + side - 1, 0), n - 1);
        double density = state[at], velocity = state[n + at], pressure = state[2 * n + at];
        u[side][0] = density;
        u[side][1] = flux[side][0] = density * velocity;
        u[side][2] = pressure / 0.4 + 0.5 * density * velocity * velocity;
        flux[side][1] = density * velocity * velocity + pressure;
        flux[side][2] = (u[side][2] + pressure) * velocity;
        speed[side] = fabs(velocity) + sqrt(1.4 * pressure / density);
    }
    double left = fmax(speed[0], speed[1]), right = fmax(speed[1], speed[2]);
    for (int i = 0; i < 3; i++) {
        next[i * n + cell] = u[1][i] - 0.5 * ratio * (flux[2][i] - flux[0][i] - right * (u[2][i] - u[1][i]) + left * (u[1][i] - u[0][i]));
    }
}
