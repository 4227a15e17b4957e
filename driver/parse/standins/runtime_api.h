// The calls of the CUDA and HIP runtimes that take or give a size. Both APIs have one shape.
#pragma once

#ifdef __cplusplus
#define __WL_OR(value) = value
#else
#define __WL_OR(value)
#endif

#define __WL_RUNTIME(api)                                                                         \
  typedef enum api##Error {                                                                       \
    api##Success,                                                                                 \
    api##ErrorInvalidValue,                                                                       \
    api##ErrorMemoryAllocation,                                                                   \
    api##ErrorInvalidConfiguration = 9                                                            \
  } api##Error_t;                                                                                 \
  typedef enum api##StreamCaptureStatus {                                                         \
    api##StreamCaptureStatusNone,                                                                 \
    api##StreamCaptureStatusActive,                                                               \
    api##StreamCaptureStatusInvalidated                                                           \
  } api##StreamCaptureStatus;                                                                     \
  typedef enum api##MemcpyKind {                                                                  \
    api##MemcpyHostToHost,                                                                        \
    api##MemcpyHostToDevice,                                                                      \
    api##MemcpyDeviceToHost,                                                                      \
    api##MemcpyDeviceToDevice,                                                                    \
    api##MemcpyDefault                                                                            \
  } api##MemcpyKind;                                                                              \
  typedef struct CUstream_st* api##Stream_t;                                                      \
  typedef struct CUevent_st* api##Event_t;                                                        \
  typedef unsigned long long api##TextureObject_t, api##SurfaceObject_t;                          \
  typedef struct api##FuncAttributes {                                                            \
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;                                       \
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;        \
  } api##FuncAttributes;                                                                          \
  api##Error_t api##Malloc(void* pointer, size_t size);                                           \
  api##Error_t api##MallocAsync(void* pointer, size_t size, api##Stream_t stream);                \
  api##Error_t api##MallocHost(void* pointer, size_t size, unsigned flags __WL_OR(0));            \
  api##Error_t api##HostAlloc(void* pointer, size_t size, unsigned flags __WL_OR(0));             \
  api##Error_t api##HostMalloc(void* pointer, size_t size, unsigned flags __WL_OR(0));            \
  api##Error_t api##HostRegister(void* pointer, size_t size, unsigned flags);                     \
  api##Error_t api##MallocManaged(void* pointer, size_t size, unsigned flags __WL_OR(1));         \
  api##Error_t api##MallocPitch(void* pointer, size_t* pitch, size_t width, size_t height);       \
  api##Error_t api##Free(void* pointer);                                                          \
  api##Error_t api##FreeHost(void* pointer);                                                      \
  api##Error_t api##FreeAsync(void* pointer, api##Stream_t stream);                               \
  api##Error_t api##Memcpy(void* to, const void* from, size_t count, api##MemcpyKind kind);       \
  api##Error_t api##MemcpyAsync(void* to, const void* from, size_t count, api##MemcpyKind kind,   \
                                api##Stream_t stream __WL_OR(0));                                 \
  api##Error_t api##MemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,     \
                                    size_t count, api##Stream_t stream __WL_OR(0));               \
  api##Error_t api##Memcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch,        \
                             size_t width, size_t height, api##MemcpyKind kind);                  \
  api##Error_t api##Memcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,   \
                                  size_t width, size_t height, api##MemcpyKind kind,              \
                                  api##Stream_t stream __WL_OR(0));                               \
  api##Error_t api##Memset(void* pointer, int value, size_t count);                               \
  api##Error_t api##MemsetAsync(void* pointer, int value, size_t count,                           \
                                api##Stream_t stream __WL_OR(0));                                 \
  api##Error_t api##MemGetInfo(size_t* free, size_t* total);                                      \
  api##Error_t api##GetDevice(int* device);                                                       \
  api##Error_t api##SetDevice(int device);                                                        \
  api##Error_t api##GetDeviceCount(int* count);                                                   \
  api##Error_t api##GetDeviceProperties(struct cudaDeviceProp* properties, int device);           \
  api##Error_t api##DeviceGetAttribute(int* value, int attribute, int device);                    \
  api##Error_t api##DeviceSynchronize(void);                                                      \
  api##Error_t api##StreamSynchronize(api##Stream_t stream);                                      \
  api##Error_t api##GetLastError(void);                                                           \
  api##Error_t api##PeekAtLastError(void);                                                        \
  const char* api##GetErrorString(api##Error_t error);                                            \
  typedef struct CUgraph_st* api##Graph_t;                                                        \
  typedef struct CUgraphNode_st* api##GraphNode_t;                                                \
  typedef struct CUgraphExec_st* api##GraphExec_t;                                                \
  typedef struct api##KernelNodeParams {                                                          \
    void* func;                                                                                   \
    dim3 gridDim, blockDim;                                                                       \
    unsigned sharedMemBytes;                                                                      \
    void **kernelParams, **extra;                                                                 \
  } api##KernelNodeParams;                                                                        \
  api##Error_t api##GraphAddKernelNode(api##GraphNode_t* node, api##Graph_t graph,                \
                                       const api##GraphNode_t* dependencies, size_t count,        \
                                       const api##KernelNodeParams* parameters);                  \
  api##Error_t api##GraphKernelNodeSetParams(api##GraphNode_t node,                               \
                                             const api##KernelNodeParams* parameters);            \
  api##Error_t api##GraphExecKernelNodeSetParams(api##GraphExec_t graph, api##GraphNode_t node,   \
                                                 const api##KernelNodeParams* parameters);        \
  api##Error_t api##ConfigureCall(dim3 grid, dim3 block, size_t sharedMemory __WL_OR(0),          \
                                  api##Stream_t stream __WL_OR(0));                               \
  api##Error_t api##LaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,     \
                                 size_t sharedMemory __WL_OR(0), api##Stream_t stream __WL_OR(0));

