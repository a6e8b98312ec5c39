// Uses of the runtime that the corpus's programs lack. The first argument chooses one, and each
// prints the conditions that fail.
#include <cooperative_groups.h>
#include <dlfcn.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#define EXPECT(condition) \
  if (!(condition)) printf("line %d: %s\n", __LINE__, #condition)
#define OK(call) EXPECT((call) == cudaSuccess)

__managed__ int counter = 5;
__constant__ int factor = 1;

struct Node {
  Node* next;
  int value;
};

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void count() { atomicAdd(&counter, 1); }
__global__ void say(int number) { printf("device %d\n", number); }
__global__ void spin(volatile int* data) { for (;;) data[0] = data[0] + 1; }

__global__ void follow(int** holder) { ++**holder; }

__global__ void rotate(int* out, int* scratch) {
  scratch[blockIdx.x] = blockIdx.x;
  cooperative_groups::this_grid().sync();
  out[blockIdx.x] = scratch[(blockIdx.x + 1) % gridDim.x];
}

__global__ void walk(int* total, const Node* node, cudaTextureObject_t table) {
  for (; node; node = node->next) *total += factor * node->value + tex1Dfetch<int>(table, 1);
}

__global__ void grow(Node** lists) {
  lists[blockIdx.x] = new Node{new Node{nullptr, (int)blockIdx.x}, 1};
}

__global__ void consume(int* total, Node** lists) {
  for (Node *node = lists[gridDim.x - 1 - blockIdx.x], *next; node; node = next) {
    atomicAdd(total, node->value);
    next = node->next;
    delete node;
  }
}

__global__ void reserve(int* got, size_t bytes) {
  void* volatile block = malloc(bytes);
  *got = block != nullptr;
  free(block);
}

__global__ void sample(float* out, cudaTextureObject_t volume) {
  *out = tex3D<float>(volume, 2.5f, 1.5f, 1.5f);
}

static int* zeros(int words) {
  int* data;
  OK(cudaMalloc(&data, words * sizeof(int)));
  OK(cudaMemset(data, 0, words * sizeof(int)));
  return data;
}

template <class T>
static T first(const T* data) {
  T value = 0;
  OK(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDefault));
  return value;
}

static int attribute(cudaDeviceAttr which) {
  int value = -1;
  OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

static void properties() {
  cudaDeviceProp p;
  OK(cudaGetDeviceProperties(&p, 0));
  EXPECT(std::string(p.name) == "NVIDIA H100 80GB HBM3" && p.major == 9 && p.minor == 0);
  EXPECT(p.multiProcessorCount == 132 && p.totalGlobalMem == 81079ull << 20 && p.l2CacheSize == 50 << 20);
  EXPECT(p.maxThreadsDim[2] == 64 && p.maxThreadsPerMultiProcessor == 2048 && p.regsPerMultiprocessor == 65536);
  EXPECT(p.sharedMemPerBlock == 48 << 10 && p.sharedMemPerBlockOptin == 227 << 10);
  EXPECT(p.maxBlocksPerMultiProcessor == 32 && p.reservedSharedMemPerBlock == 1024 && p.memoryPoolsSupported);
  EXPECT(attribute(cudaDevAttrClockRate) == 1980000 && attribute(cudaDevAttrMaxGridDimY) == 65535);
  EXPECT(attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) == 228 << 10);
  double bandwidth = 2e3 * attribute(cudaDevAttrMemoryClockRate) * p.memoryBusWidth / 8;
  EXPECT(bandwidth > 3352e9 && bandwidth < 3353e9);
}

