// CUB's block and warp primitives.

#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>

constexpr int THREADS = 128, ITEMS = 8, TILE = THREADS * ITEMS;

extern "C" __global__ void radix_sort(unsigned* keys) {
    using Sort = cub::BlockRadixSort<unsigned, THREADS, ITEMS>;
    __shared__ Sort::TempStorage storage;
    unsigned own[ITEMS];
    cub::LoadDirectStriped<THREADS>(threadIdx.x, keys + blockIdx.x * TILE, own);
    Sort(storage).SortBlockedToStriped(own);
    cub::StoreDirectStriped<THREADS>(threadIdx.x, keys + blockIdx.x * TILE, own);
}

extern "C" __global__ void prefix_sum(int* out, const int* in, int tiles) {
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_WARP_TRANSPOSE>;
    using Scan = cub::BlockScan<int, THREADS>;
    __shared__ union { Load::TempStorage load; Store::TempStorage store; Scan::TempStorage scan; } storage;
    int own[ITEMS], carried = 0;
    for (int tile = blockIdx.x * tiles; tile < (blockIdx.x + 1) * tiles; tile++) {
        int total;
        Load(storage.load).Load(in + tile * TILE, own);
        __syncthreads();
        Scan(storage.scan).ExclusiveSum(own, own, total);
        __syncthreads();
        for (int& v : own) v += carried;
        carried += total;
        Store(storage.store).Store(out + tile * TILE, own);
        __syncthreads();
    }
}

extern "C" __global__ void arg_max(int* out, const float* in, int width) {
    using Pair = cub::KeyValuePair<int, float>;
    using Reduce = cub::BlockReduce<Pair, THREADS>;
    __shared__ Reduce::TempStorage storage;
    Pair best(0, -INFINITY);
    for (int i = threadIdx.x; i < width; i += THREADS) best = cub::ArgMax()(best, Pair(i, in[blockIdx.x * width + i]));
    best = Reduce(storage).Reduce(best, cub::ArgMax());
    if (threadIdx.x == 0) out[blockIdx.x] = best.key;
}

extern "C" __global__ void merge_sort(float* keys) {
    using Sort = cub::BlockMergeSort<float, THREADS, ITEMS>;
    __shared__ Sort::TempStorage storage;
    float own[ITEMS];
    cub::LoadDirectBlocked(threadIdx.x, keys + blockIdx.x * TILE, own);
    Sort(storage).Sort(own, [](float a, float b) { return a < b; });
    cub::StoreDirectBlocked(threadIdx.x, keys + blockIdx.x * TILE, own);
}

// Compacts each tile to the first key of every run.
extern "C" __global__ void unique(int* out, int* counts, const int* in) {
    using Heads = cub::BlockDiscontinuity<int, THREADS>;
    using Scan = cub::BlockScan<int, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Heads::TempStorage heads;
    __shared__ Scan::TempStorage scan;
    int own[ITEMS], flags[ITEMS], places[ITEMS], total;
    cub::LoadDirectBlocked(threadIdx.x, in + blockIdx.x * TILE, own);
    Heads(heads).FlagHeads(flags, own, [](int a, int b) { return a != b; });
    Scan(scan).ExclusiveSum(flags, places, total);
    for (int i = 0; i < ITEMS; i++)
        if (flags[i]) out[blockIdx.x * TILE + places[i]] = own[i];
    if (threadIdx.x == 0) counts[blockIdx.x] = total;
}

extern "C" __global__ void histogram(unsigned* bins, const unsigned char* in) {
    using Histogram = cub::BlockHistogram<unsigned char, THREADS, ITEMS, 256, cub::BLOCK_HISTO_SORT>;
    __shared__ Histogram::TempStorage storage;
    __shared__ unsigned counts[256];
    unsigned char own[ITEMS];
    cub::LoadDirectStriped<THREADS>(threadIdx.x, in + blockIdx.x * TILE, own);
    Histogram(storage).Histogram(own, counts);
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += THREADS) atomicAdd(bins + i, counts[i]);
}

extern "C" __global__ void segmented_sum(double* out, const double* in, const int* heads) {
    using Reduce = cub::WarpReduce<double>;
    __shared__ Reduce::TempStorage storage[THREADS / 32];
    int i = blockIdx.x * THREADS + threadIdx.x, head = heads[i] == 0;
    double sum = Reduce(storage[threadIdx.x / 32]).HeadSegmentedSum(in[i], head);
    if (head) out[i] = sum;
}
