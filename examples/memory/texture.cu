// Turns a square image a quarter turn, sampling between texels. A warp walks down the source.
extern "C" __global__ void turn(float* out, cudaTextureObject_t image, int size) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * size + x] = tex2D<float>(image, y + 0.75f, size - x - 0.25f);
}