static void volumes() {
  float host[3][2][4], back[3][2][4];
  for (int i = 0; i < 24; i++) (&host[0][0][0])[i] = i;
  cudaPitchedPtr pitched;
  cudaExtent bytes = make_cudaExtent(sizeof host[0][0], 2, 3);
  OK(cudaMalloc3D(&pitched, bytes));
  OK(cudaMemset3D(pitched, 0, bytes));
  cudaMemcpy3DParms up = {};
  up.srcPtr = make_cudaPitchedPtr(host, sizeof host[0][0], 4, 2);
  up.dstPtr = pitched;
  up.srcPos = up.dstPos = make_cudaPos(0, 0, 1);
  up.extent = make_cudaExtent(sizeof host[0][0], 2, 2);
  up.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&up));
  OK(cudaMemcpy2D(back, 16, pitched.ptr, pitched.pitch, 16, 6, cudaMemcpyDeviceToHost));
  EXPECT(back[0][1][3] == 0 && memcmp(back[1], host[1], 2 * sizeof host[0]) == 0);
  EXPECT(cudaMemcpy2D(back, 8, pitched.ptr, pitched.pitch, 16, 2, cudaMemcpyDefault) == cudaErrorInvalidPitchValue);
  cudaGetLastError();

  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms in = {};
  in.srcPtr = pitched;
  in.extent = make_cudaExtent(4, 2, 3);
  in.kind = cudaMemcpyDeviceToDevice;
  OK(cudaMalloc3DArray(&in.dstArray, &format, in.extent));
  OK(cudaMemcpy3D(&in));
  cudaResourceDesc resource = {};
  resource.res.array.array = in.dstArray;
  cudaTextureDesc settings = {};
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
  float* out = (float*)zeros(1);
  sample<<<1, 1>>>(out, texture);
  EXPECT(first(out) == host[1][1][2]);
}

static void hostMemory() {
  count<<<1, 32>>>();
  OK(cudaDeviceSynchronize());
  EXPECT(counter == 37);
  counter = 100;
  count<<<1, 2>>>();
  OK(cudaDeviceSynchronize());
  EXPECT(counter == 102);

  // Two ranges of one page, on the stack.
  int words[64] = {};
  OK(cudaHostRegister(words, 32 * sizeof(int), cudaHostRegisterMapped));
  OK(cudaHostRegister(words + 32, 32 * sizeof(int), cudaHostRegisterDefault));
  EXPECT(cudaHostRegister(words + 8, 4, 0) == cudaErrorHostMemoryAlreadyRegistered);
  cudaGetLastError();
  words[3] = 4;
  add<<<1, 32>>>(words, 1);
  OK(cudaMemcpy(words + 32, words, 32 * sizeof(int), cudaMemcpyDefault));
  EXPECT(words[3] == 5 && words[35] == 5 && words[63] == 1);
  // The second range is not registered as mapped, and the kernel finds its address only in data.
  int *inside = words + 63, **holder = (int**)zeros(2);
  OK(cudaMemcpy(holder, &inside, sizeof inside, cudaMemcpyHostToDevice));
  follow<<<1, 1>>>(holder);
  OK(cudaDeviceSynchronize());
  EXPECT(words[63] == 2);
  cudaPointerAttributes about;
  OK(cudaPointerGetAttributes(&about, words + 40));
  EXPECT(about.type == cudaMemoryTypeHost);
  OK(cudaHostUnregister(words));
  OK(cudaHostUnregister(words + 32));
  OK(cudaPointerGetAttributes(&about, words));
  EXPECT(about.type == cudaMemoryTypeUnregistered);

  std::vector<int> large(700001), back(large.size());
  for (size_t i = 0; i < large.size(); i++) large[i] = i * 7;
  int* device = zeros(large.size());
  OK(cudaMemcpy(device, large.data(), large.size() * sizeof(int), cudaMemcpyHostToDevice));
  OK(cudaMemcpy(back.data(), device, large.size() * sizeof(int), cudaMemcpyDeviceToHost));
  EXPECT(large == back);
}

static void cooperation() {
  int *out = zeros(8), *scratch = zeros(8);
  void* arguments[] = {&out, &scratch};
  OK(cudaLaunchCooperativeKernel((void*)rotate, 8, 1, arguments));
  EXPECT(first(out) == 1 && first(out + 6) == 7 && first(out + 7) == 0);
  EXPECT(cudaLaunchCooperativeKernel((void*)rotate, 132 * 32 + 1, 1, arguments) == cudaErrorCooperativeLaunchTooLarge);
  cudaGetLastError();
}

