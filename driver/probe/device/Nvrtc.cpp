#include "driver/probe/device/Nvrtc.h"

#include "checks/config/Folder.h"
#include "driver/report/OptionalText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace widthlint::probing {
namespace {

namespace sys = llvm::sys;

/// The toolkit that holds `file` in a folder such as bin or lib.
std::optional<std::string> toolkitOf(const std::string& file) {
  llvm::SmallString<256> real;
  if (sys::fs::real_path(file, real)) return std::nullopt;
  return sys::path::parent_path(sys::path::parent_path(real)).str();
}

std::vector<std::string> toolkitFolders() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto folder = sys::Process::GetEnv(variable)) folders.push_back(*folder);
  if (const auto nvcc = sys::findProgramByName("nvcc"))
    if (const auto toolkit = toolkitOf(*nvcc)) folders.push_back(*toolkit);
  folders.emplace_back("/usr/local/cuda");
  return folders;
}

std::vector<std::string> toolkitLibraries() {
  std::vector<std::string> paths;
  for (const std::string& folder : toolkitFolders())
    for (const char* libraries : {"/lib64", "/lib"})
      llvm::append_range(paths, entriesOf(folder + libraries, "libnvrtc.so"));
  llvm::append_values(paths, "libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2");
  return paths;
}

/// PyTorch's wheels bring NVRTC as nvidia/cuda_nvrtc/lib, or as nvidia/cu13/lib.
std::vector<std::string> pipLibraries() {
  const auto python = sys::findProgramByName("python3");
  llvm::SmallString<256> output;
  if (!python || sys::fs::createTemporaryFile("widthlint", "txt", output)) return {};
  const llvm::FileRemover remover(output);
  const std::optional<llvm::StringRef> streams[] = {"", output.str(), ""};
  sys::ExecuteAndWait(*python, {*python, "-c", "import sys; print(*sys.path, sep='\\n')"},
                      std::nullopt, streams);
  const auto listed = llvm::MemoryBuffer::getFile(output);
  if (!listed) return {};
  std::vector<std::string> paths;
  for (const llvm::StringRef packages : llvm::split((*listed)->getBuffer(), '\n')) {
    if (!sys::path::is_absolute(packages)) continue;  // The working directory is not trusted.
    for (const std::string& package : entriesOf(packages.str() + "/nvidia", "cu"))
      llvm::append_range(paths, entriesOf(package + "/lib", "libnvrtc.so"));
  }
  return paths;
}

}  // namespace

std::optional<Target> chooseTarget(std::span<const int> supported, int architecture) {
  std::optional<Target> best;
  for (const int known : supported)
    if (known <= architecture && (!best || known > best->architecture))
      best = Target{known, known != architecture};
  return best;
}

std::string Compiled::firstError() const {
  for (const llvm::StringRef line : llvm::split(log, '\n'))
    if (line.contains("error") || line.contains("fatal"))
      return line.substr(line.starts_with("probe.cu(") ? line.find(' ') : 0).trim().str();
  return "the compiler gave no reason";
}

llvm::Expected<Nvrtc> Nvrtc::load(const Device& device) {
  std::vector<std::string> refusals;
  for (const auto candidates : {toolkitLibraries, pipLibraries})
    for (const std::string& path : candidates()) {
      const SharedLibrary library({&path, 1});
      if (!library.loaded()) continue;
      Nvrtc nvrtc(library);
      const std::optional<std::string> refusal = nvrtc.aimAt(device);
      if (!refusal) return nvrtc;
      if (!llvm::is_contained(refusals, *refusal)) refusals.push_back(*refusal);
    }
  return llvm::createStringError(
      (refusals.empty() ? "libnvrtc.so was not found" : llvm::join(refusals, ", and ")) +
      "; set CUDA_HOME to a toolkit for this GPU, or install the PyTorch that runs on it");
}

