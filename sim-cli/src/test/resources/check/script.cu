// Runs a script of accesses and barriers, for comparing the checker with a brute-force search.
// Each step has an operation, and for each thread of the grid a byte offset, or -1 to sit it out.
// Rebuild as rules.cu says.
template <typename Word>
static __device__ unsigned access(bool store, char* at, unsigned fill) {
    Word* word = (Word*)at;
    if (store) *word = (Word)(fill * 0x0101010101010101ull);
    return store ? 0 : (unsigned)(*word ^ *word >> 4 * sizeof(Word));
}

extern "C" __global__ void run(const int* operations, const int* offsets, int steps, char* global,
                               int useShared, unsigned* out) {
    __shared__ unsigned long long shared[512];
    for (int i = threadIdx.x; i < 512; i += blockDim.x) shared[i] = 0;
    __syncthreads();
    char* memory = useShared ? (char*)shared : global;
    unsigned me = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        int operation = operations[step], offset = offsets[step * gridDim.x * blockDim.x + me];
        bool store = operation & 1;
        if (operation == -1) __syncthreads();
        if (operation == -2) __syncwarp();
        if (operation < 0 || offset < 0) continue;
        if (operation >> 1 == 1) sum += access<unsigned char>(store, memory + offset, me + 1);
        if (operation >> 1 == 4) sum += access<unsigned>(store, memory + offset, me + 1);
        if (operation >> 1 == 8) sum += access<unsigned long long>(store, memory + offset, me + 1);
    }
    out[me] = sum;
}
