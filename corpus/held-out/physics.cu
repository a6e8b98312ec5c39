// Steps of physical simulations.
#include <cuda/std/complex>

#include "../apps/warp.cuh"

// The electric half of a Yee step. A field is three planes of components.
extern "C" __global__ void yee_electric(float* __restrict__ e, const float* __restrict__ h, const unsigned char* __restrict__ materials,
                                        const float2* __restrict__ media, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= nx || y >= ny || z >= nz) return;
    int slab = nx * ny, n = slab * nz, at = z * slab + y * nx + x;
    const float *hx = h + at, *hy = hx + n, *hz = hy + n;
    float2 medium = media[materials[at]];
    e[at] = medium.x * e[at] + medium.y * (*hz - hz[-nx] - *hy + hy[-slab]);
    e[n + at] = medium.x * e[n + at] + medium.y * (*hx - hx[-slab] - *hz + hz[-1]);
    e[2 * n + at] = medium.x * e[2 * n + at] + medium.y * (*hy - hy[-1] - *hx + hx[-nx]);
}

static __device__ float3 cross(float3 a, float3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

static __device__ float3 add_scaled(float3 a, float s, float3 b) { return {a.x + s * b.x, a.y + s * b.y, a.z + s * b.z}; }

static __device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// A relativistic Boris push. Particles are sorted by cell, and their positions are relative to it.
extern "C" __global__ void boris_push(float4* positions, float4* momenta, const float3* __restrict__ electric,
                                      const float3* __restrict__ magnetic, int side, int perCell, float dt) {
    int id = global_thread(), cell = id / perCell;
    float4 p = positions[id], m = momenta[id];
    float3 e = {}, b = {};
    for (int corner = 0; corner < 8; corner++) {
        int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2, node = cell + (k * side + j) * side + i;
        float weight = (i ? p.x : 1 - p.x) * (j ? p.y : 1 - p.y) * (k ? p.z : 1 - p.z);
        e = add_scaled(e, weight, electric[node]);
        b = add_scaled(b, weight, magnetic[node]);
    }
    float3 u = add_scaled({m.x, m.y, m.z}, dt / 2, e);
    float turn = dt / 2 * rsqrtf(1 + dot(u, u));
    u = add_scaled(u, 2 * turn / (1 + turn * turn * dot(b, b)), cross(add_scaled(u, turn, cross(u, b)), b));
    u = add_scaled(u, dt / 2, e);
    float step = dt / sqrtf(1 + dot(u, u));
    momenta[id] = {u.x, u.y, u.z, m.w};
    positions[id] = {p.x + step * u.x, p.y + step * u.y, p.z + step * u.z, p.w};
}

// Smoothed-particle densities on a periodic grid of cells with 16 slots each. Positions are relative to the cell.
extern "C" __global__ void sph_density(const float4* __restrict__ particles, const int* __restrict__ counts, float* densities, int side) {
    int id = global_thread(), cell = id / 16;
    if (id % 16 >= counts[cell]) return;
    int x = cell % side, y = cell / side % side, z = cell / side / side;
    float4 own = particles[id];
    float density = 0;
    for (int near = 0; near < 27; near++) {
        int dx = near % 3 - 1, dy = near / 3 % 3 - 1, dz = near / 9 - 1;
        int other = ((z + dz + side) % side * side + (y + dy + side) % side) * side + (x + dx + side) % side;
        for (int slot = 0; slot < counts[other]; slot++) {
            float4 p = particles[other * 16 + slot];
            float3 d = {p.x + dx - own.x, p.y + dy - own.y, p.z + dz - own.z};
            float gap = 1 - dot(d, d);
            if (gap > 0) density += p.w * gap * gap * gap;
        }
    }
    densities[id] = 1.5667f * density;
}

using Complex = cuda::std::complex<float>;

// The staggered Dirac operator on a periodic lattice of four dimensions, whose side is 2 ^ bits.
extern "C" __global__ void staggered_dirac(const Complex* __restrict__ links, const Complex* __restrict__ in, Complex* __restrict__ out,
                                           int bits) {
    int site = global_thread(), n = 1 << 4 * bits;
    Complex sum[3] = {};
    float phase = 0.5f;
#pragma unroll 1
    for (int axis = 0; axis < 4; axis++) {
        int stride = 1 << axis * bits, mask = (stride << bits) - stride;
        int ahead = site & ~mask | site + stride & mask, behind = site & ~mask | site - stride & mask;
        const Complex* u = links + axis * 9 * n;
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3; j++) {
                Complex a = u[(3 * i + j) * n + site], b = u[(3 * j + i) * n + behind], v = in[j * n + ahead], w = in[j * n + behind];
                sum[i] += phase * Complex(a.real() * v.real() - a.imag() * v.imag() - b.real() * w.real() - b.imag() * w.imag(),
                                          a.real() * v.imag() + a.imag() * v.real() - b.real() * w.imag() + b.imag() * w.real());
            }
        }
        if (site & stride) phase = -phase;
    }
    for (int i = 0; i < 3; i++) out[i * n + site] = sum[i];
}

