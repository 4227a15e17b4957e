#include "checks/frontend/library/Library.h"

#include "checks/config/Configuration.h"
#include "checks/config/Words.h"
#include "checks/model/EmbeddedFile.h"

namespace widthlint {

std::span<const EmbeddedFile> libraryFiles();

namespace {

template <typename Item>
void append(std::vector<Item>& to, const std::vector<Item>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

Settings readData(bool onlyTriton) {
  Settings all;
  for (const EmbeddedFile& file : libraryFiles()) {
    if ((file.name == "triton.yaml") != onlyTriton) continue;
    llvm::Expected<Configuration> part =
        parseConfiguration(file.content, "/" + std::string(file.name));
    if (!part) llvm::reportFatalInternalError(part.takeError());
    append(all.typicalBounds, part->settings.typicalBounds);
    append(all.assumedBounds, part->settings.assumedBounds);
    append(all.outerAxes, part->settings.outerAxes);
    append(all.functions, part->settings.functions);
  }
  return all;
}

const Settings& builtIn() {
  static const Settings kAll = readData(/*onlyTriton=*/false);
  return kAll;
}

std::optional<Formula> formulaOf(const std::string& text) {
  return text.empty() ? std::nullopt : llvm::expectedToOptional(parseFormula(text));
}

}  // namespace

Settings withBuiltInBounds(Settings settings) {
  append(settings.typicalBounds, builtIn().typicalBounds);
  append(settings.assumedBounds, builtIn().assumedBounds);
  append(settings.outerAxes, builtIn().outerAxes);
  return settings;
}

Settings withTritonBounds(Settings settings) {
  static const Settings kTriton = readData(/*onlyTriton=*/true);
  append(settings.typicalBounds, kTriton.typicalBounds);
  return withBuiltInBounds(std::move(settings));
}

Library::Library(const Settings& settings) {
  for (const Settings* source : {&settings, &builtIn()}) {
    for (const KnownFunction& known : source->functions) {
      const llvm::StringRef last = unqualified(known.name);
      byLastName_[last].push_back({known, formulaOf(known.ensures), formulaOf(known.returns),
                                   source != &settings && last == known.name});
      for (const auto& [position, text] : known.assigns)
        if (std::optional<Formula> value = formulaOf(text))
          byLastName_[last].back().assigns[position] = std::move(*value);
    }
  }
}

const LibraryFunction* Library::find(llvm::StringRef qualifiedName) const {
  const auto entries = byLastName_.find(unqualified(qualifiedName));
  if (entries == byLastName_.end()) return nullptr;
  const LibraryFunction* guess = nullptr;
  for (const LibraryFunction& entry : entries->second) {
    if (entry.known.name == "::" + qualifiedName.str()) return &entry;
    llvm::StringRef scope = qualifiedName;
    if (!scope.consume_back(entry.known.name) || !(scope.empty() || scope.ends_with(':'))) continue;
    if (!entry.isGuess) return &entry;
    if (!guess) guess = &entry;
  }
  if (!guess && !qualifiedName.contains(':') && entries->second.size() == 1)
    return &entries->second.front();
  return guess;
}

}  // namespace widthlint
