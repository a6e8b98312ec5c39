// What a launch costs before and after its real work: starting blocks, and cold instruction and constant caches.

__constant__ int chain[4096];

extern "C" __global__ void nothing() {}

extern "C" __global__ void store(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1.0f; }

extern "C" __global__ void copy(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

// Every hop lands on a new line of constant memory.
extern "C" __global__ void constant_hops(int* out, int hops) {
    int at = 0;
#pragma unroll 1
    for (int i = 0; i < hops; i++) at = chain[at];
    out[blockIdx.x * blockDim.x + threadIdx.x] = at;
}

// Straight code of 16 bytes an instruction, in four chains, that runs `passes` times.
template <int INSTRUCTIONS>
static __device__ void straight(float* out, float by, int passes) {
    float x[4] = {1.0f, 2.0f, 3.0f, (float)threadIdx.x};
#pragma unroll 1
    for (int pass = 0; pass < passes; pass++)
#pragma unroll
        for (int i = 0; i < INSTRUCTIONS; i++) x[i % 4] = fmaf(x[i % 4], by, 0.5f);
    out[blockIdx.x * blockDim.x + threadIdx.x] = x[0] + x[1] + x[2] + x[3];
}

extern "C" __global__ void code_2k(float* out, float by, int passes) { straight<128>(out, by, passes); }
extern "C" __global__ void code_8k(float* out, float by, int passes) { straight<512>(out, by, passes); }
extern "C" __global__ void code_32k(float* out, float by, int passes) { straight<2048>(out, by, passes); }
