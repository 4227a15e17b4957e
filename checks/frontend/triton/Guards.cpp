#include "checks/frontend/triton/Guards.h"

#include "checks/frontend/triton/Object.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

namespace widthlint::triton {
namespace {

using llvm::StringRef;
using Path = std::vector<const Node*>;

bool extend(Path& path, const Node& node, const Node* target) {
  path.push_back(&node);
  if (&node == target ||
      llvm::any_of(node.children, [&](const Node& child) { return extend(path, child, target); }))
    return true;
  path.pop_back();
  return false;
}

/// One launch, `kernel[grid](arguments)`, as a statement of its function.
class LaunchSite {
 public:
  LaunchSite(const Program& program, const Launch& launch, const Origins& origins)
      : program_(program), launch_(launch), origins_(origins), place_(origins[launch.origin]) {
    if (!place_.function || !place_.node->is(Syntax::Subscript) ||
        !extend(path_, (*place_.function)[1], place_.node) || !path_.end()[-2]->is(Syntax::Call))
      return;
    call_ = path_.end()[-2];
    while (!isStatement(*path_.back())) path_.pop_back();
    const auto isInner = [](const Node* node) {
      return node->is(Syntax::Lambda) || node->is(Syntax::Function);
    };
    if (llvm::any_of(path_, isInner)) call_ = nullptr;
    findStableNames();
  }

  bool isFound() const { return call_ != nullptr; }
  std::string place() const { return std::to_string(place_.module->offsetOf(path_.back()->begin)); }

  Checkpoint::Spellings spellGrid() const {
    Checkpoint::Spellings spelled;
    const Node& given = (*place_.node)[1];
    const Node* sizes = given.is(Syntax::Name) ? lastTupleOf(given.text) : &given;
    if (!sizes || !sizes->is(Syntax::Tuple)) return spelled;
    for (size_t axis = 0; axis < std::min((*sizes)[0].children.size(), launch_.grid.size()); ++axis)
      if (launch_.grid[axis] != kNoValue)
        spelled.emplace_back(launch_.grid[axis],
                             sizes == &given ? textOf(given[0][axis])
                                             : given.text + "[" + std::to_string(axis) + "]");
    return spelled;
  }

  std::optional<std::string> nameOf(ValueId id) const {
    static const llvm::Regex kSize(
        R"(^([A-Za-z_0-9]+)(\.shape\[-?[0-9]+]|\.stride\(-?[0-9]+\)|\.numel\(\))?$)");
    const Value& value = program_[id];
    const Place& origin = origins_[value.origin];
    if (origin.node && origin.node->is(Syntax::Parameter) && origin.function != place_.function)
      return origin.function && origin.function->text == launch_.kernel ? argumentFor(origin)
                                                                        : std::nullopt;
    llvm::SmallVector<StringRef> parts;
    if (!kSize.match(value.name, &parts) || !stable_.contains(parts[1])) return std::nullopt;
    const bool isVariable = parts[2].empty() && origin.function == place_.function;
    const bool isOfParameter = !parts[2].empty() && stable_.lookup(parts[1]) &&
                               origins_[program_.entry].node == place_.function;
    return isVariable || isOfParameter ? std::optional(value.name) : std::nullopt;
  }

  std::vector<Edit> write(const std::string& size, const std::string& limit) const {
    const Module& module = *place_.module;
    const StringRef source = module.source();
    const unsigned at = module.offsetOf(path_.back()->begin);
    const StringRef indent = source.take_front(at).take_back(path_.back()->begin.column);
    if (!indent.trim().empty()) return {};
    const std::string line = (source.detectEOL() + indent).str();
    return {{module.path(), at, 0,
             "if " + size + " > " + limit + ":" + line + (indent.contains('\t') ? "\t" : "    ") +
                 "raise ValueError(\"the input is too large for 32-bit indices\")" + line}};
  }

