#include "driver/probe/device/Gpu.h"

#include <algorithm>

#include "driver/probe/entry/widthlint/include/widthlint/sparse.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {
namespace {

using sparse::AccessRights;
using sparse::AllocationProperties;

// The few constants of the CUDA driver's interface that are needed, so that building takes no
// toolkit.
constexpr int kClockRateKilohertz = 13;
constexpr int kCapabilityMajor = 75;
constexpr int kCapabilityMinor = 76;
constexpr int kMostSharedBytes = 97;
constexpr int kStaticSharedBytes = 1;
constexpr int kRegisterCount = 4;
constexpr int kMostDynamicSharedBytes = 8;
constexpr unsigned kMappedIntoDevice = 2;
constexpr uint64_t kNone = 0;

}  // namespace

llvm::Expected<std::unique_ptr<Gpu>> Gpu::open() {
  const std::string names[] = {"libcuda.so.1"};
  const SharedLibrary driver(names);
  if (!driver.loaded())
    return llvm::createStringError("the CUDA driver (libcuda.so.1) is not installed");
  std::unique_ptr<Gpu> gpu(new Gpu(driver));
  void* context = nullptr;
  gpu->call("cuInit", 0U);
  gpu->call("cuDeviceGet", &gpu->device_, 0);
  gpu->call("cuDevicePrimaryCtxRetain", &context, gpu->device_);
  gpu->call("cuCtxSetCurrent", context);
  gpu->call("cuStreamCreate", &gpu->stream_, 0U);
  for (void*& event : gpu->events_) gpu->call("cuEventCreate", &event, 0U);
  const AllocationProperties properties{.location = {.id = gpu->device_}};
  gpu->call("cuMemGetAllocationGranularity", &gpu->pageSize_, &properties, 0);
  if (gpu->failure()) return llvm::createStringError(*gpu->failure());
  return gpu;
}

std::string Gpu::errorName(int status) const {
  if (status == SharedLibrary::kMissingFunction) return "the driver is too old to have it";
  const char* name = nullptr;
  driver_.call("cuGetErrorName", status, &name);
  return name ? name : "error " + std::to_string(status);
}

void Gpu::check(const char* function, int status) {
  if (status != 0) fail(std::string(function) + " failed: " + errorName(status));
}

int Gpu::attribute(int which) {
  int value = 0;
  call("cuDeviceGetAttribute", &value, which, device_);
  return value;
}

std::string Gpu::name() {
  std::array<char, 256> name{};
  call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device_);
  return name.data();
}

std::string Gpu::driverVersion() {
  int version = 0;
  call("cuDriverGetVersion", &version);
  std::string cuda = llvm::formatv("CUDA {0}.{1}", version / 1000, version % 1000 / 10);
  // The driver's own version is the suffix of the file that libcuda.so.1 links to.
  llvm::SmallString<256> file;
  const std::optional<std::string> link = driver_.fileOf("cuInit");
  if (!link || llvm::sys::fs::real_path(*link, file)) return cuda;
  const llvm::StringRef release = file.str().rsplit(".so.").second;
  return release.contains('.') ? (release + " (" + cuda + ")").str() : cuda;
}

int Gpu::cudaMajor() {
  int version = 0;
  call("cuDriverGetVersion", &version);
  return version / 1000;
}

int Gpu::architecture() { return attribute(kCapabilityMajor) * 10 + attribute(kCapabilityMinor); }

int64_t Gpu::cyclesPerSecond() { return int64_t{attribute(kClockRateKilohertz)} * 1000; }

uint64_t Gpu::reserve(uint64_t bytes) {
  uint64_t address = 0;
  return driver_.call("cuMemAddressReserve", &address, bytes, kNone, kNone, kNone) == 0 ? address
                                                                                        : 0;
}

Memory::Block Gpu::create(uint64_t bytes) {
  const AllocationProperties properties{.location = {.id = device_}};
  Block block = 0;
  call("cuMemCreate", &block, bytes, &properties, kNone);
  countCreated(bytes);
  return block;
}

void Gpu::map(uint64_t address, Block block, uint64_t bytes, uint64_t count) {
  for (uint64_t i = 0; i < count; ++i)
    call("cuMemMap", address + i * bytes, bytes, kNone, block, kNone);
  const AccessRights rights{.location = {.id = device_}};
  call("cuMemSetAccess", address, bytes * count, &rights, size_t{1});
}

