// A polynomial with its coefficients in constant memory.

constexpr int TERMS = 32;

__constant__ float coefficients[TERMS];

static __device__ float evaluate(float x, int first) {
    float value = 0;
#pragma unroll 4
    for (int k = 0; k < TERMS; k++) value = value * x + coefficients[(first + k) % TERMS];
    return value;
}

// All lanes read one coefficient at a time, and one pass serves them.
extern "C" __global__ void same_coefficient(float* data, int first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = evaluate(data[i], first);
}

// Each lane starts at its own. Adjacent addresses do not help: there is a pass for each.
extern "C" __global__ void own_coefficient(float* data) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = evaluate(data[i], threadIdx.x);
}
