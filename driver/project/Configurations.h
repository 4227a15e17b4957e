#pragma once

#include "checks/config/Configuration.h"
#include "driver/project/AnalyzeProject.h"
#include "driver/report/Paths.h"

namespace widthlint {

/// The configuration that governs each file of a run: the one that was named, or else the nearest.
class Configurations {
 public:
  llvm::Error open(const ProjectOptions& options) {
    shapes_ = options.shapes;
    if (!options.configuration) return llvm::Error::success();
    return readConfiguration(withRealFolder(absolutePath(*options.configuration, options.root)))
        .moveInto(given_);
  }

  llvm::Expected<const Configuration&> operator()(llvm::StringRef path) {
    using Found = llvm::Expected<const Configuration&>;
    Found found = given_ ? Found(*given_) : finder_.forFile(path);
    if (!found || shapes_.empty()) return found;
    const auto [entry, isNew] = withShapes_.try_emplace(&*found, *found);
    if (isNew) addShapes(entry->second);
    return entry->second;
  }

 private:
  void addShapes(Configuration& configuration) const {
    std::vector<FixedSize>& own = configuration.settings.shapes;
    own.insert(own.begin(), shapes_.begin(), shapes_.end());
    for (const auto& [name, value] : shapes_)
      configuration.text += "\n# " + name + " = " + toString(value);  // For the cache's keys.
  }

  std::vector<FixedSize> shapes_;
  std::map<const Configuration*, Configuration> withShapes_;
  std::optional<Configuration> given_;
  ConfigurationFinder finder_;
};

}  // namespace widthlint
