// One kernel for each rule of docs/checking.md. CheckRulesTest launches each as its RULE line says,
// on three zeroed buffers, and expects the errors named after "=>" and no others.
// Rebuild: nvcc -arch=sm_90 -ptx -lineinfo rules.cu, then drop the folder from the .file lines.
#define RULE(name, blocks, threads) extern "C" __global__ void name(int* data, int* flag, int* out)
#define T threadIdx.x
#define B blockIdx.x

static __device__ int load_acquire(int* p) {
    int value;
    asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
    return value;
}
#define STORE_RELEASE(scope, p) asm volatile("st.release." scope ".b32 [%0], 1;" :: "l"(p) : "memory")
#define NAMED(what, id, count) asm volatile("bar." what " " #id ", " #count ";" ::: "memory")

RULE(neighbouring_bytes, 2, 64) {
    ((char*)data)[B * 64 + T] = T;
    ((short*)out)[B * 64 + T] = T;
}

RULE(byte_inside_a_vector, 2, 32) {
    if (B == 0) ((int4*)data)[T] = make_int4(1, 2, 3, 4);
    if (B == 1 && T == 0) *out = ((char*)data)[511];  // => global-race
}

RULE(same_value_read_back, 4, 64) {
    __shared__ volatile int mode;
    mode = B + 1;
    *data = 7;
    __syncwarp();
    out[B * 64 + T] = mode + *(volatile int*)data;
}

RULE(different_values_in_one_store, 1, 32) {
    data[T / 2] = T;  // => global-race
}

RULE(store_that_changes_nothing, 2, 32) {
    if (B == 0) out[T] = data[T];
    if (B == 1) data[T] = 0;  // => global-race
}

RULE(reader_among_many, 64, 32) {
    int seen = *data;
    __syncthreads();
    if (B == 63 && T == 0) *data = seen + 1;  // => global-race
}

RULE(exit_before_barrier, 1, 64) {
    __shared__ int s[32];
    if (T >= 32) {
        s[T - 32] = T;
        return;
    }
    __syncthreads();
    out[T] = s[T];
}

RULE(half_warps, 1, 32) {
    __shared__ int s[32];
    s[T] = T;
    __syncwarp(T < 16 ? 0xffff : 0xffff0000);
    out[T] = s[T ^ 1];
    data[T] = s[T ^ 16];  // => shared-race
}

RULE(shuffle_orders_nothing, 1, 32) {
    __shared__ volatile int s[32];
    s[T] = T;
    int other = __shfl_xor_sync(0xffffffff, T, 1);
    out[T] = s[other];  // => shared-race
}

RULE(arrive_and_sync, 1, 96) {
    __shared__ int s[32];
    if (T < 32) {
        s[T] = T;
        NAMED("arrive", 1, 64);
        data[T] = 1;
    } else if (T < 64) {
        NAMED("sync", 1, 64);
        out[T] = s[63 - T];
        out[T + 64] = data[63 - T];  // => global-race
    }
    __syncthreads();
}

RULE(barriers_in_a_chain, 1, 96) {
    __shared__ int s[32];
    if (T < 32) s[T] = T;
    if (T < 64) NAMED("sync", 1, 64);
    if (T >= 32) NAMED("sync", 2, 64);
    if (T >= 64) out[T] = s[T - 64];
}

