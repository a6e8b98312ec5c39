// Sorting, searching and hashing.

#include "warp.cuh"

extern "C" __global__ void lower_bound(int* out, const int* sorted, const int* queries, int n) {
    int i = global_thread(), key = queries[i], low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    out[i] = low;
}

// Each thread finds its diagonal of the merge path, then merges `each` keys.
extern "C" __global__ void merge_path(int* out, const int* a, const int* b, int n, int each) {
    int diagonal = global_thread() * each, low = max(0, diagonal - n), high = min(diagonal, n);
    while (low < high) {
        int middle = (low + high) >> 1;
        if (a[middle] <= b[diagonal - 1 - middle]) low = middle + 1;
        else high = middle;
    }
    for (int k = 0, i = low, j = diagonal - low; k < each; k++)
        out[diagonal + k] = j >= n || (i < n && a[i] <= b[j]) ? a[i++] : b[j++];
}

extern "C" __global__ void odd_even_sort(float* keys) {
    __shared__ float tile[256];
    int t = threadIdx.x;
    float* own = keys + blockIdx.x * 256;
    tile[t] = own[t], tile[t + 128] = own[t + 128];
    for (int phase = 0; phase < 256; phase++) {
        __syncthreads();
        int i = 2 * t + phase % 2;
        if (i < 255 && tile[i] > tile[i + 1]) {
            float held = tile[i];
            tile[i] = tile[i + 1], tile[i + 1] = held;
        }
    }
    __syncthreads();
    own[t] = tile[t], own[t + 128] = tile[t + 128];
}

// Sorts each block's keys one bit at a time, ranking them by ballot.
extern "C" __global__ void split_sort(unsigned* keys, int bits) {
    __shared__ unsigned moved[256], zeros[8];
    int t = threadIdx.x, warp = t / 32;
    unsigned key = keys[global_thread()];
    for (int bit = 0; bit < bits; bit++) {
        bool zero = !(key >> bit & 1);
        unsigned votes = __ballot_sync(ALL_LANES, zero), before = __popc(votes & ((1u << t % 32) - 1)), total = 0;
        if (t % 32 == 0) zeros[warp] = __popc(votes);
        __syncthreads();
        for (int w = 0; w < 8; w++) total += zeros[w], before += w < warp ? zeros[w] : 0;
        moved[zero ? before : total + t - before] = key;
        __syncthreads();
        key = moved[t];
    }
    keys[global_thread()] = key;
}

// Linear probing with a 64-bit mixer; a slot below `empty` ends the search.
extern "C" __global__ void hash_probe(int* probes, const unsigned* table, const unsigned long long* keys,
                                      unsigned long long slots, unsigned empty) {
    unsigned long long key = keys[global_thread()], h = key;
    h = (h ^ h >> 33) * 0xff51afd7ed558ccdull;
    h = (h ^ h >> 33) * 0xc4ceb9fe1a85ec53ull;
    h = (h ^ h >> 33) % slots;
    int count = 1;
    for (unsigned found; (found = table[h]) >= empty && found != (unsigned)key; count++) h = h + 1 == slots ? 0 : h + 1;
    probes[global_thread()] = count;
}

extern "C" __global__ void string_match(int* counts, const char* text, const char* patterns, int n, int count, int length) {
    int i = global_thread();
    if (i + length > n) return;
    for (int p = 0; p < count; p++) {
        int j = 0;
        while (j < length && text[i + j] == patterns[p * length + j]) j++;
        if (j == length) atomicAdd(counts + p, 1);
    }
}

// Each thread keeps its k largest values by insertion into a local array.
extern "C" __global__ void top_k(float* out, const float* in, int n, int k) {
    float best[16];
    int t = global_thread(), threads = gridDim.x * blockDim.x;
    for (int j = 0; j < k; j++) best[j] = -INFINITY;
    for (int i = t; i < n; i += threads) {
        float v = in[i];
        if (v <= best[k - 1]) continue;
        int j = k - 1;
        for (; j > 0 && best[j - 1] < v; j--) best[j] = best[j - 1];
        best[j] = v;
    }
    for (int j = 0; j < k; j++) out[j * threads + t] = best[j];
}

// A bottom-up step of breadth-first search: each unvisited vertex looks for a parent in the frontier.
extern "C" __global__ void find_parents(int* parent, const int* level, const int* degree, const int* edges, int stride) {
    int v = global_thread();
    if (level[v] <= 1) return;
    for (int e = v * stride; e < v * stride + degree[v]; e++)
        if (level[edges[e]] == 1) {
            parent[v] = edges[e];
            break;
        }
}

__constant__ unsigned round_constants[64];

static __device__ unsigned rotated(unsigned v, int by) { return v >> by | v << (32 - by); }

// SHA-256's compression function, on the workload's own round constants.
extern "C" __global__ void sha_rounds(unsigned* digests, const unsigned* messages) {
    unsigned w[16], s[8];
    for (int i = 0; i < 16; i++) w[i] = messages[global_thread() * 16 + i];
    for (int i = 0; i < 8; i++) s[i] = round_constants[i];
#pragma unroll
    for (int i = 0; i < 64; i++) {
        unsigned x = w[(i + 1) % 16], y = w[(i + 14) % 16];
        if (i >= 16) w[i % 16] += (rotated(x, 7) ^ rotated(x, 18) ^ x >> 3) + w[(i + 9) % 16] + (rotated(y, 17) ^ rotated(y, 19) ^ y >> 10);
        unsigned first = s[7] + (rotated(s[4], 6) ^ rotated(s[4], 11) ^ rotated(s[4], 25)) + (s[4] & s[5] ^ ~s[4] & s[6])
                       + round_constants[i] + w[i % 16];
        unsigned second = (rotated(s[0], 2) ^ rotated(s[0], 13) ^ rotated(s[0], 22)) + (s[0] & s[1] ^ s[0] & s[2] ^ s[1] & s[2]);
        for (int j = 7; j > 0; j--) s[j] = s[j - 1];
        s[4] += first, s[0] = first + second;
    }
    for (int i = 0; i < 8; i++) digests[global_thread() * 8 + i] = s[i];
}
