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

Settings readData() {
  Settings all;
  for (const EmbeddedFile& file : libraryFiles()) {
    llvm::Expected<Configuration> part =
        parseConfiguration(file.content, "/" + std::string(file.name));
    if (!part) llvm::reportFatalInternalError(part.takeError());
    append(all.assumedBounds, part->settings.assumedBounds);
    all.axisLists.merge(part->settings.axisLists);
    append(all.functions, part->settings.functions);
  }
  return all;
}

const Settings& builtIn() {
  static const Settings kAll = readData();
  return kAll;
}

std::optional<Formula> formulaOf(const std::string& text) {
  return text.empty() ? std::nullopt : llvm::expectedToOptional(parseFormula(text));
}

LibraryFunction entryFor(const KnownFunction& known, bool isBuiltIn) {
  LibraryFunction entry{known, formulaOf(known.ensures), formulaOf(known.asserts),
                        formulaOf(known.returns)};
  llvm::StringRef name = known.name;
  entry.matchesFunctions = !name.consume_front(".");
  entry.known.name = name.str();
  entry.isBuiltIn = isBuiltIn;
  entry.isGuess = isBuiltIn && !name.contains(':');
  entry.matchesMethods = !entry.matchesFunctions || !(entry.isGuess || name.starts_with("::"));
  for (const auto& [position, text] : known.assigns)
    if (std::optional<Formula> value = formulaOf(text)) entry.assigns[position] = std::move(*value);
  return entry;
}

void addMethods(const Formula& formula, std::set<std::string>& names) {
  if (formula.kind == Formula::Kind::Method) names.insert(formula.name);
  for (const Formula& operand : formula.operands) addMethods(operand, names);
}

std::set<std::string> methodsIn(const Settings& settings) {
  std::set<std::string> names;
  for (const KnownFunction& known : settings.functions) {
    const LibraryFunction entry = entryFor(known, /*isBuiltIn=*/false);
    for (const std::optional<Formula>* formula : {&entry.ensures, &entry.asserts, &entry.returns})
      if (*formula) addMethods(**formula, names);
    for (const Formula& value : llvm::make_second_range(entry.assigns)) addMethods(value, names);
  }
  return names;
}

bool suits(const LibraryFunction& entry, Usage usage) {
  const std::vector<unsigned>& counts = entry.known.arguments;
  return (usage.isMethod ? entry.matchesMethods : entry.matchesFunctions) &&
         (counts.empty() || llvm::is_contained(counts, usage.arguments));
}

/// One entry, `operator T`, stands for all of a class's conversions.
std::string withAnyConversion(llvm::StringRef name) {
  const auto [owner, type] = name.split("::operator ");
  return type.empty() ? name.str() : owner.str() + "::operator T";
}

}  // namespace

Settings withBuiltInBounds(Settings settings) {
  append(settings.assumedBounds, builtIn().assumedBounds);
  return settings;
}

std::set<std::string> methodsInDescriptions(const Settings& settings) {
  static const std::set<std::string> kBuiltIn = methodsIn(builtIn());
  std::set<std::string> names = methodsIn(settings);
  names.insert(kBuiltIn.begin(), kBuiltIn.end());
  return names;
}

Library::Library(const Settings& settings) {
  for (const Settings* source : {&settings, &builtIn()}) {
    axisLists_.insert(source->axisLists.begin(), source->axisLists.end());
    for (const KnownFunction& known : source->functions) {
      LibraryFunction entry = entryFor(known, /*isBuiltIn=*/source != &settings);
      std::vector<LibraryFunction>& entries = byLastName_[unqualified(entry.known.name)];
      entries.push_back(std::move(entry));
    }
  }
}

const LibraryFunction* Library::find(llvm::StringRef qualifiedName,
                                     std::optional<Usage> usage) const {
  const std::string name = withAnyConversion(qualifiedName);
  const auto entries = byLastName_.find(unqualified(name));
  if (entries == byLastName_.end()) return nullptr;
  const LibraryFunction* guess = nullptr;
  for (const LibraryFunction& entry : entries->second) {
    if (usage && !suits(entry, *usage)) continue;
    if (entry.known.name == "::" + name) return &entry;
    llvm::StringRef scope = name;
    if (!scope.consume_back(entry.known.name) || !(scope.empty() || scope.ends_with(':'))) continue;
    if (!entry.isGuess) return &entry;
    if (!guess) guess = &entry;
  }
  if (guess || qualifiedName.contains(':')) return guess;
  // The user's entries come first, and built-in ones are no rivals to them.
  const LibraryFunction& only = entries->second.front();
  if (entries->second.size() > 1 && entries->second[1].isBuiltIn == only.isBuiltIn) return nullptr;
  return !usage || (suits(only, *usage) && !(only.isBuiltIn && usage->isMethod)) ? &only : nullptr;
}

}  // namespace widthlint
