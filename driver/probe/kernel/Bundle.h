#pragma once

#include "driver/probe/device/Nvrtc.h"
#include "driver/report/Report.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// A user's kernel, cut out of its project and instrumented. Besides the kernel, it defines
/// `widthlint_pack`, which builds the arguments (see runtime/Arguments.cuh).
struct KernelSource {
  CudaSource code;
  std::string name;                   ///< As its project knows it, with template arguments.
  std::vector<std::string> slots;     ///< The scalars and pointers among its arguments, by path.
  std::vector<std::string> counters;  ///< The loop counters that it reports, by name.
  std::optional<std::string> unavailableBecause;  ///< If set, no other field is.
};

/// What `--kernel` runs for one finding.
struct KernelPlan {
  KernelSource original;
  KernelSource repaired;
};

/// For passing a plan between processes of one program.
llvm::json::Value toJson(const KernelPlan& plan);
KernelPlan planFromJson(const llvm::json::Value& json);

/// Everything that a run needs, on any machine.
struct Bundle {
  Report report;
  std::vector<KernelPlan> kernels;  ///< One for each finding, or none without `--kernel`.
  llvm::json::Array entries;        ///< The same for `--entry`. Only its Python package reads them.

  // What `--set` left, by finding; not stored.
  std::set<size_t> partlyJudged;  ///< The chain is right, and the other steps were not looked at.
  std::map<size_t, std::string> notes;
};

/// Reads a report file, or a folder that `writeBundle` filled.
llvm::Expected<Bundle> readBundle(const std::string& path);
llvm::Error writeBundle(const Bundle& bundle, const std::string& folder);

/// Writes `name` in `folder` atomically, and creates the folder if it is missing.
llvm::Error writeFile(const std::string& folder, const std::string& name, std::string_view text);

}  // namespace widthlint::probing
