// Seven ways for blocks of 128 threads to sum integers, each faster than the last on the first CUDA
// GPUs. The steps are those of Mark Harris's talk "Optimizing Parallel Reduction in CUDA".

constexpr unsigned THREADS = 128;

static __shared__ int sums[THREADS];

static __device__ void start(int value) {
    sums[threadIdx.x] = value;
    __syncthreads();
}

static __device__ void finish(int* out) {
    if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

static __device__ int one(const int* in) { return in[blockIdx.x * blockDim.x + threadIdx.x]; }

static __device__ int two(const int* in, unsigned threads) {
    unsigned i = blockIdx.x * 2 * threads + threadIdx.x;
    return in[i] + in[i + threads];
}

// Halves the partial sums until `left` remain; the threads at work are always the first ones.
static __device__ void fold(unsigned threads, unsigned left) {
    for (unsigned half = threads / 2; half >= left; half /= 2) {
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
}

// Relies on lockstep, as code of that time did: see warp-reduction.cu.
static __device__ void fold_last_warp() {
    volatile int* own = sums + threadIdx.x;
    if (threadIdx.x < 32) {
#pragma unroll
        for (int half = 32; half > 0; half /= 2) own[0] += own[half];
    }
}

// Every warp stays busy, with fewer and fewer of its lanes.
extern "C" __global__ void divergent(int* out, const int* in) {
    start(one(in));
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (threadIdx.x % (2 * step) == 0) sums[threadIdx.x] += sums[threadIdx.x + step];
        __syncthreads();
    }
    finish(out);
}

// Whole warps drop out, but the lanes are now a power of two apart.
extern "C" __global__ void conflicting(int* out, const int* in) {
    start(one(in));
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        unsigned at = 2 * step * threadIdx.x;
        if (at < blockDim.x) sums[at] += sums[at + step];
        __syncthreads();
    }
    finish(out);
}

extern "C" __global__ void sequential(int* out, const int* in) {
    start(one(in));
    fold(blockDim.x, 1);
    finish(out);
}

extern "C" __global__ void add_on_load(int* out, const int* in) {
    start(two(in, blockDim.x));
    fold(blockDim.x, 1);
    finish(out);
}

extern "C" __global__ void last_warp_unrolled(int* out, const int* in) {
    start(two(in, blockDim.x));
    fold(blockDim.x, 64);
    fold_last_warp();
    finish(out);
}

extern "C" __global__ void all_unrolled(int* out, const int* in) {
    start(two(in, THREADS));
    fold(THREADS, 64);
    fold_last_warp();
    finish(out);
}

extern "C" __global__ void many_per_thread(int* out, const int* in, unsigned n) {
    int sum = 0;
    for (unsigned first = 0; first < n; first += gridDim.x * 2 * THREADS) sum += two(in + first, THREADS);
    start(sum);
    fold(THREADS, 64);
    fold_last_warp();
    finish(out);
}
