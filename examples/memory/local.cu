// The two ways into local memory: too few registers, and an index known only at run time.

constexpr int LIVE = 40;

static __device__ void stir(unsigned* data, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned seed = data[i], state[LIVE], hash = 0;
#pragma unroll
    for (int k = 0; k < LIVE; k++) state[k] = seed + k;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < LIVE; k++) state[k] = state[k] * 5 + state[(k + 3) % LIVE];
    }
#pragma unroll
    for (int k = 0; k < LIVE; k++) hash ^= state[k];
    data[i] = hash;
}

// Every index is a constant, so the array is 40 registers.
extern "C" __global__ void in_registers(unsigned* data, int rounds) { stir(data, rounds); }

// The same code, allowed only 32.
extern "C" __global__ void __maxnreg__(32) spilled(unsigned* data, int rounds) { stir(data, rounds); }

// Registers have no addresses, so an array with a computed index must be in memory.
extern "C" __global__ void indexed(unsigned* data, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = data[i], counts[16] = {};
    for (int round = 0; round < rounds; round++) {
        state = state * 1664525 + 1013904223;
        counts[state >> 28]++;
    }
    data[i] = counts[state & 15];
}
