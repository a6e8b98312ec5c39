// Every extern __shared__ array starts at the same address, so these two are views of the same
// bytes. A kernel can move global data in words and still work on it byte by byte.

extern __shared__ unsigned words[];
extern __shared__ unsigned char bytes[];

// Reverses each block's bytes. It needs 4 bytes of dynamic shared memory for each thread.
extern "C" __global__ void reverse_bytes(unsigned* out, const unsigned* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int size = 4 * blockDim.x;
    words[threadIdx.x] = in[i];
    __syncthreads();
    for (int k = threadIdx.x; k < size / 2; k += blockDim.x) {
        unsigned char low = bytes[k];
        bytes[k] = bytes[size - 1 - k];
        bytes[size - 1 - k] = low;
    }
    __syncthreads();
    out[i] = words[threadIdx.x];
}
