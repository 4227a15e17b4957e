#pragma once

#include "driver/cli/Commands.h"
#include "driver/project/AnalyzeProject.h"
#include "llvm/Support/CommandLine.h"

namespace widthlint {

/// The options of every command that analyzes files: which, with what flags, and at what cost.
class ProjectFlags {
 public:
  explicit ProjectFlags(llvm::cl::SubCommand& command) : in_(command) {}

  /// From then on, no source outside the checkout is read but what these options name.
  ProjectOptions read(Arguments compilerFlags) const;

 private:
  static constexpr unsigned kMebibyteBits = 20;
  using Text = llvm::cl::opt<std::string>;
  using Number = llvm::cl::opt<unsigned>;
  using Help = llvm::cl::desc;
  using Unit = llvm::cl::value_desc;

  ProjectOptions defaults_;
  llvm::cl::sub in_;
  llvm::cl::list<std::string> paths_{llvm::cl::Positional, in_,
                                     Help("[PATH...] [-- COMPILER_FLAGS]")};
  Text buildFolder_{"p", in_, Unit("folder"),
                    Help("Take flags from this folder's compile_commands.json")};
  Text configuration_{"config", in_, Unit("file"),
                      Help("Use this file in place of .widthlint.yaml")};
  llvm::cl::list<std::string> trusted_{
      "trust", in_, Unit("folder"), Help("Also read sources in this folder outside the checkout")};
  Number jobs_{"jobs", in_, Unit("count"),
               Help("Files to analyze at once (default: one per processor)")};
  Number shortJobs_{"j", in_, llvm::cl::Prefix, Unit("count"), Help("The same as --jobs")};
  Number timeout_{"timeout", in_, Unit("seconds"), llvm::cl::init(defaults_.secondsPerFile),
                  Help("Give up on a file after this long (0: never)")};
  Number memoryLimit_{"memory-limit", in_, Unit("MiB"),
                      llvm::cl::init(defaults_.memoryBytesPerJob >> kMebibyteBits),
                      Help("Give up on a file that needs more memory (0: never)")};
  llvm::cl::opt<bool> noCache_{"no-cache", in_, Help("Neither read nor write the cache")};
  Text cacheFolder_{"cache-dir", in_, Unit("folder"),
                    Help("The cache's place (default: ~/.cache/widthlint)")};
  Number cacheSize_{"cache-size", in_, Unit("MiB"),
                    llvm::cl::init(defaults_.cacheBytes >> kMebibyteBits),
                    Help("Drop the oldest results beyond this size")};
};

}  // namespace widthlint