#define __WL_RUNTIME_TEMPLATES(api)                                                               \
  template <class Kernel>                                                                         \
  api##Error_t api##LaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,         \
                                 size_t sharedMemory = 0, api##Stream_t stream = 0);              \
  template <class Kernel>                                                                         \
  api##Error_t api##LaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block,                \
                                            void** arguments, size_t sharedMemory = 0,            \
                                            api##Stream_t stream = 0);                            \
  template <class Kernel>                                                                         \
  api##Error_t api##FuncGetAttributes(api##FuncAttributes* attributes, Kernel kernel);            \
  template <class Kernel>                                                                         \
  api##Error_t api##OccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel,         \
                                                              int blockSize, size_t sharedMemory); \
  template <class Kernel>                                                                         \
  api##Error_t api##OccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, Kernel kernel,  \
                                                   size_t sharedMemory = 0, int limit = 0);

#define __WL_POSITIVE __attribute__((annotate("widthlint.positive")))
typedef struct __attribute__((annotate("widthlint.resources"))) cudaDeviceProp {
  char name[256], gcnArchName[256];
  __WL_POSITIVE size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, sharedMemPerBlock,
      sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  __WL_POSITIVE int major, warpSize, multiProcessorCount, regsPerBlock, regsPerMultiprocessor,
      maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor,
      maxThreadsDim[3], maxGridSize[3], clockRate, memoryClockRate, memoryBusWidth;
  size_t reservedSharedMemPerBlock;
  int minor, l2CacheSize, integrated, cooperativeLaunch, managedMemory, concurrentManagedAccess,
      unifiedAddressing, canMapHostMemory, computeMode, ECCEnabled, pciBusID, pciDeviceID,
      pciDomainID;
} cudaDeviceProp, hipDeviceProp_t;

// HIP's attributes get CUDA's numbers, so that one description serves both.
#define __WL_ATTRIBUTE(name, number) cudaDevAttr##name = number, hipDeviceAttribute##name = number,
enum cudaDeviceAttr {
  __WL_ATTRIBUTE(MaxThreadsPerBlock, 1)
  __WL_ATTRIBUTE(MaxBlockDimX, 2)
  __WL_ATTRIBUTE(MaxBlockDimY, 3)
  __WL_ATTRIBUTE(MaxBlockDimZ, 4)
  __WL_ATTRIBUTE(MaxGridDimX, 5)
  __WL_ATTRIBUTE(MaxGridDimY, 6)
  __WL_ATTRIBUTE(MaxGridDimZ, 7)
  __WL_ATTRIBUTE(MaxSharedMemoryPerBlock, 8)
  __WL_ATTRIBUTE(WarpSize, 10)
  __WL_ATTRIBUTE(MaxRegistersPerBlock, 12)
  __WL_ATTRIBUTE(MaxThreadsPerMultiProcessor, 39)
  __WL_ATTRIBUTE(ComputeCapabilityMajor, 75)
  __WL_ATTRIBUTE(ComputeCapabilityMinor, 76)
  __WL_ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, 81)
  __WL_ATTRIBUTE(MaxRegistersPerMultiprocessor, 82)
  cudaDevAttrMultiProcessorCount = 16,
  hipDeviceAttributeMultiprocessorCount = 16,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
  cudaDevAttrMaxBlocksPerMultiprocessor = 106
};

typedef struct CUlib_st* cudaLibrary_t;

__WL_RUNTIME(cuda)
__WL_RUNTIME(hip)
#ifdef __cplusplus
__WL_RUNTIME_TEMPLATES(cuda)
__WL_RUNTIME_TEMPLATES(hip)

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  void* attrs;
  unsigned numAttrs;
};
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments);
#endif

// The parser defines it if a toolkit is installed.
#ifndef __WL_TOOLKIT_VERSION
#define __WL_TOOLKIT_VERSION 12080
#define __WL_TOOLKIT_MAJOR 12
#define __WL_TOOLKIT_MINOR 8
#endif
#ifndef __HIP__
#define CUDART_VERSION __WL_TOOLKIT_VERSION
#define CUDA_VERSION __WL_TOOLKIT_VERSION
#endif
#ifdef __CUDACC__
#define __CUDACC_VER_MAJOR__ __WL_TOOLKIT_MAJOR
#define __CUDACC_VER_MINOR__ __WL_TOOLKIT_MINOR
#endif