static void heap() {
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  Node** lists = (Node**)zeros(20);
  int* total = zeros(1);
  grow<<<10, 1>>>(lists);
  consume<<<10, 1>>>(total, lists);
  EXPECT(first(total) == 55);
  reserve<<<1, 1>>>(total, 17 << 20);
  EXPECT(first(total) == 0);
  for (int i = 0; i < 2; i++) reserve<<<1, 1>>>(total, 9 << 20);
  EXPECT(first(total) == 1);
}

static void threads() {
  std::vector<std::thread> all;
  for (int t = 0; t < 4; t++) {
    all.emplace_back([t] {
      int* data = zeros(1);
      if (t == 0) cudaSetDevice(9);
      for (int i = 0; i < 10; i++) add<<<1, 1, 0, cudaStreamPerThread>>>(data, t);
      EXPECT(first(data) == 10 * t);
      EXPECT(cudaGetLastError() == (t == 0 ? cudaErrorInvalidDevice : cudaSuccess));
    });
  }
  for (std::thread& thread : all) thread.join();
}

// Returns the GB/s of two copies of pinned memory, one each way.
static double copyRate(cudaStream_t up, cudaStream_t down) {
  const size_t bytes = 8 << 20;
  char *host, *device = (char*)zeros(bytes / 2);
  OK(cudaMallocHost(&host, 2 * bytes));
  cudaEvent_t start, stop;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&stop));
  OK(cudaEventRecord(start));
  OK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, up));
  OK(cudaMemcpyAsync(host + bytes, device + bytes, bytes, cudaMemcpyDeviceToHost, down));
  OK(cudaEventRecord(stop));
  OK(cudaEventSynchronize(stop));
  float millis;
  OK(cudaEventElapsedTime(&millis, start, stop));
  OK(cudaFreeHost(host));
  return 2 * bytes / (millis * 1e6);
}

static void streams() {
  cudaStream_t a, b;
  OK(cudaStreamCreate(&a));
  OK(cudaStreamCreate(&b));
  double oneStream = copyRate(a, a), twoStreams = copyRate(a, b);
  EXPECT(oneStream > 42 && oneStream < 47);
  EXPECT(twoStreams > 55 && twoStreams < 62);  // The H100 gave 58.7 in corpus/streams/overlap.out.
  int called = 0;
  OK(cudaLaunchHostFunc(a, [](void* flag) { *(int*)flag = 1; }, &called));
  OK(cudaStreamSynchronize(a));
  EXPECT(called == 1);
  OK(cudaStreamDestroy(a));
  EXPECT(cudaStreamSynchronize(a) == cudaErrorInvalidResourceHandle);
  cudaGetLastError();
  OK(cudaDeviceSynchronize());
}

// Code that is compiled with --default-stream per-thread calls such names.
extern "C" cudaError_t cudaStreamGetPriority_ptsz(cudaStream_t, int*);

static void streamAttributes() {
  cudaStreamAttrValue urgent = {};
  urgent.priority = -2;
  OK(cudaStreamSetAttribute(cudaStreamPerThread, cudaStreamAttributePriority, &urgent));
  int legacy = 1, own = 1;
  OK(cudaStreamGetPriority(0, &legacy));
  OK(cudaStreamGetPriority_ptsz(0, &own));
  EXPECT(legacy == 0 && own == -2);
}

static void output() {
  say<<<1, 1>>>(1);
  printf("host\n");
  OK(cudaDeviceSynchronize());
  printf("end\n");
}

static void fault() {
  int* data = zeros(1);
  add<<<1, 64>>>(data, 1);
  OK(cudaGetLastError());
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  cudaGetLastError();
  EXPECT(cudaMalloc(&data, 4) == cudaErrorIllegalAddress);
  OK(cudaDeviceReset());
  add<<<1, 1>>>(data = zeros(1), 3);
  EXPECT(first(data) == 3);
}

