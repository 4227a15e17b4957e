#include "checks/model/ChainJson.h"

#include <algorithm>
#include <set>
#include <span>

namespace widthlint {
namespace {

namespace json = llvm::json;
using Names = std::span<const llvm::StringLiteral>;

constexpr llvm::StringLiteral kOps[] = {
    "constant", "input", "copy", "convert",    "negate", "not",       "add",    "sub",
    "mul",      "div",   "rem",  "shl",        "shr",    "and",       "or",     "xor",
    "min",      "max",   "less", "less_equal", "equal",  "not_equal", "select", "counter"};
constexpr llvm::StringLiteral kInputKinds[] = {
    "parameter", "dimension",  "stride",    "count",       "table",       "tunable",
    "resource",  "occupancy",  "unknown",   "release",     "exception",   "alias",
    "grid_size", "block_size", "iteration", "block_index", "thread_index"};
constexpr llvm::StringLiteral kSinkKinds[] = {"access",     "bounds_test", "loop_step", "launch",
                                              "allocation", "size",        "divisor"};
constexpr llvm::StringLiteral kSources[] = {"plain", "sycl", "kokkos", "metal", "string", "cute"};
static_assert(std::size(kSources) == static_cast<size_t>(SourceKind::Cute) + 1);
static_assert(std::size(kOps) == static_cast<size_t>(Op::Counter) + 1);
static_assert(std::size(kInputKinds) == static_cast<size_t>(InputKind::ThreadIndex) + 1);
static_assert(std::size(kSinkKinds) == static_cast<size_t>(SinkKind::Divisor) + 1);

/// Names come from source files, whose encoding is not known.
std::string validText(const std::string& text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

json::Value reference(ValueId id) { return id == kNoValue ? json::Value(nullptr) : id; }

json::Array references(std::span<const ValueId> ids) {
  json::Array array;
  for (const ValueId id : ids) array.push_back(reference(id));
  return array;
}

json::Value writeNode(const Value& node) {
  json::Object object{{"op", kOps[static_cast<size_t>(node.op)]}, {"type", toString(node.type)}};
  if (!node.name.empty()) object["name"] = validText(node.name);
  if (node.isBoundsTest) object["bounds_test"] = true;
  if (node.op == Op::Constant) {
    object["value"] = toString(node.low);
  } else if (node.op == Op::Input) {
    object["kind"] = kInputKinds[static_cast<size_t>(node.kind)];
    object["low"] = toString(node.low);
    object["high"] = toString(node.high);
  } else {
    object["args"] = references(std::span(node.operands).first(operandCount(node.op)));
  }
  return object;
}

json::Value writeSink(const Sink& sink) {
  json::Object object{{"kind", kSinkKinds[static_cast<size_t>(sink.kind)]},
                      {"value", sink.value},
                      {"element_size", sink.elementSize},
                      {"target", validText(sink.target)}};
  if (sink.context != kNoValue) object["context"] = sink.context;
  if (sink.limit != 0) object["limit"] = toString(sink.limit);
  return object;
}

json::Value writeLaunch(const Launch& launch) {
  json::Array arguments;
  for (const KernelArgument& argument : launch.arguments)
    arguments.push_back(
        json::Object{{"name", validText(argument.name)}, {"value", reference(argument.value)}});
  json::Object object{{"kernel", validText(launch.kernel)},
                      {"visible", launch.visible},
                      {"grid", references(launch.grid)},
                      {"block", references(launch.block)},
                      {"arguments", std::move(arguments)}};
  if (launch.source != SourceKind::Plain)
    object["source"] = kSources[static_cast<size_t>(launch.source)];
  return object;
}

/// A place in a document. A failed read gives a harmless value, and the first failure is kept.
class Field {
 public:
  Field(const json::Value* value, std::string path, std::string& failure)
      : value_(value), path_(std::move(path)), failure_(failure) {}

  bool present() const { return value_ && !value_->getAsNull(); }

  void fail(const std::string& problem) const {
    if (failure_.empty()) failure_ = path_ + ": " + problem;
  }

  Field operator[](const std::string& key) const {
    const json::Object* object = value_ ? value_->getAsObject() : nullptr;
    if (!object) expected("an object");
    return {object ? object->get(key) : nullptr, path_ + "." + key, failure_};
  }

  std::vector<Field> elements() const {
    std::vector<Field> fields;
    const json::Array* array = value_ ? value_->getAsArray() : nullptr;
    if (!array) expected("an array");
    for (size_t i = 0; array && i < array->size(); ++i)
      fields.emplace_back(&(*array)[i], path_ + "[" + std::to_string(i) + "]", failure_);
    return fields;
  }

  std::string text() const {
    if (const auto text = value_ ? value_->getAsString() : std::nullopt) return text->str();
    expected("a string");
    return "";
  }

  bool flag() const {
    const auto flag = value_ ? value_->getAsBoolean() : std::nullopt;
    if (value_ && !flag) expected("true or false");
    return flag.value_or(false);
  }

  Int integer() const {
    if (const auto small = value_ ? value_->getAsInteger() : std::nullopt) return *small;
    const auto text = value_ ? value_->getAsString() : std::nullopt;
    if (const auto large = text ? parseInt(*text) : std::nullopt) return *large;
    expected("an integer or a decimal string");
    return 0;
  }

  Int integerIn(IntType type) const {
    const Int value = integer();
    if (type.holds(value)) return value;
    fail(toString(value) + " does not fit " + displayName(type));
    return 0;
  }

  ValueId node(size_t count) const {
    const Int id = integer();
    if (id >= 0 && id < Int{count}) return static_cast<ValueId>(id);
    fail("refers to node " + toString(id) + ", but only " + std::to_string(count) + " precede it");
    return 0;
  }

  ValueId optionalNode(size_t count) const { return present() ? node(count) : kNoValue; }

  template <typename Enum>
  Enum choice(Names names) const {
    const std::string name = text();
    const auto found = std::ranges::find(names, llvm::StringRef(name));
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    fail("'" + name + "' is not known");
    return Enum{};
  }

 private:
  void expected(const std::string& what) const { fail(value_ ? "expected " + what : "missing"); }

  const json::Value* value_;
  std::string path_;
  std::string& failure_;
};

Value readNode(const Field& field, size_t position) {
  Value node;
  node.op = field["op"].choice<Op>(kOps);
  const std::optional<IntType> type = parseIntType(field["type"].text());
  if (!type) field["type"].fail("expected a type such as i32 or u64");
  node.type = type.value_or(kInt32);
  node.isBoundsTest = field["bounds_test"].flag();
  if (node.op == Op::Input || field["name"].present()) node.name = field["name"].text();
  if (node.op == Op::Constant) {
    node.low = node.high = field["value"].integer();
  } else if (node.op == Op::Input) {
    node.kind = field["kind"].choice<InputKind>(kInputKinds);
    node.low = field["low"].present() ? field["low"].integer() : node.type.min();
    node.high = field["high"].present() ? field["high"].integer() : node.type.max();
  } else {
    const std::vector<Field> operands = field["args"].elements();
    if (operands.size() != operandCount(node.op)) {
      field["args"].fail("expected " + std::to_string(operandCount(node.op)) + " operands");
      return node;
    }
    for (size_t i = 0; i < operands.size(); ++i) node.operands[i] = operands[i].node(position);
  }
  return node;
}

Sink readSink(const Field& field, size_t nodes) {
  Sink sink;
  sink.kind = field["kind"].choice<SinkKind>(kSinkKinds);
  sink.value = field["value"].node(nodes);
  sink.context = field["context"].optionalNode(nodes);
  sink.elementSize = static_cast<unsigned>(field["element_size"].integerIn(kUInt32));
  sink.target = field["target"].text();
  if (field["limit"].present()) sink.limit = field["limit"].integerIn(kUInt64);
  return sink;
}

std::array<ValueId, 3> readExtents(const Field& field, size_t nodes) {
  const std::vector<Field> axes = field.elements();
  if (axes.size() == 3)
    return {axes[0].optionalNode(nodes), axes[1].optionalNode(nodes), axes[2].optionalNode(nodes)};
  field.fail("expected 3 dimensions");
  return {};
}

Launch readLaunch(const Field& field, size_t nodes) {
  Launch launch;
  launch.kernel = field["kernel"].text();
  launch.visible = field["visible"].flag();
  if (field["source"].present()) launch.source = field["source"].choice<SourceKind>(kSources);
  launch.grid = readExtents(field["grid"], nodes);
  launch.block = readExtents(field["block"], nodes);
  for (const Field& argument : field["arguments"].elements())
    launch.arguments.push_back({argument["name"].text(), argument["value"].optionalNode(nodes)});
  return launch;
}

std::map<std::string, Int> readInputs(const Field& field, const Chain& chain) {
  std::map<std::string, Int> inputs;
  for (const Value& node : chain.nodes)
    if (node.op == Op::Input) inputs[node.name] = field[validText(node.name)].integerIn(node.type);
  return inputs;
}

template <typename Result>
llvm::Expected<Result> unlessFailed(Result result, const std::string& failure) {
  if (!failure.empty()) return llvm::createStringError(failure);
  return result;
}

}  // namespace

json::Value toJson(const Chain& chain) {
  json::Array nodes;
  for (const Value& node : chain.nodes) nodes.push_back(writeNode(node));
  json::Object object{{"version", kChainVersion},
                      {"nodes", std::move(nodes)},
                      {"guards", references(chain.guards)},
                      {"sink", writeSink(chain.sink)}};
  if (chain.launch) object["launch"] = writeLaunch(*chain.launch);
  return object;
}

json::Value toJson(const Witness& witness) {
  json::Object inputs;
  for (const auto& [name, value] : witness.inputs) inputs[validText(name)] = toString(value);
  return json::Object{{"inputs", std::move(inputs)},
                      {"intended", toString(witness.intended)},
                      {"actual", toString(witness.actual)}};
}

llvm::Expected<Chain> chainFromJson(const json::Value& json) {
  std::string failure;
  const Field root(&json, "chain", failure);
  if (const Int version = root["version"].integer(); version != kChainVersion)
    root["version"].fail("this program reads version " + std::to_string(kChainVersion) + ", not " +
                         toString(version));
  Chain chain;
  std::set<std::string> inputs;
  for (const Field& field : root["nodes"].elements()) {
    const Value& node = chain.nodes.emplace_back(readNode(field, chain.nodes.size()));
    if (node.op == Op::Input && !inputs.insert(node.name).second)
      field.fail("a second input is named '" + node.name + "'");
  }
  for (const Field& guard : root["guards"].elements())
    chain.guards.push_back(guard.node(chain.nodes.size()));
  chain.sink = readSink(root["sink"], chain.nodes.size());
  if (root["launch"].present()) chain.launch = readLaunch(root["launch"], chain.nodes.size());
  return unlessFailed(std::move(chain), failure);
}

llvm::Expected<Witness> witnessFromJson(const json::Value& json, const Chain& chain) {
  std::string failure;
  const Field root(&json, "witness", failure);
  Witness witness{readInputs(root["inputs"], chain)};
  if (root["intended"].present()) witness.intended = root["intended"].integer();
  if (root["actual"].present()) witness.actual = root["actual"].integer();
  return unlessFailed(std::move(witness), failure);
}

}  // namespace widthlint
