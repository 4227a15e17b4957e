#pragma once

#include "checks/config/Configuration.h"
#include "driver/project/AnalyzeProject.h"
#include "driver/report/Paths.h"

namespace widthlint {

/// The configuration that governs each file of a run: the one that was named, or else the nearest.
class Configurations {
 public:
  llvm::Error open(const ProjectOptions& options) {
    if (options.configuration.empty()) return llvm::Error::success();
    return readConfiguration(withRealFolder(absolutePath(options.configuration, options.root)))
        .moveInto(given_);
  }

  llvm::Expected<const Configuration&> operator()(llvm::StringRef path) {
    if (given_) return *given_;
    return finder_.forFile(path);
  }

 private:
  std::optional<Configuration> given_;
  ConfigurationFinder finder_;
};

}  // namespace widthlint
