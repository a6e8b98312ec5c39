// The last steps of a reduction, within one warp and with no block barrier. Launch with 32 threads.

// Right while a warp runs in lockstep. From Volta on its lanes may drift apart, and this is a race.
extern "C" __global__ void with_volatile(int* out, const int* in) {
    __shared__ volatile int sums[64];
    int lane = threadIdx.x;
    sums[lane] = in[lane];
    sums[lane + 32] = in[lane + 32];
    for (int distance = 32; distance > 0; distance /= 2) sums[lane] += sums[lane + distance];
    if (lane == 0) *out = sums[0];
}

// Right on every chip: each read is kept apart from the other lanes' writes, before and after.
extern "C" __global__ void with_syncwarp(int* out, const int* in) {
    __shared__ int sums[64];
    int lane = threadIdx.x, sum = in[lane];
    sums[lane + 32] = in[lane + 32];
    for (int distance = 32; distance > 0; distance /= 2) {
        sum += sums[lane + distance];
        __syncwarp();
        sums[lane] = sum;
        __syncwarp();
    }
    if (lane == 0) *out = sum;
}