RULE(last_block_with_one_fence, 200, 64) {
    __shared__ bool last;
    if (T == 0) {
        data[B] = B;
        __threadfence();
        last = atomicAdd(flag, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!last) return;
    for (int b = T; b < gridDim.x; b += 64) atomicAdd(out, data[b]);
    if (T == 0) *flag = 0;
}

RULE(fence_then_barrier_then_flag, 2, 64) {
    if (B == 0) {
        data[T] = T;
        __threadfence();
        __syncthreads();
        if (T == 0) atomicExch(flag, 1);
    } else {
        while (*(volatile int*)flag == 0) {}
        out[T] = data[63 - T];
    }
}

RULE(fence_without_barrier, 2, 64) {
    if (B == 0) {
        data[T] = T;
        __threadfence();
        if (T == 0) atomicExch(flag, 1);
    } else {
        while (*(volatile int*)flag == 0) {}
        out[T] = data[T];  // => missing-fence|global-race
    }
}

RULE(block_fence_between_blocks, 2, 1) {
    if (B == 0) {
        *data = 1;
        __threadfence_block();
        atomicExch(flag, 1);
    } else {
        while (load_acquire(flag) == 0) {}
        *out = *data;  // => missing-fence
    }
}

RULE(volatile_data_needs_a_fence, 2, 1) {
    volatile int *message = data, *ready = flag;
    if (B == 0) {
        *message = 1;
        *ready = 1;
    } else {
        while (*ready == 0) {}
        *out = *message;  // => missing-fence
    }
}

RULE(shared_flag, 1, 64) {
    __shared__ int message;
    __shared__ volatile int ready;
    if (T == 0) ready = 0;
    __syncthreads();
    if (T == 32) {
        message = *data;
        __threadfence_block();
        ready = 1;
    } else if (T == 0) {
        while (ready == 0) {}
        __threadfence_block();
        *out = message;
    }
}

RULE(release_and_acquire_in_a_chain, 8, 1) {
    while (B > 0 && load_acquire(flag + B - 1) == 0) {}
    data[B] = data[B / 2] + 1;
    STORE_RELEASE("gpu", flag + B);
}

RULE(block_scope_between_blocks, 2, 1) {
    atomicAdd_block(data, 1);  // => global-race
}

RULE(atomic_and_plain, 2, 1) {
    if (B == 0) atomicAdd(data, 1);
    if (B == 1) *out = *data;  // => global-race
}

RULE(lock_released_by_a_store, 8, 1) {
    while (atomicCAS(flag, 0, 1) != 0) {}
    __threadfence();
    *data += B;
    __threadfence();
    *flag = 0;
}

RULE(lock_without_acquire, 2, 1) {
    while (atomicCAS(flag, 0, 1) != 0) {}
    *data += B;  // => missing-fence
    __threadfence();
    atomicExch(flag, 0);
}

RULE(neighbour_left_in_l1, 2, 1) {
    if (B == 0) {
        out[0] = data[0];
        STORE_RELEASE("gpu", flag);
        while (((volatile int*)flag)[32] == 0) {}
        out[1] = __ldcg(data + 1);
        out[2] = __ldca(data + 1);  // => stale-read
    } else {
        while (load_acquire(flag) == 0) {}
        data[1] = 5;
        STORE_RELEASE("gpu", flag + 32);
    }
}

RULE(read_only_path, 1, 64) {
    data[T] = __ldg(data + T) + 1;
    __syncthreads();
    out[T] = __ldg(data + 63 - T);  // => stale-read
}

RULE(shared_of_an_earlier_block, 5000, 32) {
    __shared__ volatile int s[32];
    if (B < 4999) s[T] = 0;
    if (s[T] != 0) *out = 1;  // => uninitialized-read
}

RULE(counter_never_zeroed, 1, 32) {
    __shared__ int count;
    out[T] = atomicAdd(&count, 1);  // => uninitialized-read
}

RULE(local_array, 1, 32) {
    int a[16];
    for (int i = 0; i < 8 + T % 2 + *flag; i++) a[i] = data[i];
    out[T] = a[*flag + 7 + T % 2];
    out[T + 32] = a[*flag + 8];  // => uninitialized-read
}

RULE(mbarrier_phase, 1, 64) {
    __shared__ int s[64];
    __shared__ unsigned long long barrier;
    unsigned at = __cvta_generic_to_shared(&barrier);
    if (T == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" :: "r"(at) : "memory");
    __syncthreads();
    s[T] = T;
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(at) : "memory");
    data[T] = T;
    for (int done = 0; !done;)
        asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(at) : "memory");
    out[T] = s[63 - T];
    out[T + 64] = data[63 - T];  // => global-race
}

RULE(stack_copy_as_in_a_debug_build, 1, 1) {
    int object[2], copied, used;
    asm volatile("ld.b32 %0, [%1];" : "=r"(copied) : "l"(object + *flag));
    asm volatile("ld.b32 %0, [%1];" : "=r"(used) : "l"(object + *flag));  // => uninitialized-read
    out[0] = copied;
    out[1] = used + 1;
}
