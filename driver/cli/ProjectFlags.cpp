#include "driver/cli/ProjectFlags.h"

#include "driver/cli/ReportOptions.h"
#include "driver/project/Cache.h"
#include "driver/project/Trust.h"
#include "driver/report/OptionalText.h"
#include "driver/report/Paths.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

namespace widthlint {

ProjectOptions ProjectFlags::read(Arguments compilerFlags) const {
  ProjectOptions project;
  project.root = workingDirectory();
  project.paths.assign(paths_.begin(), paths_.end());
  project.buildFolder = unlessEmpty(buildFolder_);
  project.compilerFlags.assign(compilerFlags.begin(), compilerFlags.end());
  project.trusted.assign(trusted_.begin(), trusted_.end());
  project.configuration = unlessEmpty(configuration_);
  if (!noCache_)
    project.cacheFolder =
        cacheFolder_.empty() ? defaultCacheFolder() : absolutePath(cacheFolder_, project.root);
  project.cacheBytes = uint64_t{cacheSize_} << kMebibyteBits;
  project.jobs = std::max<unsigned>(jobs_, shortJobs_);
  if (project.jobs == 0) project.jobs = llvm::hardware_concurrency().compute_thread_count();
  project.secondsPerFile = timeout_;
  project.memoryBytesPerJob = uint64_t{memoryLimit_} << kMebibyteBits;
  project.showProgress = llvm::sys::Process::StandardErrIsDisplayed();
  confineTo(project);
  return project;
}

}  // namespace widthlint