__constant__ double2 gate[16];

static __device__ size_t with_zero_at(size_t index, int bit) { return index >> bit << bit + 1 | index & (size_t(1) << bit) - 1; }

extern "C" __global__ void two_qubit_gate(double2* amplitudes, int low, int high) {
    double2* first = amplitudes + with_zero_at(with_zero_at(global_thread(), low), high);
    auto member = [&](int i) -> double2& { return first[size_t(i & 1) << low | size_t(i >> 1) << high]; };
    double2 old[4] = {member(0), member(1), member(2), member(3)};
    for (int i = 0; i < 4; i++) {
        double2 sum = {};
        for (int j = 0; j < 4; j++) {
            sum.x += gate[4 * i + j].x * old[j].x - gate[4 * i + j].y * old[j].y;
            sum.y += gate[4 * i + j].x * old[j].y + gate[4 * i + j].y * old[j].x;
        }
        member(i) = sum;
    }
}

// Macroscopic cross sections for neutron transport: five reactions of each nuclide in a material, interpolated in energy.
extern "C" __global__ void cross_sections(const double* __restrict__ energies, const int* __restrict__ materials,
                                          const int* __restrict__ sizes, const int* __restrict__ nuclides,
                                          const double* __restrict__ densities, const double* __restrict__ tables, double* out,
                                          int n, int points) {
    int id = global_thread();
    if (id >= n) return;
    int material = materials[id];
    double place = energies[id] * (points - 1), total[5] = {};
    int below = int(place);
    for (int i = 0; i < sizes[material]; i++) {
        const double* row = tables + (size_t(nuclides[material * 40 + i]) * points + below) * 5;
        double density = densities[material * 40 + i];
        for (int r = 0; r < 5; r++) total[r] += density * (row[r] + (place - below) * (row[5 + r] - row[r]));
    }
    for (int r = 0; r < 5; r++) out[r * n + id] = total[r];
}

// Adds each linear tetrahedron's part of the Laplacian of u to its nodes. An element's nodes are near its own number.
extern "C" __global__ void tetrahedra(const int4* __restrict__ offsets, const double* __restrict__ gradients,
                                      const double* __restrict__ u, double* residual, int n) {
    int id = global_thread();
    if (id >= n) return;
    int4 offset = offsets[id];
    int nodes[4] = {id / 5 + offset.x, id / 5 + offset.y, id / 5 + offset.z, id / 5 + offset.w};
    double g[4][3] = {}, slope[3] = {}, volume = gradients[9 * n + id];
    for (int i = 0; i < 9; i++) g[3][i % 3] -= g[i / 3][i % 3] = gradients[i * n + id];
    for (int i = 0; i < 12; i++) slope[i % 3] += g[i / 3][i % 3] * u[nodes[i / 3]];
    for (int i = 0; i < 4; i++) atomicAdd(residual + nodes[i], volume * (g[i][0] * slope[0] + g[i][1] * slope[1] + g[i][2] * slope[2]));
}
