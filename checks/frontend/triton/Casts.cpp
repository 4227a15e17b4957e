#include "checks/frontend/triton/Casts.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

namespace widthlint::triton {
namespace {

/// What `module` calls `triton.language`.
std::optional<std::string> languageName(const Module& module) {
  std::optional<std::string> name;
  for (const Node* import : module.imports()) {
    const std::string& member = (*import)[1].text;
    const std::string source = (*import)[0].text + (member.empty() ? "" : "." + member);
    if (source == "triton.language" || import->text == "tl" || import->text == "gl")
      return import->text;
    if (source == "triton") name = import->text + ".language";
  }
  return name;
}

/// What a module that uses the CuTe DSL calls one of its types, such as `Int64`.
std::optional<std::string> cuteTypeName(const Module& module, IntType type) {
  const std::string member = (type.isSigned ? "Int" : "Uint") + std::to_string(type.bits);
  std::optional<std::string> name;
  for (const Node* import : module.imports()) {
    const std::string& imported = (*import)[1].text;
    const std::string source = (*import)[0].text + (imported.empty() ? "" : "." + imported);
    if (source.starts_with("cutlass") && imported == member) return import->text;
    if (source == "cutlass" || (source == "cutlass.cute" && !name))
      name = import->text + "." + member;
  }
  return name;
}

bool isInCuteFunction(const Place& place) {
  const auto isOfTriton = [&](const Node& decorator) {
    return llvm::StringRef(place.module->textOf(decorator)).contains("triton");
  };
  return cuteTypeName(*place.module, kInt64) &&
         !(place.function && llvm::any_of((*place.function)[2].children, isOfTriton));
}

/// A cast after a product would come too late, so it goes around the first factor.
const Node* firstOperandOf(const Node& node) {
  if (!node.is(Syntax::Binary) || !llvm::is_contained({"Add", "Sub", "Mult"}, node.text))
    return &node;
  return firstOperandOf(node[node[0].is(Syntax::Integer) ? 1 : 0]);
}

/// The operand to cast so that the arithmetic or loop at `node` is done in 64 bits.
const Node* operandToCast(const Node& node) {
  if (node.is(Syntax::Binary)) return firstOperandOf(node[node[0].is(Syntax::Integer) ? 1 : 0]);
  if (node.is(Syntax::AugAssign) || (node.is(Syntax::Assign) && node[0][0].is(Syntax::Name)))
    return firstOperandOf(node[1]);
  if (node.is(Syntax::Unary)) return firstOperandOf(node[0]);
  // In the CuTe DSL, one 64-bit coordinate makes only its own product wide, and the first is as a
  // rule the outermost.
  const auto firstCoordinate = [](const Node& list) -> const Node* {
    if (!list.is(Syntax::Tuple)) return firstOperandOf(list);
    const auto found = llvm::find_if(list[0].children, [](const Node& each) {
      return !each.is(Syntax::None) && !each.is(Syntax::Integer);
    });
    return found == list[0].children.end() ? nullptr : firstOperandOf(*found);
  };
  if (node.is(Syntax::Subscript)) return firstCoordinate(node[1]);
  if (node.is(Syntax::Call) && node[0].text == "local_tile")
    return node[1].children.size() > 2 ? firstCoordinate(node[1][2]) : nullptr;
  if (node.is(Syntax::Call) && llvm::is_contained({"domain_offset", "crd2idx"}, node[0].text))
    return node[1].children.empty() ? nullptr : firstCoordinate(node[1][0]);
  if (node.is(Syntax::Call) && node[0].text.ends_with("layout")) return nullptr;
  if (node.is(Syntax::Call) && !node[1].children.empty()) return firstOperandOf(node[1][0]);
  return nullptr;
}

/// Text around expressions, which may begin or end at the same place.
class Insertions {
 public:
  /// Of two casts of one expression, the later goes outside.
  void enclose(const Module& module, const Node& node, std::string prefix, std::string suffix) {
    const unsigned begin = module.offsetOf(node.begin);
    const unsigned end = module.offsetOf(node.end);
    const auto size = static_cast<long>(end - begin);
    const auto order = static_cast<long>(pieces_.size());
    if (!done_.emplace(&node, suffix).second) return;
    if (!prefix.empty())
      pieces_.emplace(Key{module.path(), begin, true, -size, -order}, std::move(prefix));
    pieces_.emplace(Key{module.path(), end, false, size, order}, std::move(suffix));
  }

  void addTo(std::vector<Edit>& edits) const {
    for (const auto& [key, text] : pieces_) {
      const Edit edit{std::get<0>(key), std::get<1>(key), 0, text};
      if (!edits.empty() && edits.back().file == edit.file && edits.back().offset == edit.offset)
        edits.back().replacement += text;
      else
        edits.push_back(edit);
    }
  }

 private:
  using Key = std::tuple<std::string, unsigned, bool, long, long>;
  std::map<Key, std::string> pieces_;
  std::set<std::pair<const Node*, std::string>> done_;
};

}  // namespace

bool canCast(const Place& place) { return place.role != Role::Plain || operandToCast(*place.node); }

std::optional<std::vector<Edit>> castsFor(const std::set<OriginId>& widened,
                                          const std::vector<std::pair<Place, IntType>>& narrowed,
                                          const Origins& origins) {
  std::vector<Edit> edits;
  Insertions insertions;
  // Not `.to`: a constexpr lacks it, and Triton turns an argument of 1 into a constexpr.
  const auto cast = [&](const Module& module, const Node& node, const std::string& language,
                        IntType type) {
    insertions.enclose(module, node, language + ".cast(",
                       ", " + language + "." + displayName(type) + ")");
  };
  for (const OriginId seed : widened) {
    const Place& place = origins[seed];
    const Module& module = *place.module;
    if (isInCuteFunction(place)) {
      const std::string wide = *cuteTypeName(module, kInt64);
      if (place.role == Role::Cast)
        edits.push_back({module.path(), module.offsetOf(place.type->begin),
                         static_cast<unsigned>(module.textOf(*place.type).size()), wide});
      else
        insertions.enclose(module,
                           place.role == Role::Plain ? *operandToCast(*place.node) : *place.node,
                           wide + "(", ")");
      continue;
    }
    const std::optional<std::string> language = languageName(module);
    if (!language) return std::nullopt;
    if (place.role == Role::Cast)
      edits.push_back({module.path(), module.offsetOf(place.type->begin),
                       static_cast<unsigned>(module.textOf(*place.type).size()),
                       *language + ".int64"});
    else if (place.role != Role::Plain)
      insertions.enclose(module, *place.node, "", ".to(" + *language + ".int64)");
    else
      cast(module, *operandToCast(*place.node), *language, kInt64);
  }
  for (const auto& [place, type] : narrowed) {
    if (const auto name = cuteTypeName(*place.module, type); name && !languageName(*place.module)) {
      insertions.enclose(*place.module, *place.node, *name + "(", ")");
      continue;
    }
    const std::optional<std::string> language = languageName(*place.module);
    if (!language) return std::nullopt;
    cast(*place.module, *place.node, *language, type);
  }
  insertions.addTo(edits);
  std::ranges::sort(edits);
  return edits;
}

}  // namespace widthlint::triton
