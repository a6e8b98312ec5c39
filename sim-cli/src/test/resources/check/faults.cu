// Faults that are reported with or without --check. Rebuild as rules.cu says.
#include <cassert>
#define T threadIdx.x

__constant__ int low[4], high[4];

extern "C" __global__ void into_the_next_array(int* out, int shift) {
    __shared__ int keys[32], values[32], extra[32];
    keys[T] = values[T] = extra[T] = T;
    __syncthreads();
    out[T] = values[T + shift] + keys[31 - T] + extra[31 - T];
}

extern "C" __global__ void either_array(int* out, int second) {
    __shared__ int ping[32], pong[32];
    int *from = ping, *to = pong;
    from[T] = T;
    for (int i = 0; i < second; i++) {
        __syncthreads();
        to[T] = from[31 - T];
        int* swap = from;
        from = to;
        to = swap;
    }
    out[T] = from[T];
}

extern "C" __global__ void into_the_next_constant(int* out, int index) {
    out[T] = low[index] + high[index];
}

extern "C" __global__ void last_byte(char* out, int index) {
    out[index] = 1;
}

extern "C" __global__ void wait_at_barrier(int* flag, int awaited) {
    if (T == 0)
        while (atomicAdd(flag + 1, 0) != awaited) {}
    __syncthreads();
    flag[2] = 1;
}

extern "C" __global__ void wait_for_last_block(volatile int* flag, int) {
    if (blockIdx.x == gridDim.x - 1) *flag = 1;
    while (*flag == 0) {}
}

extern "C" __global__ void count_retries(volatile int* flag, int awaited) {
    int tries = 0;
    while (flag[1] != awaited) tries++;
    flag[2] = tries;
}

extern "C" __global__ void give_up(int* out, int how) {
    if (how == 0 && T == 5) __trap();
    assert(how != 1 || T != 7);
}

extern "C" __global__ void take_tickets(int* order, int) {
    if (T % 32 == 0) order[1 + atomicAdd(order, 1)] = blockIdx.x * blockDim.x + T;
}

extern "C" __global__ void copy_next(int* data, int count) {
    if (T < count) data[32 + T] = data[T];
}
