#include "checks/link/WholeEntries.h"

#include "checks/link/EntryPoints.h"
#include "checks/link/Symbols.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

/// About 100 MiB. Past it, the rest of an entry's calls are gaps.
constexpr size_t kMostValues = 600'000;

/// With no argument that could be or hold a size, a call cannot depend on one.
bool takesAnything(const CallSite& call) {
  return llvm::any_of(call.before, [](SnapshotId id) { return id != kNoSnapshot; });
}

bool launchesKernels(const Function& function) {
  return function.body && llvm::any_of(decodeBody(*function.body).program.launches,
                                       [](const Launch& launch) { return launch.visible; });
}

size_t sharedWords(llvm::StringRef module, llvm::StringRef path) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SmallVector<llvm::StringRef> others;
  llvm::SplitString(module, words, "._");
  llvm::SplitString(llvm::sys::path::stem(path), others, "._-");
  // A word without a digit, such as `cuda` or `ops`, tells no variants apart.
  return llvm::count_if(words, [&](llvm::StringRef word) {
    return llvm::any_of(word, llvm::isDigit) && llvm::is_contained(others, word);
  });
}

/// A symbol ends in the number of its parameters, and a call's arguments in the method's object.
bool takesArgumentsOf(const Function& function, const CallSite& call) {
  return function.symbol &&
         function.symbol->name.ends_with("/" + std::to_string(call.before.size() - 1));
}

}  // namespace

WholeEntries::WholeEntries(std::span<const Fragment* const> files, Project& project)
    : files_(files), project_(project) {
  for (const Fragment* file : files) addBindings(*file);
}

void WholeEntries::addBindings(const Fragment& file) {
  if (!withBindings_.insert(&file).second) return;
  for (const Binding& binding : file.bindings)
    bindings_.emplace(binding.name, std::pair(binding.symbol, &file));
  for (const Function& function : file.functions)
    for (const std::string& name : function.boundAs)
      boundInOwnFile_.emplace(name, Definition{&file, &function});
}

std::vector<Definition> WholeEntries::entryPoints() {
  std::vector<Definition> entries;
  for (const Fragment* file : files_)
    for (const Function& function : file->functions) {
      if (function.isSample || (!function.computes && function.callees.empty())) continue;
      // An unused helper of kernels has no sizes of its own.
      if (function.exposure == Exposure::Project && function.isInline && !function.isKernel &&
          !function.escapes && function.callees.empty() && !launchesKernels(function))
        continue;
      const CallerCoverage coverage = callerCoverageOf({file, &function}, project_);
      const bool isUsedInRun =
          function.isFollowedHere ||
          llvm::any_of(coverage.followers, [](const Fragment* user) { return user->isNamed; }) ||
          llvm::any_of(coverage.callers, [](Definition user) { return user.file->isNamed; });
      if (coverage.kind == CallerCoverage::Kind::Entry || !isUsedInRun)
        entries.push_back({file, &function});
    }
  return entries;
}

std::vector<Definition> WholeEntries::calleesOf(const CallSite& call, const Fragment& home) {
  const auto definitions = [&](const Symbol& symbol, const Fragment& user) {
    return definitionsOf(symbol, project_.definersOf(plainNameOf(symbol.name), user, true));
  };
  if (!call.isFromPython()) return definitions(call.callee, home);

  const std::string& name = call.callee.name;
  if (!bindings_.contains(name) && !boundInOwnFile_.contains(name))
    for (const Fragment* file :
         project_.callersOf({.name = name, .isDeclaredInHeader = true}, home).fragments)
      addBindings(*file);
  // Only the build says which module a file belongs to, but `_ops_sm90` is not `ops_sm89.cu`'s.
  std::vector<Definition> found;
  size_t most = 0;
  const auto add = [&](Definition definition, const Fragment& binder) {
    const size_t shared = sharedWords(call.callee.signature, binder.path) +
                          sharedWords(call.callee.signature, definition.file->path);
    if (shared > most) found.clear();
    most = std::max(most, shared);
    if (shared == most &&
        llvm::none_of(found, [&](Definition each) { return each.function == definition.function; }))
      found.push_back(definition);
  };
  for (const auto& [key, definition] : llvm::make_range(boundInOwnFile_.equal_range(name)))
    add(definition, *definition.file);
  for (const auto& [key, binding] : llvm::make_range(bindings_.equal_range(name)))
    for (const Definition definition : definitions({binding.first}, *binding.second))
      add(definition, *binding.second);
  const auto fits = [&](Definition each) { return takesArgumentsOf(*each.function, call); };
  if (llvm::any_of(found, fits)) std::erase_if(found, std::not_fn(fits));
  return found;
}

const WholeEntry& WholeEntries::link(Definition definition) {
  const Function& function = *definition.function;
  if (const auto known = linked_.find(&function); known != linked_.end()) return known->second;
  WholeEntry entry{.files = {definition.file}, .computes = function.computes};
  entry.parts.insert(&function);
  if (function.outcome) entry.gaps = function.outcome->gaps;
  if (!function.body) return linked_[&function] = std::move(entry);
  entry.body = function.callees.empty() ? decodeBody(*function.body)
                                        : callees_.withEffects(definition, std::nullopt);
  if (entry.body.program.calls.empty()) return linked_[&function] = std::move(entry);

  open_.insert(&function);
  const std::vector<Origin> origins = entry.body.origins;
  Splicer splicer(std::move(entry.body));
  for (size_t index = 0; index < splicer.program().calls.size(); ++index) {
    const CallSite call = splicer.program().calls[index];
    const auto addGap = [&](GapKind kind, const std::string& why) {
      const Site& site = call.origin == kNoOrigin ? function.site : origins[call.origin].site;
      entry.gaps.push_back({kind, site.file, site.line,
                            "the call of '" + plainNameOf(call.callee.name) + "' " + why});
    };
    if (call.guard == kUnreachable) continue;
    const std::vector<Definition> callees = calleesOf(call, *definition.file);
    if (callees.empty() && (call.isLaunch || takesAnything(call)))
      addGap(GapKind::Unresolved, "leads to code that was not found");
    entry.computes |= call.isLaunch;
    for (const Definition callee : callees) {
      if (open_.contains(callee.function)) {
        addGap(GapKind::Unsupported, "is recursive");
        continue;
      }
      const WholeEntry& whole = link(callee);
      entry.computes |= whole.computes;
      llvm::append_range(entry.gaps, whole.gaps);
      entry.parts.insert_range(whole.parts);
      entry.files.insert(whole.files.begin(), whole.files.end());
      if (splicer.program().values.size() > kMostValues)
        addGap(GapKind::Budget, "is one of too many to follow");
      else if (!whole.body.program.sinks.empty())
        splicer.addOpenSinks(index, whole.body, *callee.file, project_);
    }
  }
  open_.erase(&function);
  std::ranges::sort(entry.gaps);
  entry.gaps.erase(llvm::unique(entry.gaps), entry.gaps.end());
  entry.body = std::move(splicer).finish();
  entry.body.program.calls.clear();
  return linked_[&function] = std::move(entry);
}

}  // namespace widthlint