std::optional<std::string> Nvrtc::aimAt(const Device& device) {
  int major = 0;
  int minor = 0;
  library_.call("nvrtcVersion", &major, &minor);
  name_ = llvm::formatv("NVRTC {0}.{1}", major, minor);
  if (major > device.cudaMajor.value_or(major)) return name_ + " is newer than the driver";
  int count = 0;
  if (library_.call("nvrtcGetNumSupportedArchs", &count) != 0) return name_ + " is older than 11.2";
  std::vector<int> supported(count);
  library_.call("nvrtcGetSupportedArchs", supported.data());
  const std::optional<Target> target = chooseTarget(supported, device.architecture);
  if (!target) return name_ + " does not support sm_" + std::to_string(device.architecture);
  target_ = *target;

  // NVRTC loads this by its name alone, and pip's folder is on no search path.
  if (const std::optional<std::string> file = library_.fileOf("nvrtcVersion"))
    std::ignore =
        SharedLibrary(entriesOf(sys::path::parent_path(*file).str(), "libnvrtc-builtins.so"));
  options_ = {
      (target_.isPtx ? "-arch=compute_" : "-arch=sm_") + std::to_string(target_.architecture),
      "-default-device", "-w"};
  if (const Compiled empty = compile({}); !empty.binary)
    return name_ + " does not work: " + empty.firstError();
  // It has no list of its options, so each is tried.
  const auto accepts = [&](const char* option) {
    options_.emplace_back(option);
    if (compile({}).binary) return true;
    options_.pop_back();
    return false;
  };
  if (!accepts("-std=c++20")) accepts("-std=c++17");
  accepts("-device-int128");
  findHeaders();
  return std::nullopt;
}

void Nvrtc::findHeaders() {
  std::vector<std::string> folders;
  if (const std::optional<std::string> file = library_.fileOf("nvrtcVersion"))
    if (const std::optional<std::string> own = toolkitOf(*file))
      folders = {*own, *own + "/../cuda_runtime"};
  llvm::append_range(folders, toolkitFolders());
  folders.emplace_back("/usr");
  for (const std::string& folder : folders) {
    if (!sys::fs::exists(folder + "/include/cuda_fp16.h")) continue;
    llvm::append_values(options_, "-I" + folder + "/include", "-I" + folder + "/include/cccl",
                        "-I" + folder + "/../cuda_cccl/include");
    return;
  }
}

std::string Nvrtc::version() const {
  return name_ + (target_.isPtx ? ", PTX for compute_" + std::to_string(target_.architecture) : "");
}

std::string Nvrtc::fetch(void* program, const char* sizeFunction, const char* function) const {
  size_t size = 0;
  library_.call(sizeFunction, program, &size);
  std::string bytes(size, '\0');
  if (size != 0) library_.call(function, program, bytes.data());
  return bytes;
}

Compiled Nvrtc::compile(const CudaSource& source) const {
  void* program = nullptr;
  if (library_.call("nvrtcCreateProgram", &program, source.text.c_str(), "probe.cu", 0, nullptr,
                    nullptr) != 0)
    return {.log = "error: nvrtcCreateProgram failed"};
  if (source.kernel) library_.call("nvrtcAddNameExpression", program, source.kernel->c_str());

  std::vector<const char*> options;
  options.reserve(options_.size());
  for (const std::string& option : options_) options.push_back(option.c_str());
  const int status = library_.call("nvrtcCompileProgram", program, static_cast<int>(options.size()),
                                   options.data());

  Compiled compiled{.log = fetch(program, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog")};
  if (compiled.log.ends_with('\0')) compiled.log.pop_back();
  if (status == 0)
    compiled.binary =
        unlessEmpty(target_.isPtx ? fetch(program, "nvrtcGetPTXSize", "nvrtcGetPTX")
                                  : fetch(program, "nvrtcGetCUBINSize", "nvrtcGetCUBIN"));
  const char* symbol = nullptr;
  if (status == 0 && source.kernel &&
      library_.call("nvrtcGetLoweredName", program, source.kernel->c_str(), &symbol) == 0)
    compiled.symbol = symbol;
  library_.call("nvrtcDestroyProgram", &program);
  return compiled;
}

}  // namespace widthlint::probing