// A list holds addresses, and the host changes a constant between the launches.
static void list() {
  Node* nodes = (Node*)zeros(2 * sizeof(Node) / sizeof(int));
  Node host[2] = {{nodes + 1, 3}, {nullptr, 4}};
  OK(cudaMemcpy(nodes, host, sizeof host, cudaMemcpyHostToDevice));
  int *total = zeros(1), *table = zeros(256);
  add<<<1, 256>>>(table, 1000);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {table + 128, cudaCreateChannelDesc<int>(), 16};
  cudaTextureDesc settings = {};
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
  OK(cudaDestroyTextureObject(texture));
  OK(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
  for (int scale : {1, 10}) {
    OK(cudaMemcpyToSymbol(factor, &scale, sizeof scale));
    walk<<<1, 1>>>(total, nodes, texture);
  }
  printf("%d\n", first(total));
}

// CUDA 13's headers no longer declare these.
static void oldNames() {
  auto cudaThreadSynchronize = (cudaError_t(*)())dlsym(RTLD_DEFAULT, "cudaThreadSynchronize");
  auto cudaThreadExit = (cudaError_t(*)())dlsym(RTLD_DEFAULT, "cudaThreadExit");
  add<<<1, 1>>>(nullptr, 1);
  cudaError_t heard = cudaSuccess;
  OK(cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t status, void* to) { *(cudaError_t*)to = status; }, &heard, 0));
  EXPECT(heard == cudaErrorIllegalAddress);
  EXPECT(cudaThreadSynchronize() == cudaErrorIllegalAddress);
  OK(cudaThreadExit());
  OK(cudaDeviceSynchronize());
}

static void ignoredFailures() {
  int *data = zeros(64), *huge, host[128] = {};
  cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
  for (int i = 0; i < 3; i++) cudaMemset(data + 1, 0, 256);
  if (cudaMalloc(&huge, 1ull << 41) != cudaSuccess) cudaGetLastError();  // handled
  cudaMalloc(&huge, 1ull << 40);
  cudaFree(data);
  cudaFree(data);
  puts(cudaGetErrorString(cudaMemcpy(host, data, 4, cudaMemcpyDeviceToHost)));  // seen, and given up on
}

static void largeRegistered() {
  std::vector<int> given(1 << 19, 5), hidden(1 << 19);
  OK(cudaHostRegister(given.data(), 2 << 20, cudaHostRegisterDefault));
  OK(cudaHostRegister(hidden.data(), 2 << 20, cudaHostRegisterDefault));
  OK(cudaMemset(hidden.data(), 0, 4));
  add<<<1, 1>>>(&given[9], 2);
  OK(cudaDeviceSynchronize());
  printf("%d\n", given[9]);
  int *inside = hidden.data(), **holder = (int**)zeros(2);
  OK(cudaMemcpy(holder, &inside, sizeof inside, cudaMemcpyHostToDevice));
  follow<<<1, 1>>>(holder);
  OK(cudaDeviceSynchronize());
  printf("%d\n", hidden[0]);
}

__global__ void readLines(int* data) {
  int* word = data + 32 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (*word == 1) *word = 0;
}

// Reads 2,048 lines in a window, and again after each of two sweeps of 4 MiB.
static void window() {
  int *hot, *other;
  OK(cudaMalloc(&hot, 256 << 10));
  OK(cudaMalloc(&other, 4 << 20));
  OK(cudaMemset(hot, 0, 256 << 10));
  OK(cudaMemset(other, 0, 4 << 20));
  cudaStream_t first, second;
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreate(&second));
  OK(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1));
  cudaStreamAttrValue value = {};
  value.accessPolicyWindow = {hot, 256 << 10, 1, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  OK(cudaStreamSetAttribute(first, cudaStreamAttributeAccessPolicyWindow, &value));
  OK(cudaStreamCopyAttributes(second, first));
  readLines<<<8, 256, 0, second>>>(hot);
  for (int round = 0; round < 2; round++) {
    readLines<<<128, 256>>>(other);
    readLines<<<8, 256>>>(hot);
    OK(cudaDeviceSynchronize());
    OK(cudaCtxResetPersistingL2Cache());
  }
}

