#include "driver/project/PrivateBindings.h"

#include "driver/parse/Language.h"
#include "driver/parse/ProjectIndex.h"
#include "driver/project/Discovery.h"
#include "driver/project/Mentions.h"
#include "driver/project/Survey.h"
#include "driver/report/Paths.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace widthlint {
namespace {

/// Origins may spell a folder in another way.
bool isSamePlace(const Site& a, const Site& b) {
  return a.line == b.line && llvm::sys::path::filename(a.file) == llvm::sys::path::filename(b.file);
}

/// A header's function is bound by a file that includes it.
std::vector<std::string> bindingsOf(const Function& function, const Fragment& home,
                                    Project& project) {
  std::vector<std::string> names = function.boundAs;
  if (!names.empty() || !isHeaderFile(home.path)) return names;
  project.includersOf(function.name, home, [&](const Fragment& file) {
    for (const Binding& binding : file.bindings)
      if (binding.symbol.starts_with(function.name + "/")) names.push_back(binding.name);
    return !names.empty();
  });
  return names;
}

/// The Python names through which the function runs. None if other code may reach it too. Adds
/// its bound callers to `entries`.
std::set<std::string> boundNames(const Function& function, const Fragment& home, Project& project,
                                 std::vector<Site>& entries) {
  std::set<std::string> names(function.boundAs.begin(), function.boundAs.end());
  if (function.escapes || function.isFollowedHere || function.exposure == Exposure::Public)
    return {};
  if (!function.symbol) return names;
  const std::string& symbol = function.symbol->name;
  const Project::Files users = project.callersOf(function, home);
  for (const Fragment* file : users.fragments) {
    for (const Binding& binding : file->bindings)
      if (binding.symbol == symbol) names.insert(binding.name);
    for (const Function& caller : file->functions) {
      if (!caller.callees.contains(symbol)) continue;
      const std::vector<std::string> bound = bindingsOf(caller, *file, project);
      if (bound.empty() || caller.isFollowedHere) return {};
      names.insert(bound.begin(), bound.end());
      entries.push_back(caller.site);
    }
  }
  return users.isComplete ? names : std::set<std::string>();
}

/// `_C.name`, or `ops.name` after `import package._ops as ops`.
bool usesPrivately(llvm::StringRef text, const std::string& name) {
  llvm::SmallVector<llvm::StringRef, 2> owner;
  if (!llvm::Regex("([_a-zA-Z0-9]+)\\." + llvm::Regex::escape(name) + "[^_a-zA-Z0-9]")
           .match(text, &owner))
    return false;
  return owner[1].starts_with('_') ||
         llvm::Regex("[. ]_[_a-zA-Z0-9]+ as " + owner[1].str() + "[^_a-zA-Z0-9]").match(text);
}

std::set<std::string> usedOnlyByTests(std::set<std::string> names, const std::string& top) {
  const llvm::Regex offersAll("from +[.a-zA-Z0-9_]*[. ]_[_a-zA-Z0-9]+ +import +\\*");
  std::set<std::string> tested;
  for (const std::string& path : ProjectIndex(top).allFiles()) {
    if (!isPythonFile(path)) continue;
    const std::string text = llvm::expectedToOptional(readSource(path)).value_or("");
    const bool isTest = isTestOrExample(relativePath(path, top));
    if (!isTest && llvm::StringRef(text).contains("import *") && offersAll.match(text)) return {};
    std::erase_if(names, [&](const std::string& name) {
      if (!llvm::StringRef(text).contains(name)) return false;
      if (isTest && usesPrivately(text, name)) tested.insert(name);
      return !isTest && MentionIndex(text, true).of(name).uses > 0;
    });
  }
  std::erase_if(names, [&](const std::string& name) { return !tested.contains(name); });
  return names;
}

}  // namespace

void PrivateBindings::add(Report& part, const Fragment& fragment, const std::string& projectTop) {
  const auto isShown = [](const Finding& finding) { return finding.level != Level::Low; };
  if (llvm::none_of(part.findings, isShown) || isPythonFile(fragment.path)) return;
  for (const Function& function : fragment.functions) {
    if (!function.hasOpenSinks || function.isKernel) continue;
    std::vector<Site> entries{function.site};
    Suspect suspect{.names = boundNames(function, fragment, project_, entries)};
    for (ReportedFinding& finding : part.findings)
      if (isShown(finding) && llvm::any_of(entries, std::bind_front(isSamePlace, finding.entry)))
        suspect.findings.push_back(&finding);
    if (!suspect.names.empty() && !suspect.findings.empty())
      byProject_[projectTop].push_back(std::move(suspect));
  }
}

void PrivateBindings::setFindingsAside() {
  for (const auto& [top, suspects] : byProject_) {
    std::set<std::string> names;
    for (const Suspect& suspect : suspects)
      names.insert(suspect.names.begin(), suspect.names.end());
    names = usedOnlyByTests(std::move(names), top);
    for (const Suspect& suspect : suspects) {
      if (!std::ranges::includes(names, suspect.names)) continue;
      for (ReportedFinding* finding : suspect.findings)
        setAside(*finding, because(ReasonKind::UnusedCode, "only tests and benchmarks use '" +
                                                               *suspect.names.begin() +
                                                               "', through a private module"));
    }
  }
}

}  // namespace widthlint
