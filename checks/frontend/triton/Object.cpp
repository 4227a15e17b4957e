#include "checks/frontend/triton/Object.h"

#include "llvm/ADT/StringRef.h"

namespace widthlint::triton {

std::optional<DataType> dataTypeNamed(std::string_view name) {
  static const std::map<std::string_view, DataType> kTypes = {
      {"int1", {1, kBool}},
      {"bool", {1, kBool}},
      {"int8", {1, IntType{8, true}}},
      {"uint8", {1, IntType{8, false}}},
      {"int16", {2, IntType{16, true}}},
      {"short", {2, IntType{16, true}}},
      {"uint16", {2, IntType{16, false}}},
      {"int32", {4, kInt32}},
      {"int", {4, kInt32}},
      {"uint32", {4, kUInt32}},
      {"int64", {8, kInt64}},
      {"long", {8, kInt64}},
      {"uint64", {8, kUInt64}},
      {"float16", {2}},
      {"half", {2}},
      {"bfloat16", {2}},
      {"float32", {4}},
      {"float", {4}},
      {"float64", {8}},
      {"double", {8}},
  };
  // The CuTe DSL capitalizes them.
  if (name == "Boolean") return kTypes.at("bool");
  if (llvm::StringRef word = name;
      word.starts_with("Float") || word.starts_with("BFloat") ||
      ((word.consume_front("Int") || word.consume_front("Uint")) && !word.empty()))
    return dataTypeNamed(llvm::StringRef(name).lower());
  if (name.starts_with("float8")) return DataType{1};
  const auto found = kTypes.find(name);
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

Object makeUnknown(std::string name, OriginId origin, InputKind kind) {
  return std::make_shared<Unknown>(Unknown{std::move(name), origin, kind});
}

const Class* classIn(const Object& object) {
  return object.unknown() ? object.unknown()->instanceOf.get() : object.as<Class>();
}

bool identical(const Object& a, const Object& b) {
  if (a.index() != b.index()) return false;
  return std::visit(
      [&]<typename T>(const T& left) {
        const T& right = std::get<T>(b);
        if constexpr (std::equality_comparable<T>) return left == right;
        if constexpr (std::is_same_v<T, Integer>) return left.id == right.id;
        if constexpr (std::is_same_v<T, Real>)
          return left.numerator == right.numerator && left.denominator == right.denominator;
        if constexpr (std::is_same_v<T, Text>) return left.value == right.value;
        if constexpr (std::is_same_v<T, Symbol>) return left.name == right.name;
        if constexpr (std::is_same_v<T, Package>) return left.location == right.location;
        if constexpr (std::is_same_v<T, Property>)
          return left.kind == right.kind && left.tensor == right.tensor;
        return std::is_same_v<T, None>;
      },
      static_cast<const ObjectVariant&>(a));
}

const Object* Arguments::find(size_t index, std::string_view name) const {
  if (index < positional.size()) return &positional[index];
  const auto found = keywords.find(name);
  return found == keywords.end() ? nullptr : &found->second;
}

const Object* Arguments::first() const {
  for (const std::string_view name : {"input", "x", "src", "a", "value", "base", "cond"})
    if (const Object* found = find(0, name)) return found;
  return nullptr;
}

void Arguments::prepend(Object first) {
  positional.insert(positional.begin(), std::move(first));
  for (size_t& index : spreads) ++index;
}

}  // namespace widthlint::triton