// The first launch's carve-out leaves room for one block on an SM, and its event has a time.
static void launchAttributes() {
  cudaEvent_t start, done;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&done));
  OK(cudaEventRecord(start));
  cudaLaunchAttribute attributes[2] = {{cudaLaunchAttributePreferredSharedMemoryCarveout}, {cudaLaunchAttributeProgrammaticEvent}};
  attributes[1].val.programmaticEvent.event = done;
  cudaLaunchConfig_t config = {1, 32, 6000, 0, attributes, 2};
  OK(cudaLaunchKernelEx(&config, add, zeros(32), 1));
  OK(cudaEventSynchronize(done));
  float millis = 0;
  OK(cudaEventElapsedTime(&millis, start, done));
  EXPECT(millis > 0);
  add<<<1, 32, 6000>>>(zeros(32), 1);
}

static void endless() {
  add<<<1, 1>>>(zeros(1), 1);
  printf("started\n");
  fflush(stdout);
  spin<<<1, 1>>>(zeros(1));
  printf("returned\n");
}

__global__ void addAt(int* data, int index, int value) { data[index] += value; }

__global__ void shout(int round) { printf("%3000d\n", round); }

// These calls repeat, so most go ahead of the simulator. With managed memory none does.
static void loop(const std::string& ending, bool managed) {
  int *data = zeros(2), *shared;
  if (managed) OK(cudaMallocManaged(&shared, 4));
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  for (int i = 0; i < 600; i++) {
    if (ending == "print") shout<<<1, 1>>>(i);
    addAt<<<1, i == 300 ? 2048 : 1>>>(data, ending == "fault" && i == 400 ? 9 : 0, i);
    EXPECT((cudaGetLastError() == cudaSuccess) == (i != 300));
    OK(cudaMemsetAsync(data + 1, 0, 4));
    OK(cudaEventRecord(event));
    if (i == 200) EXPECT(first(data) == 20100);
  }
  if (ending == "abort") fflush(stdout), _exit(9);
  if (ending == "fault") {
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    EXPECT(cudaGetLastError() == cudaErrorIllegalAddress);
    EXPECT(cudaEventRecord(event) == cudaErrorIllegalAddress);
  } else {
    EXPECT(first(data) == 599 * 300 - 300);
  }
}

static void forks() {
  if (fork() != 0) wait(nullptr);
  int* data = zeros(1);
  add<<<1, 1>>>(data, 2);
  EXPECT(first(data) == 2);
}

int main(int count, char** words) {
  std::string scenario = words[1];
  if (scenario == "api") properties(), volumes(), hostMemory(), cooperation(), heap(), threads(), streams(), streamAttributes();
  if (scenario == "heap") heap();
  if (scenario == "output") output();
  if (scenario == "fault") fault();
  if (scenario == "loop") return loop(words[2], count > 3), 0;
  if (scenario == "list") list();
  if (scenario == "fork") forks();
  if (scenario == "registered") largeRegistered();
  if (scenario == "crash") add<<<1, 1>>>(zeros(1), 1), cudaMemcpy(zeros(1), (void*)8192, 4, cudaMemcpyHostToDevice);
  if (scenario == "old") oldNames();
  if (scenario == "ignored") ignoredFailures();
  if (scenario == "window") window();
  if (scenario == "attributes") launchAttributes();
  if (scenario == "endless") endless();
  if (scenario == "unchecked") add<<<1, 2048>>>(zeros(2048), 1);
  if (scenario == "unsupported") printf("before\n"), cudaDestroyExternalMemory(nullptr), printf("after\n");
  if (scenario == "killed") alarm(1), spin<<<1, 1>>>(zeros(1));
  return count > 2 ? atoi(words[2]) : 0;
}
