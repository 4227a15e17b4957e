// Variables, globals and imports. A global is evaluated only when it is used.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/frontend/triton/Vocabulary.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint::triton {
namespace {

bool isLibrary(std::string_view module) {
  return isListed(Words::ModelledPackages, module.substr(0, module.find('.')));
}

/// Gluon shares Triton's names.
std::string withoutGluon(const std::string& dotted) {
  constexpr std::string_view kGluon = "triton.experimental.gluon";
  return dotted.starts_with(kGluon) ? "triton" + dotted.substr(kGluon.size()) : dotted;
}

bool isBuiltin(std::string_view name) {
  return isOneOf(name,
                 {"abs", "all",   "any",  "bool",    "dict",    "divmod",  "enumerate",  "float",
                  "int", "len",   "list", "max",     "min",     "print",   "range",      "reversed",
                  "sum", "tuple", "zip",  "getattr", "setattr", "hasattr", "isinstance", "callable",
                  "str", "repr",  "type", "super",   "globals"});
}

/// Projects hide optional imports of Triton in modules of their own, under the usual names.
std::optional<Object> byConvention(std::string_view name) {
  if (name == "tl") return Symbol{"triton.language"};
  if (name == "triton") return Symbol{"triton"};
  return std::nullopt;
}

/// The list in `configs=choose([Config(...), ...])`, from which any such function picks.
const Node* filteredConfigurations(const Node& decorator) {
  const auto configs = std::ranges::find(decorator[2].children, "configs", &Node::text);
  if (configs == decorator[2].children.end()) return nullptr;
  const Node& filter = (*configs)[0];
  if (!filter.is(Syntax::Call) || filter[1].children.empty()) return nullptr;
  const Node& list = filter[1][0];
  const bool holdsConfigurations = list.is(Syntax::Tuple) && !list[0].children.empty() &&
                                   list[0][0].is(Syntax::Call) && list[0][0][0].text == "Config";
  return holdsConfigurations ? &list : nullptr;
}

}  // namespace

Object Interpreter::lookUp(const Node& name) {
  const auto declared = frame().declared.find(name.text);
  const bool isGlobal = declared != frame().declared.end() && declared->second == frame().module;
  for (const Scope* scope = frame().scope; scope && !isGlobal; scope = scope->parent)
    if (const auto found = scope->names.find(name.text); found != scope->names.end())
      return *load({scope, name.text}, [&] { return found->second; });
  const Module& module = *frame().module;
  if (auto value = load({&module, name.text}, [&] { return outsideFunctions(module, name.text); }))
    return std::move(*value);
  // A variable of an enclosing function that is not being followed.
  return names()[name.text] = makeUnknown(name.text, at(name), kindOfName(name.text));
}

std::optional<Object> Interpreter::outsideFunctions(const Module& module, std::string_view name) {
  if (std::optional<Object> value = global(module, name)) return value;
  if (std::optional<Object> value = byConvention(name)) return value;
  if (isBuiltin(name)) return Symbol{"builtins." + std::string(name)};
  // A module without source may define any name, but so may an enclosing function.
  if (frame().function && module.outline().isNested(*frame().function)) return std::nullopt;
  for (const Module::Binding& star : module.bindingsOf("*"))
    if (const std::string& source = (*star.statement)[0].text;
        isExtension(source) && !unit_.loader.locate(module, source))
      return Symbol{source + "." + std::string(name)};
  return std::nullopt;
}

std::optional<Object> Interpreter::resolve(const Module& module, const Node& name) {
  if (name.is(Syntax::Name)) return outsideFunctions(module, name.text);
  if (!name.is(Syntax::Attribute)) return std::nullopt;
  std::optional<Object> owner = resolve(module, name[0]);
  if (!owner || !(owner->as<Symbol>() || owner->as<Package>())) return owner;
  return inFrame(module, nullptr, nullptr, [&] { return attribute(*owner, name.text, name); });
}

std::optional<Object> Interpreter::fromStarImport(const Module& module, std::string_view name) {
  for (const Module::Binding& star : module.bindingsOf("*")) {
    const std::string source = withoutGluon((*star.statement)[0].text);
    std::optional<Object> value;
    if (source == "triton.language" && !isBuiltin(name)) value = dataTypeNamed(name);
    const bool isDefined =
        source == "triton.language"
            ? isListed(Words::SameLanes, name) || isListed(Words::RealResults, name) ||
                  isListed(Words::OtherOperations, name)
            : source == "triton" && isOneOf(name, {"jit", "autotune", "heuristics", "Config",
                                                   "cdiv", "next_power_of_2", "language"});
    if (isDefined) value = Symbol{source + "." + std::string(name)};
    if (!isLibrary(source))
      if (const auto location = unit_.loader.locate(module, source))
        value = memberOf({*location}, name);
    if (value) return value;
  }
  return std::nullopt;
}

std::optional<Object> Interpreter::global(const Module& module, std::string_view name) {
  // The empty entry also ends a cycle of imports.
  const auto [entry, isNew] = globals_.try_emplace({&module, name});
  if (!isNew) return entry->second;
  std::optional<Object> value = globalBefore(module, name, nullptr);
  if (!value) value = fromStarImport(module, name);
  // `torch.add(...)` changes no container.
  const bool isNamespace =
      !value || value->as<Symbol>() || value->as<Package>() || value->as<Class>();
  if (module.outline().changedGlobals.contains(name) && !isNamespace) {
    escape(*value);
    const std::vector<Module::Binding>& bindings = module.bindingsOf(name);
    value = makeUnknown(std::string(name),
                        bindings.empty()
                            ? kNoOrigin
                            : unit_.origins.intern(module, *bindings[0].statement, nullptr),
                        kindOfName(name));
  }
  return entry->second = value;
}