void Gpu::unmap(uint64_t address, uint64_t bytes) {
  call("cuCtxSynchronize");
  call("cuMemUnmap", address, bytes);
}

void Gpu::read(uint64_t address, std::span<std::byte> into) {
  call("cuMemcpyDtoH_v2", into.data(), address, into.size());
}

void Gpu::write(uint64_t address, std::span<const std::byte> from) {
  call("cuMemcpyHtoD_v2", address, from.data(), from.size());
}

uint64_t Gpu::allocate(uint64_t bytes) {
  uint64_t address = 0;
  call("cuMemAlloc_v2", &address, bytes);
  countCreated(bytes);
  return address;
}

void Gpu::fill(uint64_t address, uint8_t byte, uint64_t count) {
  call("cuMemsetD8_v2", address, byte, count);
}

void* Gpu::allocateShared(uint64_t bytes) {
  void* pointer = nullptr;
  call("cuMemHostAlloc", &pointer, bytes, kMappedIntoDevice);
  return pointer;
}

void* Gpu::loadModule(const std::string& binary) {
  void* module = nullptr;
  call("cuModuleLoadData", &module, binary.data());
  return module;
}

void Gpu::unloadModule(void* module) { call("cuModuleUnload", module); }

void* Gpu::function(void* module, const std::string& symbol) {
  void* function = nullptr;
  call("cuModuleGetFunction", &function, module, symbol.c_str());
  return function;
}

uint64_t Gpu::variable(void* module, const char* symbol) {
  uint64_t address = 0;
  call("cuModuleGetGlobal_v2", &address, nullptr, module, symbol);
  return address;
}

int Gpu::registersOf(void* function) {
  int count = 0;
  call("cuFuncGetAttribute", &count, kRegisterCount, function);
  return count;
}

unsigned Gpu::allowSharedBytes(void* function, unsigned bytes) {
  int taken = 0;
  call("cuFuncGetAttribute", &taken, kStaticSharedBytes, function);
  const int allowed =
      std::max(std::min<int>(static_cast<int>(bytes), attribute(kMostSharedBytes) - taken), 0);
  call("cuFuncSetAttribute", function, kMostDynamicSharedBytes, allowed);
  return allowed;
}

int Gpu::enqueue(const GpuLaunch& launch) {
  if (failure()) return 0;
  return driver_.call("cuLaunchKernel", launch.function, launch.grid[0], launch.grid[1],
                      launch.grid[2], launch.block[0], launch.block[1], launch.block[2],
                      launch.sharedBytes, stream_, launch.arguments.data(), nullptr);
}

void Gpu::run(const GpuLaunch& launch) {
  if (const std::optional<std::string> refusal = refusalOf(launch))
    fail("the device refused the launch: " + *refusal);
}

std::optional<std::string> Gpu::refusalOf(const GpuLaunch& launch) {
  if (const int status = enqueue(launch)) return errorName(status);
  if (failure()) return std::nullopt;
  if (const int status = driver_.call("cuStreamSynchronize", stream_))
    fail("the kernel faulted: " + errorName(status));
  return std::nullopt;
}

void* Gpu::record(const GpuLaunch& launch, unsigned count) {
  void* graph = nullptr;
  void* executable = nullptr;
  call("cuStreamBeginCapture_v2", stream_, 0);
  for (unsigned i = 0; i < count; ++i) check("cuLaunchKernel", enqueue(launch));
  call("cuStreamEndCapture", stream_, &graph);
  call("cuGraphInstantiateWithFlags", &executable, graph, kNone);
  call("cuGraphDestroy", graph);
  return executable;
}

double Gpu::timeReplay(void* graph) {
  float milliseconds = 0;
  call("cuEventRecord", events_[0], stream_);
  call("cuGraphLaunch", graph, stream_);
  call("cuEventRecord", events_[1], stream_);
  call("cuEventSynchronize", events_[1]);
  call("cuEventElapsedTime", &milliseconds, events_[0], events_[1]);
  return milliseconds * 1000.0;
}

}  // namespace widthlint::probing
