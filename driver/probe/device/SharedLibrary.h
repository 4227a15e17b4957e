#pragma once

#include <dlfcn.h>

#include <optional>
#include <span>
#include <string>

namespace widthlint::probing {

/// A C library that is loaded at run time and stays loaded. Its functions return 0 on success.
class SharedLibrary {
 public:
  static constexpr int kMissingFunction = -1;

  /// Loads the first of `paths` that it can.
  explicit SharedLibrary(std::span<const std::string> paths) {
    for (const std::string& path : paths)
      if (!handle_) handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  }

  bool loaded() const { return handle_ != nullptr; }

  /// The arguments must have exactly the types of the function's parameters.
  template <typename... Arguments>
  int call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(handle_, name));
    return function ? function(arguments...) : kMissingFunction;
  }

  /// The file that defines the function.
  std::optional<std::string> fileOf(const char* name) const {
    Dl_info info;
    if (!dladdr(dlsym(handle_, name), &info)) return std::nullopt;
    return info.dli_fname;
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace widthlint::probing