/// The value that the bindings ahead of `limit` leave.
std::optional<Object> Interpreter::globalBefore(const Module& module, std::string_view name,
                                                const Node* limit) {
  const std::vector<Module::Binding>& all = module.bindingsOf(name);
  std::span bindings(all.begin(), std::ranges::find(all, limit, &Module::Binding::statement));
  for (size_t index = bindings.size(); index-- > 0;)
    if (!bindings[index].conditional) {
      bindings = bindings.subspan(index);
      break;
    }
  // An import outranks the stand-in that takes its place when the library is missing.
  for (const Module::Binding& binding : bindings)
    if (binding.statement->is(Syntax::Import)) return import(module, *binding.statement);
  std::optional<Object> value;
  for (const Module::Binding& binding : bindings) {
    const Object next = bindGlobal(module, name, *binding.statement);
    value =
        value ? merge({arithmetic_.flag("choice of " + std::string(name), kNoOrigin)}, next, *value)
              : next;
  }
  return value;
}

Object Interpreter::bindGlobal(const Module& module, std::string_view name, const Node& statement,
                               const Scope* closure) {
  // The top level is an entry of its own.
  const llvm::SaveAndRestore covered(coveredFrom_, frames_.size());
  const llvm::SaveAndRestore calls(coveredCalls_, 0U);
  const llvm::SaveAndRestore log(written_, {});
  const GuardId guard = builder_.guard();
  const bool onDevice = arithmetic_.onDevice();
  builder_.setGuard(kAlways);
  arithmetic_.setOnDevice(false);
  const Object value = inFrame(module, nullptr, closure, [&] {
    bool readsItself = statement.is(Syntax::AugAssign);
    if (statement.is(Syntax::Assign))
      walk(statement[1], [&](const Node& node) {
        readsItself |= node.is(Syntax::Name) && node.text == name;
        return true;
      });
    if (readsItself)
      if (const auto earlier = globalBefore(module, name, &statement)) names()[name] = *earlier;
    execute(statement);
    const auto found = names().find(name);
    if (found == names().end()) return makeUnknown(std::string(name), at(statement));
    forgetChangingAttributes(found->second, statement);
    return found->second;
  });
  builder_.setGuard(guard);
  arithmetic_.setOnDevice(onDevice);
  // A kernel can read only the globals that are compile-time constants.
  if (Unknown* unknown = value.unknown(); unknown && unknown->kind == InputKind::Unknown)
    unknown->kind = InputKind::Tunable;
  return value;
}

Object Interpreter::import(const Module& importer, const Node& binding) {
  const std::string& source = binding[0].text;
  const std::string& name = binding[1].text;
  const std::string dotted = name.empty() ? source : source + "." + name;
  if (isLibrary(source)) {
    const std::optional<DataType> type = dataTypeNamed(name);
    return type ? Object(*type) : Symbol{withoutGluon(dotted)};
  }
  if (name == binding.text)
    if (std::optional<Object> value = byConvention(name)) return std::move(*value);
  const std::optional<std::string> location = unit_.loader.locate(importer, source);
  if (!location) return Symbol{dotted};
  if (name.empty()) return Package{*location};
  return memberOf({*location}, name).value_or(Symbol{dotted});
}

std::optional<Object> Interpreter::memberOf(const Package& package, std::string_view name) {
  if (const Module* module = unit_.loader.moduleAt(package.location))
    if (std::optional<Object> value = global(*module, name); value && !value->as<Symbol>())
      return value;
  const std::string inside = package.location + "/" + std::string(name);
  if (unit_.loader.exists(inside)) return Package{inside};
  const Module* module = unit_.loader.moduleAt(package.location);
  return module ? global(*module, name) : std::nullopt;
}

/// Only a kernel can call these, whatever its decorator is called.
bool Interpreter::callsLanguage(const Module& module, const Node& definition) {
  bool found = false;
  walk(definition[1], [&](const Node& node) {
    if (node.is(Syntax::Call) && isOneOf(node[0].text, {"program_id", "load", "store"}))
      if (const auto callee = resolve(module, node[0]); callee && callee->as<Symbol>())
        found |= callee->as<Symbol>()->name.starts_with("triton.language.");
    return !found && !node.is(Syntax::Function) && !node.is(Syntax::Class);
  });
  return found;
}

/// Applies Triton's decorators. Any other is taken to pass the call on.
Object Interpreter::define(const Node& definition) {
  Object function = share(Function{frame().module, &definition,
                                   frame().function ? frame().scope : frame().scope->parent,
                                   callsLanguage(*frame().module, definition)});
  for (auto decorator = definition[2].children.rbegin(); decorator != definition[2].children.rend();
       ++decorator) {
    const Node& callee = decorator->is(Syntax::Call) ? (*decorator)[0] : *decorator;
    const bool isTuner = callee.text.ends_with("tune") || callee.text.ends_with("tuner");
    const Object resolved = evaluate(callee);
    const auto* symbol = resolved.as<Symbol>();
    const Call application{*decorator, at(*decorator), {{function}}};
    if (symbol && (symbol->name == "triton.jit" || cuteRoleOf(symbol->name) != Cute::No)) {
      function = call(resolved, application);
    } else if ((isTuner || (symbol && symbol->name.starts_with("triton."))) &&
               decorator->is(Syntax::Call)) {
      Call tuning{*decorator, at(*decorator), evaluateArguments((*decorator)[1], &(*decorator)[2])};
      if (const Node* list = filteredConfigurations(*decorator))
        tuning.arguments.keywords["configs"] = evaluate(*list);
      const Object tuner = isTuner ? callTriton("autotune", tuning) : call(resolved, tuning);
      if (tuner.as<Tuner>()) function = call(tuner, application);
    }
  }
  return function;
}

}  // namespace widthlint::triton
