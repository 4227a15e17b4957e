#include "checks/config/YamlTree.h"

#include <map>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace widthlint {
namespace {

namespace yaml = llvm::yaml;
using Kind = YamlNode::Kind;

/// Far above any configuration. Aliases could otherwise make a small file expand without end.
constexpr unsigned kMostDepth = 16;
constexpr size_t kMostNodes = 100000;

size_t sizeOf(const YamlNode& node) {
  size_t size = 1 + node.text.size() / 64;
  for (const YamlNode& key : node.keys) size += sizeOf(key);
  for (const YamlNode& value : node.values) size += sizeOf(value);
  return size;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(llvm::StringRef path) : path_(path) {
    sources_.setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* self) {
          auto* builder = static_cast<TreeBuilder*>(self);
          builder->fail(builder->placeOf(diagnostic.getLoc()),
                        "invalid YAML: " + diagnostic.getMessage());
        },
        this);
  }

  llvm::Expected<YamlNode> build(llvm::StringRef text) {
    yaml::Stream stream(text, sources_);
    YamlNode root;
    for (yaml::Document& document : stream) {
      YamlNode next = convert(document.getRoot(), 0);
      if (root.kind == Kind::Null)
        root = std::move(next);
      else if (next.kind != Kind::Null)
        fail(next.place, "a second YAML document; the file must hold only one");
      if (failure_) break;
    }
    if (stream.failed()) fail(path_.str(), "invalid YAML");
    if (failure_) return llvm::createStringError(*failure_);
    return root;
  }

 private:
  void fail(const std::string& place, const llvm::Twine& problem) {
    if (!failure_) failure_ = (place + ": " + problem).str();
  }

  std::string placeOf(llvm::SMLoc location) const {
    if (!location.isValid() || !sources_.FindBufferContainingLoc(location)) return path_.str();
    const auto [line, column] = sources_.getLineAndColumn(location);
    return (path_ + ":" + llvm::Twine(line) + ":" + llvm::Twine(column)).str();
  }

  YamlNode convert(yaml::Node* source, unsigned depth) {
    YamlNode node;
    if (!source || failure_) return node;
    node.place = placeOf(source->getSourceRange().Start);
    if (depth > kMostDepth)
      fail(node.place, "nested deeper than " + llvm::Twine(kMostDepth) + " levels");
    else if (++nodes_ > kMostNodes)
      fail(node.place, "more than " + llvm::Twine(kMostNodes) + " values");
    else
      fill(node, *source, depth);
    if (!source->getAnchor().empty()) anchors_[source->getAnchor()] = node;
    return node;
  }

  // LLVM's iterators skip unread children recursively, so the loops stop at the first failure.
  void fill(YamlNode& node, yaml::Node& source, unsigned depth) {
    if (auto* scalar = llvm::dyn_cast<yaml::ScalarNode>(&source)) {
      const llvm::StringRef raw = scalar->getRawValue();
      if (raw == "~" || raw == "null") return;
      llvm::SmallString<64> storage;
      node.kind = Kind::Scalar;
      node.text = scalar->getValue(storage).trim().str();
    } else if (auto* block = llvm::dyn_cast<yaml::BlockScalarNode>(&source)) {
      node.kind = Kind::Scalar;
      node.text = block->getValue().trim().str();
    } else if (auto* alias = llvm::dyn_cast<yaml::AliasNode>(&source)) {
      fillAlias(node, alias->getName());
    } else if (auto* list = llvm::dyn_cast<yaml::SequenceNode>(&source)) {
      node.kind = Kind::List;
      for (yaml::Node& item : *list) {
        node.values.push_back(convert(&item, depth + 1));
        if (failure_) return;
      }
    } else if (auto* map = llvm::dyn_cast<yaml::MappingNode>(&source)) {
      fillMap(node, *map, depth);
    }
  }

  void fillAlias(YamlNode& node, llvm::StringRef name) {
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end())
      return fail(node.place, "unknown alias; if '*" + name + "' is a pattern, put it in quotes");
    nodes_ += sizeOf(anchor->second);
    node = anchor->second;
  }

  void fillMap(YamlNode& node, yaml::MappingNode& map, unsigned depth) {
    node.kind = Kind::Map;
    llvm::StringSet<> seen;
    YamlNode base;
    for (yaml::KeyValueNode& entry : map) {
      YamlNode key = convert(entry.getKey(), depth + 1);
      if (key.kind != Kind::Scalar) fail(key.place, "expected a name before the colon");
      if (!seen.insert(key.text).second) fail(key.place, "'" + key.text + "' is given twice");
      if (failure_) return;
      YamlNode value = convert(entry.getValue(), depth + 1);
      if (failure_) return;
      if (value.kind == Kind::Null) value.place = key.place;
      if (key.text == "<<" && value.kind == Kind::Map) {
        base = std::move(value);
        continue;
      }
      node.keys.push_back(std::move(key));
      node.values.push_back(std::move(value));
    }
    for (size_t i = 0; i < base.keys.size(); ++i) {
      if (seen.contains(base.keys[i].text)) continue;
      node.keys.push_back(std::move(base.keys[i]));
      node.values.push_back(std::move(base.values[i]));
    }
  }

  llvm::StringRef path_;
  llvm::SourceMgr sources_;
  std::map<llvm::StringRef, YamlNode> anchors_;
  size_t nodes_ = 0;
  std::optional<std::string> failure_;  ///< The first.
};

}  // namespace

const YamlNode* YamlNode::find(llvm::StringRef key) const {
  for (size_t i = 0; i < keys.size(); ++i)
    if (keys[i].text == key) return &values[i];
  return nullptr;
}

llvm::Error YamlNode::error(const llvm::Twine& problem) const {
  return llvm::createStringError(place + ": " + problem);
}

llvm::Expected<YamlNode> parseYaml(llvm::StringRef text, llvm::StringRef path) {
  // The scanner may look one byte past its input.
  const std::string terminated = text.str() + "\n";
  return TreeBuilder(path).build(terminated);
}

}  // namespace widthlint
