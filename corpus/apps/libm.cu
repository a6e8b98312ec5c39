// Numerical kernels that lean on the math library.

#include "warp.cuh"

extern "C" __global__ void black_scholes(float* call, float* put, const float* price, const float* strike, const float* years,
                                         float rate, float volatility) {
    int i = global_thread();
    float spread = volatility * sqrtf(years[i]), discounted = strike[i] * expf(-rate * years[i]);
    float d = (logf(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    float value = price[i] * normcdff(d) - discounted * normcdff(d - spread);
    call[i] = value;
    put[i] = value - price[i] + discounted;
}

extern "C" __global__ void haversine(double* out, const double2* from, const double2* to) {
    double2 a = from[global_thread()], b = to[global_thread()];
    double north = sin((b.x - a.x) / 2), east = sin((b.y - a.y) / 2);
    double h = north * north + cos(a.x) * cos(b.x) * east * east;
    out[global_thread()] = 12742.0 * atan2(sqrt(h), sqrt(1 - h));
}

// Geometric Brownian paths from a 64-bit generator and the Box-Muller transform.
extern "C" __global__ void monte_carlo(float* out, int steps, float drift, float volatility) {
    unsigned long long state = global_thread() * 0x9e3779b97f4a7c15ull + 1;
    auto uniform = [&] {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        return ((state >> 41) + 1) * 0x1p-23f;
    };
    float price = 100.0f, sum = 0.0f;
    for (int s = 0; s < steps; s++) {
        float radius = sqrtf(-2.0f * logf(uniform()));
        price *= expf(drift + volatility * radius * cosf(6.2831853f * uniform()));
        sum += price;
    }
    out[global_thread()] = sum / steps;
}

// Radix-2 Stockham transform of 512 points per block.
extern "C" __global__ void fft(float2* data) {
    __shared__ float2 buffer[2][512];
    int t = threadIdx.x, side = 0;
    float2* own = data + blockIdx.x * 512;
    buffer[0][t] = own[t], buffer[0][t + 256] = own[t + 256];
    for (int span = 1; span < 512; span *= 2, side ^= 1) {
        __syncthreads();
        int k = t & (span - 1);
        float s, c;
        sincospif(-(float)k / span, &s, &c);
        float2 a = buffer[side][t], b = buffer[side][t + 256], turned = {b.x * c - b.y * s, b.x * s + b.y * c};
        buffer[side ^ 1][2 * t - k] = {a.x + turned.x, a.y + turned.y};
        buffer[side ^ 1][2 * t - k + span] = {a.x - turned.x, a.y - turned.y};
    }
    __syncthreads();
    own[t] = buffer[side][t], own[t + 256] = buffer[side][t + 256];
}

// Newton's method on Kepler's equation; lanes need different numbers of steps.
extern "C" __global__ void kepler(double* out, const double* anomaly, const double* eccentricity) {
    double m = anomaly[global_thread()], e = eccentricity[global_thread()], x = m, step = 1;
    for (int i = 0; i < 30 && fabs(step) > 1e-12; i++) x -= step = (x - e * sin(x) - m) / (1 - e * cos(x));
    out[global_thread()] = x;
}

extern "C" __global__ void gamma_density(float* out, const float* x, const float* shape) {
    int i = global_thread();
    out[i] = powf(x[i], shape[i] - 1) * expf(-x[i] - lgammaf(shape[i])) + erff(x[i]) * cbrtf(shape[i]) + atanf(x[i]);
}

extern "C" __global__ void reaction_rates(double* out, const double* temperature, const double* constants, int reactions) {
    double t = temperature[global_thread()], sum = 0;
    for (int r = 0; r < reactions; r++) sum += constants[3 * r] * pow(t, constants[3 * r + 1]) * exp(-constants[3 * r + 2] / t);
    out[global_thread()] = log(sum);
}

// Lennard-Jones forces over a neighbour list, with a cut-off.
extern "C" __global__ void lennard_jones(float4* force, const float4* position, const int* neighbours, int n, int count) {
    int i = global_thread();
    float4 p = position[i], f = {};
    for (int j = 0; j < count; j++) {
        float4 q = position[neighbours[j * n + i]];
        float dx = p.x - q.x, dy = p.y - q.y, dz = p.z - q.z, r2 = dx * dx + dy * dy + dz * dz + 1.0f;
        if (r2 < 9.0f) {
            float inverse = 1.0f / r2, sixth = inverse * inverse * inverse, scale = inverse * sixth * (48.0f * sixth - 24.0f);
            f.x += scale * dx, f.y += scale * dy, f.z += scale * dz;
        }
    }
    force[i] = f;
}

// Fermat's test to base 2, by 64-bit remainders.
extern "C" __global__ void fermat(unsigned char* probable, const unsigned* candidates) {
    unsigned n = candidates[global_thread()] | 1;
    unsigned long long result = 1, base = 2;
    for (unsigned e = n - 1; e; e >>= 1) {
        if (e & 1) result = result * base % n;
        base = base * base % n;
    }
    probable[global_thread()] = result == 1;
}
