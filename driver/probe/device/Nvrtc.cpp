#include "driver/probe/device/Nvrtc.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace widthlint::probing {
namespace {

namespace sys = llvm::sys;

std::string grandparentOf(const std::string& file) {
  llvm::SmallString<256> real;
  if (sys::fs::real_path(file, real)) return "";
  return sys::path::parent_path(sys::path::parent_path(real)).str();
}

std::vector<std::string> toolkitFolders() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto folder = sys::Process::GetEnv(variable)) folders.push_back(*folder);
  if (const auto nvcc = sys::findProgramByName("nvcc")) folders.push_back(grandparentOf(*nvcc));
  folders.emplace_back("/usr/local/cuda");
  return folders;
}

}  // namespace

std::string Compiled::firstError() const {
  for (const llvm::StringRef line : llvm::split(log, '\n'))
    if (line.contains("error") || line.contains("fatal"))
      return line.substr(line.starts_with("probe.cu(") ? line.find(' ') : 0).trim().str();
  return "the compiler gave no reason";
}

llvm::Expected<Nvrtc> Nvrtc::load() {
  std::vector<std::string> prefixes;
  for (const std::string& folder : toolkitFolders())
    prefixes.insert(prefixes.end(), {folder + "/lib64/", folder + "/lib/"});
  prefixes.emplace_back();
  std::vector<std::string> paths;
  for (const std::string& prefix : prefixes)
    for (const char* name : {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"})
      paths.push_back(prefix + name);
  const SharedLibrary library(paths);
  if (!library.loaded())
    return llvm::createStringError("libnvrtc.so was not found; set CUDA_HOME to a CUDA toolkit");
  return Nvrtc(library);
}

Nvrtc::Nvrtc(SharedLibrary library) : library_(library) {
  std::vector<std::string> folders = toolkitFolders();
  folders.insert(folders.begin(), grandparentOf(library_.fileOf("nvrtcVersion")));
  folders.emplace_back("/usr");
  for (const std::string& folder : folders) {
    if (!sys::fs::exists(folder + "/include/cuda_fp16.h")) continue;
    includeOptions_ = {"-I" + folder + "/include", "-I" + folder + "/include/cccl"};
    break;
  }
}

std::string Nvrtc::version() const {
  int major = 0;
  int minor = 0;
  library_.call("nvrtcVersion", &major, &minor);
  return "NVRTC " + std::to_string(major) + "." + std::to_string(minor);
}

std::string Nvrtc::fetch(void* program, const char* sizeFunction, const char* function) const {
  size_t size = 0;
  library_.call(sizeFunction, program, &size);
  std::string bytes(size, '\0');
  if (size != 0) library_.call(function, program, bytes.data());
  return bytes;
}

Compiled Nvrtc::compile(const CudaSource& source, int architecture) const {
  void* program = nullptr;
  if (library_.call("nvrtcCreateProgram", &program, source.text.c_str(), "probe.cu", 0, nullptr,
                    nullptr) != 0)
    return {.log = "error: nvrtcCreateProgram failed"};
  if (!source.kernel.empty())
    library_.call("nvrtcAddNameExpression", program, source.kernel.c_str());

  const std::string target = "-arch=sm_" + std::to_string(architecture);
  std::vector<const char*> options{target.c_str(), "-std=c++20", "-default-device",
                                   "-device-int128", "-w"};
  for (const std::string& option : includeOptions_) options.push_back(option.c_str());
  const int status = library_.call("nvrtcCompileProgram", program, static_cast<int>(options.size()),
                                   options.data());

  Compiled compiled{.log = fetch(program, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog")};
  if (compiled.log.ends_with('\0')) compiled.log.pop_back();
  if (status == 0) compiled.binary = fetch(program, "nvrtcGetCUBINSize", "nvrtcGetCUBIN");
  const char* symbol = nullptr;
  if (status == 0 && !source.kernel.empty() &&
      library_.call("nvrtcGetLoweredName", program, source.kernel.c_str(), &symbol) == 0)
    compiled.symbol = symbol;
  library_.call("nvrtcDestroyProgram", &program);
  return compiled;
}

}  // namespace widthlint::probing
