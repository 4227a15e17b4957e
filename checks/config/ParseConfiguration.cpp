#include "checks/config/CheckNames.h"
#include "checks/config/Configuration.h"
#include "checks/config/Formula.h"
#include "checks/config/Quantity.h"
#include "checks/config/Suggestion.h"
#include "checks/config/TextFile.h"
#include "checks/config/YamlTree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using Kind = YamlNode::Kind;
using llvm::Error;

constexpr Int kVersion = 1;

template <typename Target>
struct Key {
  std::string_view name;
  Error (*read)(const YamlNode& value, Target& target);
};

template <typename Meaning>
struct Word {
  std::string_view name;
  Meaning meaning;
};

template <typename Entry, size_t Count>
llvm::Expected<const Entry&> lookUp(const YamlNode& name, std::string_view what,
                                    const Entry (&entries)[Count]) {
  std::vector<std::string_view> names;
  for (const Entry& entry : entries) {
    if (entry.name == name.text) return entry;
    names.push_back(entry.name);
  }
  return name.error(describeUnknown(what, name.text, names));
}

Error expectMap(const YamlNode& node) {
  if (node.kind == Kind::Map || node.kind == Kind::Null) return Error::success();
  return node.error("expected lines of the form 'name: value', with a space after the colon");
}

template <typename Target, size_t Count>
Error readKeys(const YamlNode& map, const Key<Target> (&keys)[Count], Target& target) {
  if (Error error = expectMap(map)) return error;
  for (size_t i = 0; i < map.keys.size(); ++i) {
    auto key = lookUp(map.keys[i], "key", keys);
    if (!key) return key.takeError();
    if (Error error = key->read(map.values[i], target)) return error;
  }
  return Error::success();
}

template <typename Meaning, size_t Count, typename Target>
Error readWord(const YamlNode& node, std::string_view what, const Word<Meaning> (&words)[Count],
               Target& target) {
  auto word = lookUp(node, what, words);
  if (!word) return word.takeError();
  target = word->meaning;
  return Error::success();
}

Error expectText(const YamlNode& node) {
  if (!node.text.empty()) return Error::success();
  if (node.kind == Kind::Null)
    return node.error("a value is missing; one that starts with '!', '&' or '#' needs quotes");
  return node.error("expected a single value");
}

Error readText(const YamlNode& node, std::string& target) {
  target = node.text;
  return expectText(node);
}

/// A single value stands for a list of one.
llvm::ArrayRef<YamlNode> itemsOf(const YamlNode& node) {
  if (node.kind == Kind::List || node.kind == Kind::Null) return node.values;
  return node;
}

Error forEachText(const YamlNode& list, llvm::function_ref<Error(const YamlNode&)> read) {
  for (const YamlNode& item : itemsOf(list)) {
    if (Error error = expectText(item)) return error;
    if (Error error = read(item)) return error;
  }
  return Error::success();
}

Error readVersion(const YamlNode& node, Configuration& /*configuration*/) {
  if (parseCount(node.text) == kVersion) return Error::success();
  return node.error("this widthlint reads version " + toString(kVersion) + ", not '" + node.text +
                    "'");
}

Error readLevel(const YamlNode& node, Configuration& configuration) {
  constexpr Word<Level> kLevels[] = {
      {"high", Level::High}, {"medium", Level::Medium}, {"low", Level::Low}};
  return readWord(node, "level", kLevels, configuration.settings.level);
}

Error applyCheckPattern(const YamlNode& node, llvm::StringRef pattern,
                        std::set<std::string>& disabled) {
  const bool turnsOff = pattern.consume_front("-");
  const std::vector<std::string_view> names = checksMatching(pattern);
  if (names.empty()) return node.error(describeUnknown("check", pattern, checksMatching("*")));
  for (const std::string_view name : names) {
    if (turnsOff)
      disabled.emplace(name);
    else
      disabled.erase(std::string(name));
  }
  return Error::success();
}

Error readChecks(const YamlNode& list, Configuration& configuration) {
  std::set<std::string>& disabled = configuration.settings.disabledChecks;
  bool isFirst = true;
  return forEachText(list, [&](const YamlNode& item) -> Error {
    llvm::SmallVector<llvm::StringRef> patterns;
    llvm::SplitString(item.text, patterns, ", \n");
    for (const llvm::StringRef pattern : patterns) {
      // A list that starts by naming a check means "only these".
      if (std::exchange(isFirst, false) && !pattern.starts_with("-"))
        for (const std::string_view name : checksMatching("*")) disabled.emplace(name);
      if (Error error = applyCheckPattern(item, pattern, disabled)) return error;
    }
    return Error::success();
  });
}

