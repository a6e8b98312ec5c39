// Ciphers, codes and dynamic programming.
#include "../apps/warp.cuh"

__constant__ unsigned cipherState[16];

static __device__ void quarter_round(unsigned& a, unsigned& b, unsigned& c, unsigned& d) {
    auto rotate = [](unsigned x, int by) { return __funnelshift_l(x, x, by); };
    d = rotate(d ^ (a += b), 16);
    b = rotate(b ^ (c += d), 12);
    d = rotate(d ^ (a += b), 8);
    b = rotate(b ^ (c += d), 7);
}

// A thread enciphers one block of 64 bytes in place.
extern "C" __global__ void chacha20(uint4* text) {
    int id = global_thread();
    unsigned start[16], x[16];
    for (int i = 0; i < 16; i++) x[i] = start[i] = cipherState[i] + (i == 12 ? id : 0);
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 4; i++) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
        for (int i = 0; i < 4; i++) quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
    for (int i = 0; i < 16; i += 4) {
        uint4 t = text[4 * id + i / 4];
        text[4 * id + i / 4] = {t.x ^ x[i] + start[i], t.y ^ x[i + 1] + start[i + 1], t.z ^ x[i + 2] + start[i + 2],
                                t.w ^ x[i + 3] + start[i + 3]};
    }
}

// The butterflies of a number-theoretic transform of 2048 residues of 60 bits, with Montgomery's multiplication.
extern "C" __global__ void residue_transform(unsigned long long* polynomials, const unsigned long long* __restrict__ roots,
                                             unsigned long long modulus, unsigned long long inverse) {
    constexpr int N = 2048;
    __shared__ unsigned long long a[N];
    polynomials += blockIdx.x * N;
    for (int i = threadIdx.x; i < N; i += blockDim.x) a[i] = polynomials[i];
    for (int level = 0; level < 11; level++) {
        __syncthreads();
        int gap = N / 2 >> level;
        for (int i = threadIdx.x; i < N / 2; i += blockDim.x) {
            int group = i >> 10 - level, at = i + group * gap;
            unsigned long long u = a[at], v = a[at + gap], root = roots[(1 << level) + group];
            unsigned long long high = __umul64hi(v, root), excess = __umul64hi(v * root * inverse, modulus);
            v = high < excess ? high - excess + modulus : high - excess;
            a[at] = u + v >= modulus ? u + v - modulus : u + v;
            a[at + gap] = u < v ? u - v + modulus : u - v;
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < N; i += blockDim.x) polynomials[i] = a[i];
}

// Asymmetric numeral systems: a warp decodes 32 interleaved streams, which refill from one run of 16-bit words.
// A table entry holds the symbol, its frequency less one, and the slot's place among the symbol's.
extern "C" __global__ void ans_decode(const unsigned short* __restrict__ words, const unsigned* __restrict__ table,
                                      unsigned char* __restrict__ symbols, int length) {
    __shared__ unsigned slots[1024];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) slots[i] = table[i];
    __syncthreads();
    int chunk = global_thread() / 32, lane = threadIdx.x % 32;
    const unsigned short* next = words + chunk * (length + 32);
    unsigned state = 1 << 16 | next[lane];
    next += 32;
    for (int i = lane; i < length; i += 32) {
        unsigned entry = slots[state & 1023];
        symbols[chunk * length + i] = entry;
        state = ((entry >> 8 & 127) + 1) * (state >> 10) + (entry >> 16 & 127);
        unsigned hungry = __ballot_sync(ALL_LANES, state < 1 << 16);
        if (state < 1 << 16) state = state << 16 | next[__popc(hungry & (1u << lane) - 1)];
        next += __popc(hungry);
    }
}

// Viterbi's algorithm on 64 states. A block takes a sequence, and its first thread traces the path back.
extern "C" __global__ void viterbi(const float* __restrict__ transitions, const float* __restrict__ emissions, unsigned char* origins,
                                   int* __restrict__ paths, int length) {
    constexpr int STATES = 64;
    __shared__ float moves[STATES][STATES], scores[2][STATES];
    int state = threadIdx.x, first = blockIdx.x * length;
    for (int from = 0; from < STATES; from++) moves[from][state] = transitions[from * STATES + state];
    scores[0][state] = 0;
    for (int t = 0; t < length; t++) {
        __syncthreads();
        float best = -INFINITY;
        int origin = 0;
#pragma unroll 8
        for (int from = 0; from < STATES; from++) {
            float score = scores[t % 2][from] + moves[from][state];
            if (score > best) {
                best = score;
                origin = from;
            }
        }
        scores[1 - t % 2][state] = best + emissions[(first + t) * STATES + state];
        origins[(first + t) * STATES + state] = origin;
    }
    __syncthreads();
    if (threadIdx.x > 0) return;
    for (int other = 1; other < STATES; other++) {
        if (scores[length % 2][other] > scores[length % 2][state]) state = other;
    }
    for (int t = length - 1; t >= 0; t--) {
        paths[first + t] = state;
        state = origins[(first + t) * STATES + state];
    }
}

// American puts on a binomial tree. A block takes an option, and a thread a node of each level.
extern "C" __global__ void american_puts(const float* __restrict__ spots, const float* __restrict__ volatilities, float* prices,
                                         float strike, float rate, int steps) {
    extern __shared__ float values[];
    int node = threadIdx.x;
    float move = volatilities[blockIdx.x] * rsqrtf(steps), growth = expm1f(move), discount = 1 - rate / steps;
    float chance = 0.5f + 0.5f * (rate / steps - 0.5f * move * move) / move;
    float spot = spots[blockIdx.x] * expf(move * (2 * node - steps)), value = fmaxf(strike - spot, 0);
    for (int level = steps; level > 0; level--) {
        float* row = values + level % 2 * blockDim.x;
        if (node <= level) row[node] = value;
        __syncthreads();
        if (node < level) {
            spot += spot * growth;
            value = fmaxf(strike - spot, discount * (value + chance * (row[node + 1] - value)));
        }
    }
    if (node == 0) prices[blockIdx.x] = value;
}
