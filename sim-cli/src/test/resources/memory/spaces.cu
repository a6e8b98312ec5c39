// Kernels for the tests of textures, constants and advice.

__constant__ float scale;
__constant__ float initialised = 2;

extern "C" __global__ void read_constants(float* out, int which) { *out = which ? scale : initialised; }

extern "C" __global__ void blur_in_place(float* data, cudaTextureObject_t texture) {
    data[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x + 1);
}

// For a 2 x 2 x 2 array of float2.
extern "C" __global__ void every_form(float* out, cudaTextureObject_t texture) {
    float2 volume = tex3D<float2>(texture, 1.5f, 0.5f, 1.5f);
    float4 gathered = tex2Dgather<float4>(texture, 1.0f, 1.0f, 1);
    float shifted, unused;
    unsigned width;
    asm("tex.2d.v4.f32.f32 {%0, %1, %1, %1}, [%2, {%3, %3}], {1, 1};" : "=f"(shifted), "=f"(unused) : "l"(texture), "f"(0.5f));
    asm("txq.width.b32 %0, [%1];" : "=r"(width) : "l"(texture));
    float results[] = {volume.x, volume.y, gathered.x, gathered.y, gathered.z, gathered.w,
                       tex2DLayered<float2>(texture, 0.5f, 1.5f, 7).x, tex2DLod<float2>(texture, 1.5f, 0.5f, 0).x,
                       shifted, float(width)};
    for (int i = 0; i < 10; i++) out[i] = results[i];
}

extern "C" __global__ void shuffle(int* out) { out[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1); }

// Neither the halo, the coefficient that all lanes share, nor the one strided load in many is worth advice.
extern "C" __global__ void harmless(float* out, const float* in, const float* weights, int rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = in[2 * i];
    for (int row = 0; row < rows; row++) {
        const float* at = in + row * 8192 + i + 32;
        sum += weights[row] * (at[-1] + at[0] + at[1]);
    }
    out[i] = sum;
}

extern "C" __global__ void gather(float* out, const float* in, const int* indices) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[indices[i]];
}