Error readExcludes(const YamlNode& list, Configuration& configuration) {
  return forEachText(list, [&](const YamlNode& item) {
    configuration.excludes.add(item.text);
    return Error::success();
  });
}

Error readIncludeFolders(const YamlNode& list, Configuration& configuration) {
  return forEachText(list, [&](const YamlNode& item) {
    llvm::SmallString<256> folder(item.text);
    llvm::sys::path::make_absolute(llvm::sys::path::parent_path(*configuration.path), folder);
    llvm::sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
    configuration.includeFolders.emplace_back(folder);
    return Error::success();
  });
}

Error readDefines(const YamlNode& list, Configuration& configuration) {
  return forEachText(list, [&](const YamlNode& item) -> Error {
    if (!llvm::isAlpha(item.text.front()) && item.text.front() != '_')
      return item.error("expected NAME or NAME=VALUE, not '" + item.text + "'");
    configuration.defines.push_back(item.text);
    return Error::success();
  });
}

Error readTarget(const YamlNode& node, Configuration& configuration) {
  constexpr Word<bool> kTargets[] = {{"linux", false}, {"windows", true}};
  return readWord(node, "target", kTargets, configuration.targetsWindows);
}

Error readLargestBuffer(const YamlNode& node, Configuration& configuration) {
  const std::optional<Int> bytes = parseBytes(node.text);
  if (!bytes)
    return node.error("expected a size with its unit, such as '80 GiB', not '" + node.text + "'");
  configuration.settings.largestBuffer = *bytes;
  return Error::success();
}

Error expectPattern(const YamlNode& name) {
  auto glob = llvm::GlobPattern::create(name.text);
  return glob ? Error::success()
              : name.error("'" + name.text + "': " + llvm::toString(glob.takeError()));
}

Error readBounds(const YamlNode& map, std::vector<NamedBound>& bounds) {
  if (Error error = expectMap(map)) return error;
  for (const auto [name, value] : llvm::zip(map.keys, map.values)) {
    if (Error error = expectPattern(name)) return error;
    const std::optional<Int> most = parseCount(value.text);
    if (!most)
      return value.error("expected a whole number such as 4096, 2^20 or INT_MAX, not '" +
                         value.text + "'");
    bounds.push_back({name.text, *most});
  }
  return Error::success();
}

Error readShapes(const YamlNode& map, Configuration& configuration) {
  if (Error error = expectMap(map)) return error;
  for (const auto [name, value] : llvm::zip(map.keys, map.values)) {
    const std::optional<Int> size = parseCount(value.text);
    if (!size)
      return value.error("expected a whole number such as 4096 or 2^20, not '" + value.text + "'");
    configuration.settings.shapes.push_back({name.text, *size});
  }
  return Error::success();
}

Error readOuterAxes(const YamlNode& list, Configuration& configuration) {
  return forEachText(list, [&](const YamlNode& item) {
    configuration.settings.outerAxes.push_back(item.text);
    return expectPattern(item);
  });
}

Error readAxisLists(const YamlNode& map, Configuration& configuration) {
  constexpr Word<AxisList> kLists[] = {
      {"sizes", {Measure::Size}},
      {"strides", {Measure::Stride}},
      {"sizes-innermost-first", {Measure::Size, true}},
      {"byte-strides-innermost-first", {Measure::ByteStride, true}}};
  if (Error error = expectMap(map)) return error;
  for (const auto [name, value] : llvm::zip(map.keys, map.values))
    if (Error error =
            readWord(value, "kind of list", kLists, configuration.settings.axisLists[name.text]))
      return error;
  return Error::success();
}

Error readSizeKind(const YamlNode& node, KnownFunction& function) {
  constexpr Word<InputKind> kKinds[] = {{"dimension", InputKind::Dimension},
                                        {"stride", InputKind::Stride},
                                        {"count", InputKind::Count},
                                        {"resource", InputKind::Resource}};
  return readWord(node, "kind of size", kKinds, function.size);
}

Error readPosition(const YamlNode& node, unsigned& position) {
  uint8_t small = 0;
  if (llvm::StringRef(node.text).ltrim('$').getAsInteger(10, small))
    return node.error("expected an argument's position, counted from 0, not '" + node.text + "'");
  position = small;
  return Error::success();
}

