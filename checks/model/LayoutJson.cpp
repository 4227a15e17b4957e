#include "checks/model/LayoutJson.h"

#include <array>

namespace widthlint {

namespace json = llvm::json;

namespace {

constexpr std::array<llvm::StringLiteral, 4> kKindNames = {"integer", "float", "pointer", "bytes"};

enum class Sites { Keep, Drop };

json::Value text(const std::string& value) {
  return json::isUTF8(value) ? value : json::fixUTF8(value);
}

void addSite(json::Object& object, const Site& site, Sites sites) {
  if (sites == Sites::Drop) return;
  object["site"] = json::Object{
      {"file", text(site.file)},
      {"span", json::Array{site.line, site.column, site.endLine, site.endColumn}},
  };
}

bool readSite(const json::Value& owner, Site& site, json::Path path) {
  const json::Value* value = owner.getAsObject()->get("site");
  if (!value) return true;
  std::vector<int> span;
  json::ObjectMapper object(*value, path);
  if (!object || !object.map("file", site.file) || !object.map("span", span) || span.size() != 4)
    return false;
  site.line = span[0];
  site.column = span[1];
  site.endLine = span[2];
  site.endColumn = span[3];
  return true;
}

json::Value write(const Leaf& leaf, Sites sites) {
  json::Object object{{"name", text(leaf.name)},
                      {"type", text(leaf.type)},
                      {"kind", kKindNames[static_cast<size_t>(leaf.kind)]},
                      {"offset", leaf.offset},
                      {"size", leaf.size}};
  if (leaf.record) object["record"] = text(*leaf.record);
  addSite(object, leaf.site, sites);
  return object;
}

json::Value write(const Layout& layout, Sites sites) {
  json::Array leaves;
  for (const Leaf& leaf : layout.leaves) leaves.push_back(write(leaf, sites));
  json::Object object{{"name", text(layout.name)},
                      {"type", text(layout.type)},
                      {"size", layout.size},
                      {"leaves", std::move(leaves)}};
  if (layout.open) object["open"] = true;
  if (layout.unknownBecause) object["unknown_because"] = text(*layout.unknownBecause);
  addSite(object, layout.site, sites);
  return object;
}

json::Array write(const std::vector<Signature>& signatures) {
  json::Array array;
  for (const Signature& signature : signatures) {
    json::Array slots;
    for (const Layout& slot : signature.slots) slots.push_back(write(slot, Sites::Keep));
    json::Object object{
        {"symbol", text(signature.symbol)}, {"name", text(signature.name)},
        {"slots", std::move(slots)},        {"has_result", signature.hasResult},
        {"defined", signature.defined},     {"slots_unknown", signature.slotsUnknown}};
    addSite(object, signature.site, Sites::Keep);
    array.push_back(std::move(object));
  }
  return array;
}

bool reject(json::Path path, llvm::StringLiteral why) {
  path.report(why);
  return false;
}

}  // namespace

static bool fromJSON(const json::Value& value, LeafKind& kind, json::Path path) {
  const auto* name = llvm::find(kKindNames, value.getAsString().value_or(""));
  if (name == kKindNames.end()) return reject(path, "expected integer, float, pointer or bytes");
  kind = static_cast<LeafKind>(name - kKindNames.begin());
  return true;
}

static bool fromJSON(const json::Value& value, Leaf& leaf, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", leaf.name) && object.map("type", leaf.type) &&
         object.map("kind", leaf.kind) && object.map("offset", leaf.offset) &&
         object.map("size", leaf.size) && object.mapOptional("record", leaf.record) &&
         readSite(value, leaf.site, path);
}

static bool fromJSON(const json::Value& value, Layout& layout, json::Path path) {
  json::ObjectMapper object(value, path);
  if (!object || !object.map("name", layout.name) || !object.map("type", layout.type) ||
      !object.map("size", layout.size) || !object.map("leaves", layout.leaves) ||
      !object.mapOptional("open", layout.open) ||
      !object.mapOptional("unknown_because", layout.unknownBecause) ||
      !readSite(value, layout.site, path))
    return false;
  if (layout.size > kLargestLayout) return reject(path, "the layout is too large");
  for (const Leaf& leaf : layout.leaves) {
    if (leaf.offset > layout.size || leaf.size > layout.size - leaf.offset)
      return reject(path, "a leaf lies outside its layout");
  }
  return true;
}

static bool fromJSON(const json::Value& value, Signature& signature, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("symbol", signature.symbol) && object.map("name", signature.name) &&
         object.map("slots", signature.slots) && object.map("has_result", signature.hasResult) &&
         object.map("defined", signature.defined) &&
         object.map("slots_unknown", signature.slotsUnknown) &&
         readSite(value, signature.site, path);
}

json::Value toJSON(const LayoutPair& pair) {
  return json::Object{{"producer", write(pair.producer, Sites::Drop)},
                      {"consumer", write(pair.consumer, Sites::Drop)},
                      {"first_difference", pair.firstDifference}};
}

bool fromJSON(const json::Value& value, LayoutPair& pair, json::Path path) {
  json::ObjectMapper object(value, path);
  uint64_t first = 0;
  if (!object || !object.map("producer", pair.producer) || !object.map("consumer", pair.consumer) ||
      !object.map("first_difference", first))
    return false;
  if (first >= std::max(pair.producer.leaves.size(), pair.consumer.leaves.size()))
    return reject(path, "first_difference names no leaf");
  pair.firstDifference = first;
  return true;
}

bool readLeafValues(const json::Value& witness, const LayoutPair& pair,
                    std::map<std::string, Int>& values, json::Path path) {
  std::map<std::string, std::string> inputs;
  json::ObjectMapper object(witness, path);
  if (!object || !object.map("inputs", inputs)) return false;
  for (const Leaf& leaf : pair.producer.leaves) {
    const std::optional<Int> value = parseInt(inputs[leaf.name]);
    if (!value) return reject(path.field("inputs"), "expected a number for each leaf");
    values[leaf.name] = *value;
  }
  return true;
}

json::Value toJSON(const Boundaries& boundaries) {
  json::Object records;
  for (const auto& [name, layout] : boundaries.records) records[name] = write(layout, Sites::Keep);
  return json::Object{{"linked", write(boundaries.linked)},
                      {"packed_calls", write(boundaries.packedCalls)},
                      {"records", std::move(records)}};
}

bool fromJSON(const json::Value& value, Boundaries& boundaries, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("linked", boundaries.linked) &&
         object.map("packed_calls", boundaries.packedCalls) &&
         object.map("records", boundaries.records);
}

}  // namespace widthlint
