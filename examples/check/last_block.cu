// A sum in one launch: each block publishes its part, and the last to finish adds them up.
// The answer is right on most runs, but nothing makes the part arrive before the ticket does.
//
//     warpsim run examples/check/last_block.json --check
extern "C" __global__ void sum(int* total, int* parts, unsigned* tickets, const int* in) {
    int part = __reduce_add_sync(0xffffffff, in[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x != 0) return;
    parts[blockIdx.x] = part;
    // The fix is __threadfence() here.
    if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
    int all = 0;
    for (unsigned b = 0; b < gridDim.x; b++) all += parts[b];
    *total = all;
}
