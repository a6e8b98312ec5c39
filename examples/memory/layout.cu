// Three layouts for a list of points, and the same work on each.

struct Point { float x, y; };
struct __align__(8) AlignedPoint { float x, y; };

// x y x y ...: each of the two loads, and of the two stores, uses half of every sector.
extern "C" __global__ void array_of_structs(Point* out, const Point* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Point p = in[i];
    out[i] = {p.x + 10, p.y + 20};
}

// x x ... y y ...: every access is one run.
extern "C" __global__ void struct_of_arrays(float* out, const float* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i], y = in[n + i];
    out[i] = x + 10;
    out[n + i] = y + 20;
}

// The alignment lets the compiler move a whole point with one instruction.
extern "C" __global__ void aligned_structs(AlignedPoint* out, const AlignedPoint* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    AlignedPoint p = in[i];
    out[i] = {p.x + 10, p.y + 20};
}
