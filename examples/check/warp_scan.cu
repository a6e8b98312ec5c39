// A prefix sum that trusts a warp to run in lockstep, as it did before Volta.
//
//     warpsim run examples/check/warp_scan.json --check              a race
//     warpsim run examples/check/warp_scan.json --check --arch k40   only a warning
extern "C" __global__ void scan(int* data) {
    __shared__ volatile int s[32];
    unsigned lane = threadIdx.x;
    s[lane] = data[lane];
    for (unsigned step = 1; step < 32; step *= 2) {
        // The fix is __syncwarp() before the load, and between it and the store.
        if (lane >= step) s[lane] += s[lane - step];
    }
    data[lane] = s[lane];
}