Error readAllocates(const YamlNode& list, KnownFunction& function) {
  return forEachText(list, [&](const YamlNode& item) {
    return readPosition(item, function.allocates.emplace_back());
  });
}

Error readArgumentCounts(const YamlNode& list, KnownFunction& function) {
  return forEachText(list, [&](const YamlNode& item) -> Error {
    if (llvm::StringRef(item.text).getAsInteger(10, function.arguments.emplace_back()))
      return item.error("expected a number of arguments, not '" + item.text + "'");
    return Error::success();
  });
}

Error readLaunches(const YamlNode& node, KnownFunction& function) {
  if (Error error = readPosition(node, function.launches.emplace())) return error;
  if (function.launches >= 3U) return Error::success();
  return node.error("expected 3 or more, since the kernel, the grid and the block come first");
}

Error readFormula(const YamlNode& node, std::string& text) {
  if (Error error = readText(node, text)) return error;
  llvm::Expected<Formula> formula = parseFormula(text);
  return formula ? Error::success() : node.error(llvm::toString(formula.takeError()));
}

Error readAssigns(const YamlNode& map, KnownFunction& function) {
  if (Error error = expectMap(map)) return error;
  for (const auto [argument, value] : llvm::zip(map.keys, map.values)) {
    unsigned position = kObjectPosition;
    if (argument.text != "$this")
      if (Error error = readPosition(argument, position)) return error;
    if (Error error = readFormula(value, function.assigns[position])) return error;
  }
  return Error::success();
}

constexpr Key<KnownFunction> kFunctionKeys[] = {
    {"name", [](const YamlNode& node, KnownFunction& to) { return readText(node, to.name); }},
    {"ensures",
     [](const YamlNode& node, KnownFunction& to) { return readFormula(node, to.ensures); }},
    {"asserts",
     [](const YamlNode& node, KnownFunction& to) { return readFormula(node, to.asserts); }},
    {"returns",
     [](const YamlNode& node, KnownFunction& to) { return readFormula(node, to.returns); }},
    {"size", readSizeKind},
    {"allocates", readAllocates},
    {"assigns", readAssigns},
    {"launches", readLaunches},
    {"arguments", readArgumentCounts},
};

Error readFunctions(const YamlNode& list, Configuration& configuration) {
  for (const YamlNode& item : itemsOf(list)) {
    KnownFunction function;
    if (Error error = readKeys(item, kFunctionKeys, function)) return error;
    if (function.name.empty()) return item.error("this function has no 'name'");
    if (item.keys.size() == (item.find("arguments") ? 2U : 1U))
      return item.error("say what '" + function.name +
                        "' does, with 'ensures', 'asserts', 'returns', 'assigns', 'size', "
                        "'allocates' or 'launches'");
    configuration.settings.functions.push_back(std::move(function));
  }
  return Error::success();
}

constexpr Key<Configuration> kKeys[] = {
    {"version", readVersion},
    {"level", readLevel},
    {"checks", readChecks},
    {"exclude", readExcludes},
    {"include-dirs", readIncludeFolders},
    {"defines", readDefines},
    {"target", readTarget},
    {"largest-buffer", readLargestBuffer},
    {"typical-bounds",
     [](const YamlNode& node, Configuration& to) {
       return readBounds(node, to.settings.typicalBounds);
     }},
    {"assumed-bounds",
     [](const YamlNode& node, Configuration& to) {
       return readBounds(node, to.settings.assumedBounds);
     }},
    {"shapes", readShapes},
    {"outer-axes", readOuterAxes},
    {"axis-lists", readAxisLists},
    {"functions", readFunctions},
};

}  // namespace

llvm::Expected<Configuration> parseConfiguration(llvm::StringRef text, llvm::StringRef path) {
  Configuration configuration;
  configuration.path = path.str();
  if (Error error = decodeText(text).moveInto(configuration.text))
    return inFile(path, std::move(error));
  auto root = parseYaml(configuration.text, path);
  if (!root) return root.takeError();
  // A newer file's version explains its unknown keys, so it is looked at first.
  if (const YamlNode* version = root->find("version"))
    if (Error error = readVersion(*version, configuration)) return error;
  if (Error error = readKeys(*root, kKeys, configuration)) return error;
  return configuration;
}

}  // namespace widthlint