 private:
  /// The parameters that are never assigned, and the variables that are assigned once, on every way
  /// to the launch.
  void findStableNames() {
    llvm::StringMap<unsigned> bindings;
    const auto forEachTarget = [](const Node& statement, const auto& visit) {
      walk(statement[0], [&](const Node& target) {
        if (target.is(Syntax::Name)) visit(target.text);
        return target.is(Syntax::Tuple) || target.is(Syntax::List) || target.is(Syntax::Starred);
      });
    };
    walk((*place_.function)[1], [&](const Node& node) {
      if (llvm::is_contained(
              {Syntax::Assign, Syntax::AugAssign, Syntax::AnnAssign, Syntax::For, Syntax::Walrus},
              node.kind))
        forEachTarget(node, [&](const std::string& name) { ++bindings[name]; });
      return true;
    });
    for (const Node& parameter : (*place_.function)[0].children)
      if (bindings[parameter.text]++ == 0) stable_[parameter.text] = true;
    for (const auto [block, next] : llvm::zip(path_, llvm::drop_begin(path_)))
      for (const Node& statement : block->children) {
        if (&statement == next) break;
        if (statement.is(Syntax::Assign))
          forEachTarget(statement, [&](const std::string& name) {
            if (bindings[name] == 1) stable_[name] = false;
          });
      }
  }

  /// The last value that the variable is given before the launch, if all its values are tuples.
  const Node* lastTupleOf(std::string_view name) const {
    const Node* last = nullptr;
    bool isAlwaysTuple = true;
    walk((*place_.function)[1], [&](const Node& node) {
      if (!node.is(Syntax::Assign) || node[0][0].text != name) return true;
      isAlwaysTuple &= node[1].is(Syntax::Tuple);
      if (node.begin.line < path_.back()->begin.line) last = &node[1];
      return true;
    });
    return isAlwaysTuple ? last : nullptr;
  }

  std::optional<std::string> argumentFor(const Place& parameter) const {
    for (const Node& keyword : (*call_)[2].children)
      if (keyword.text == parameter.node->text) return textOf(keyword[0]);
    for (const auto [declared, given] :
         llvm::zip((*parameter.function)[0].children, (*call_)[1].children)) {
      if (given.is(Syntax::Starred)) break;
      if (&declared == parameter.node) return textOf(given);
    }
    return std::nullopt;
  }

  /// Nothing if evaluating it once more could have an effect.
  std::optional<std::string> textOf(const Node& node) const {
    bool isRepeatable = true;
    walk(node, [&](const Node& part) {
      isRepeatable &=
          !part.is(Syntax::Walrus) && !part.is(Syntax::Starred) &&
          (!part.is(Syntax::Call) ||
           isOneOf(part[0].text, {"size", "stride", "numel", "len", "cdiv", "min", "max", "int"}));
      return true;
    });
    const std::string text(place_.module->textOf(node));
    if (!isRepeatable || text.find('\n') != std::string::npos) return std::nullopt;
    const bool bindsTightly = llvm::is_contained(
        {Syntax::Name, Syntax::Attribute, Syntax::Call, Syntax::Subscript, Syntax::Integer},
        node.kind);
    return bindsTightly ? text : "(" + text + ")";
  }

  const Program& program_;
  const Launch& launch_;
  const Origins& origins_;
  const Place place_;
  Path path_;  ///< From the function's body to the statement.
  const Node* call_ = nullptr;
  llvm::StringMap<bool> stable_;  ///< True for a parameter.
};

}  // namespace

Checkpoints checkpointsIn(const Origins& origins) {
  return {.before = [&origins](const Program& program, const Sink& sink, ValueId) {
    std::vector<Checkpoint> found;
    if (sink.launch == kOnHost || !program.launches[sink.launch].visible) return found;
    const auto site = std::make_shared<LaunchSite>(program, program.launches[sink.launch], origins);
    if (site->isFound())
      found.push_back({site->place(), site->spellGrid(), std::bind_front(&LaunchSite::nameOf, site),
                       std::bind_front(&LaunchSite::write, site)});
    return found;
  }};
}

}  // namespace widthlint::triton
