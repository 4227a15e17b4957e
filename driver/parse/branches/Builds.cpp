// Finds the macros that a build must set to take a branch. Only macros that a build can set are
// tried, and the project's own directives are run on each trial. So what the project derives from
// them stays consistent, and no pass reads a mix of branches that no build has.

#include "driver/parse/branches/Builds.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Kind = Directive::Kind;

/// Trials grow exponentially with the macros that decide a branch. One that is left is a gap.
constexpr size_t kMostTrialsPerBranch = 4'000;
constexpr size_t kMostTrialsPerFile = 30'000;
/// The plan compares the solutions of all branches with each other, and needs only some choice.
constexpr size_t kMostSolutions = 24;
constexpr int64_t kPastEveryVersion = 1'000'000'000;
constexpr StringRef kArchitecture = "__CUDA_ARCH__";

/// A pass does not change the sizes of types, so it must not change what these say of them.
bool describesTypes(StringRef name) {
  return name.starts_with("__SIZEOF_") || name.contains("LP64") || name.contains("ILP32") ||
         llvm::is_contained({"__WORDSIZE", "CHAR_BIT", "SIZE_MAX", "INT_MAX", "UINT_MAX",
                             "LONG_MAX", "ULONG_MAX", "INTPTR_MAX", "UINTPTR_MAX", "PTRDIFF_MAX",
                             "INT32_MAX", "UINT32_MAX", "INT64_MAX", "UINT64_MAX"},
                            name);
}

bool isOperandOfDefined(Lexemes code, size_t at) {
  if (at > 0 && code[at - 1].is(tok::l_paren)) --at;
  return at > 0 && code[at - 1].text == "defined";
}

bool computes(const Lexeme& lexeme) {
  return !lexeme.is(tok::identifier, tok::numeric_constant, tok::l_paren, tok::r_paren,
                    tok::exclaim, tok::ampamp, tok::pipepipe, tok::equalequal, tok::exclaimequal,
                    tok::less, tok::lessequal, tok::greater, tok::greaterequal);
}

bool isUnderIfZero(const Directives& directives, int id) {
  for (; id > 0; id = directives.branches[id].parent)
    if (const Lexemes condition = directives.branches[id].condition;
        condition.size() == 1 && condition.front().text == "0")
      return true;
  return false;
}

}  // namespace

Builds::Builds(const Directives& directives, const Environment& environment,
               std::vector<int> wanted)
    : directives_(directives), callResults_(directives.branches.size()) {
  std::vector<int> roots = std::move(wanted);
  for (const Directive& directive : directives.all) {
    if (isUnderIfZero(directives, directive.branch)) continue;
    if (!directive.name.empty())
      names_[directive.name].definitions.push_back(&directive);
    else if (directive.kind == Kind::Error || directives.branches[directive.branch].isInMainFile)
      roots.push_back(directive.branch);
  }
  const Causes causes = causesOf(roots, &environment);
  for (const Directive& directive : directives.all) {
    if (!causes.branches.contains(directive.branch) ||
        (!directive.name.empty() && !causes.names.contains(directive.name)))
      continue;
    relevant_.push_back(&directive);
    if (directive.kind == Kind::Branch) readCondition(directives.branches[directive.branch]);
  }
  for (const StringRef name : causes.names)
    if (isFree(name, environment)) listChoices(name);
  run({}, /*learnsCalls=*/true);
}

Builds::Causes Builds::causesOf(std::vector<int> branches, const Environment* environment) {
  Causes causes;
  Names expanded;  // To `defined`, a macro's body does not matter.
  const auto read = [&](Lexemes code, llvm::ArrayRef<StringRef> parameters = {}) {
    causes.onlyCompare &= llvm::none_of(code, computes);
    for (const auto [at, lexeme] : llvm::enumerate(code)) {
      if (!lexeme.is(tok::identifier) || lexeme.text == "defined" ||
          llvm::is_contained(parameters, lexeme.text))
        continue;
      causes.names.insert(lexeme.text);
      if (!isOperandOfDefined(code, at)) expanded.insert(lexeme.text);
    }
  };
  const auto readBodies = [&](StringRef spelling) {
    const Name& name = names_[spelling];
    if (name.external) read(name.external->body, name.external->parameters);
    for (const Directive* definition : name.definitions)
      read(definition->macro.body, definition->macro.parameters);
  };
  size_t bodiesRead = 0;
  for (size_t followed = 0;
       !branches.empty() || bodiesRead < expanded.size() || followed < causes.names.size();) {
    if (!branches.empty()) {
      const int id = branches.back();
      branches.pop_back();
      if (id < 0 || !causes.branches.insert(id).second) continue;
      const Branch& branch = directives_.branches[id];
      read(branch.condition);
      branches.insert(branches.end(), {branch.parent, branch.previous});
      continue;
    }
    // A body is read once its name has been followed, which finds an external definition.
    if (followed == causes.names.size()) {
      readBodies(expanded[bodiesRead++]);
      continue;
    }
    const StringRef next = causes.names[followed++];
    if (environment) readExternal(next, *environment);
    const Name& name = names_[next];
    causes.onlyCompare &= !name.isCalled;
    for (const Directive* definition : name.definitions) branches.push_back(definition->branch);
  }
  return causes;
}

void Builds::readExternal(StringRef name, const Environment& environment) {
  std::optional<std::string> definition = environment.definitionOf(name);
  if (!definition) return;
  const std::string& text = externalTexts_.emplace_back(std::move(*definition));
  const std::vector<Lexeme> lexemes = splitIntoLexemes(text, environment.language);
  names_[name].external =
      &externals_.emplace_back(readMacro(lexemes.front(), Lexemes(lexemes).drop_front()));
}

/// Notes how the condition uses each macro, and what it may compare it with.
void Builds::readCondition(const Branch& branch) {
  Names values;
  std::set<int64_t> constants;
  const auto read = [&](Lexemes code) {
    for (size_t at = 0; at < code.size(); ++at) {
      if (const std::optional<int64_t> value = valueOf(code[at])) constants.insert(*value);
      if (!code[at].is(tok::identifier) || code[at].text == "defined") continue;
      Name& name = names_[code[at].text];
      name.tests.insert(branch.first);
      if (isOperandOfDefined(code, at)) continue;
      name.isValue = true;
      name.isCalled |= at + 1 < code.size() && code[at + 1].is(tok::l_paren);
      values.insert(code[at].text);
    }
  };
  read(branch.condition);
  for (size_t followed = 0; followed < values.size();) {
    const Name name = names_.lookup(values[followed++]);
    if (name.external) read(name.external->body);
    for (const Directive* definition : name.definitions) read(definition->macro.body);
  }
  for (const StringRef name : values)
    names_[name].constants.insert(constants.begin(), constants.end());
}

bool Builds::isFree(StringRef spelling, const Environment& environment) const {
  if (spelling == kArchitecture) return true;
  if (environment.decided.contains(spelling) || describesTypes(spelling) || spelling == "true" ||
      spelling == "false")
    return false;
  const Name& name = names_.at(spelling);
  return name.external || llvm::all_of(name.definitions, [](const Directive* definition) {
           return definition->isDefault || definition->kind == Kind::Undefine;
         });
}

void Builds::listChoices(StringRef spelling) {
  Name& name = names_[spelling];
  if (name.isCalled && !(name.external && name.external->takesArguments)) {
    name.choices = {{Switch::Kind::Call, 1}, {Switch::Kind::Call, 0}};
  } else if (name.isValue && !name.isCalled) {
    const bool isArchitecture = spelling == kArchitecture;
    const int64_t step = isArchitecture ? 10 : 1;
    llvm::SetVector<int64_t> values;
    if (!name.external) values.insert(1);
    for (const int64_t offset : {int64_t{0}, -step, step})
      for (const int64_t constant : llvm::reverse(name.constants))
        if (constant < INT64_MAX - step) values.insert(constant + offset);
    values.insert(0);
    if (!isArchitecture) values.insert(kPastEveryVersion);
    const bool isInvented = !name.external && name.definitions.empty();
    for (const int64_t value : values)
      if (value >= (isArchitecture ? 100 : 0))
        name.choices.push_back({Switch::Kind::Number, value, isInvented});
  } else if (!name.external) {
    name.choices = {{Switch::Kind::Defined}};
  }
  if (name.external) name.choices.push_back({Switch::Kind::Undefined});
}

const Builds::Outcome& Builds::outcomeOf(const Switches& switches) {
  const auto [entry, isNew] = outcomes_.try_emplace(switches);
  if (isNew) entry->second = run(switches, /*learnsCalls=*/false);
  return entry->second;
}

Builds::Outcome Builds::run(const Switches& switches, bool learnsCalls) {
  llvm::SmallDenseMap<StringRef, const Macro*, 64> macros;
  std::deque<std::pair<std::string, Macro>> switched;
  for (const auto& [name, choice] : switches) {
    auto& [text, macro] = switched.emplace_back(std::to_string(choice.value), Macro());
    macro = {{{tok::numeric_constant, text}}, choice.kind == Switch::Kind::Call};
    macros[name] = choice.kind == Switch::Kind::Undefined ? nullptr : &macro;
  }
  const auto find = [&](StringRef name) -> const Macro* {
    if (const auto set = macros.find(name); set != macros.end()) return set->second;
    const auto known = names_.find(name);
    return known == names_.end() ? nullptr : known->second.external;
  };

  Outcome outcome{llvm::BitVector(directives_.branches.size())};
  llvm::BitVector finished = outcome.taken;  // By the first branch of an `#if`.
  outcome.taken.set(0);
  for (const Directive* directive : relevant_) {
    const int id = directive->branch;
    const Branch& branch = directives_.branches[id];
    if (directive->kind == Kind::Branch) {
      if (!outcome.taken[branch.parent] || finished[branch.first]) continue;
      if (learnsCalls) callResults_[id] = holds(branch.condition, find, false) != branch.wasTaken;
      if (!holds(branch.condition, find, callResults_[id])) continue;
      outcome.taken.set(id);
      finished.set(branch.first);
    } else if (outcome.taken[id] && directive->kind == Kind::Error) {
      ++outcome.errors;
      outcome.errorsInMainFile += branch.isInMainFile ? 1 : 0;
    } else if (outcome.taken[id]) {
      macros[directive->name] = directive->kind == Kind::Define ? &directive->macro : nullptr;
    }
  }
  return outcome;
}

Builds::Solutions Builds::solve(int branch) {
  if (isUnderIfZero(directives_, branch)) return {.areAll = true};
  std::vector<int> roots{branch};
  for (const Directive* directive : relevant_)
    if (directive->kind == Kind::Error && directives_.branches[directive->branch].isInMainFile)
      roots.push_back(directive->branch);
  const Causes causes = causesOf(roots);
  std::vector<StringRef> names;
  for (const StringRef name : causes.names)
    if (!names_[name].choices.empty()) names.push_back(name);

  Solutions solutions{.areAll = causes.onlyCompare || names.empty()};
  trialsLeft_ = kMostTrialsPerBranch;
  for (size_t count = 1; count <= names.size() && solutions.found.empty(); ++count) {
    Switches switches;
    if (!search(branch, names, count, switches, solutions.found)) return {solutions.found, false};
  }
  return solutions;
}

/// Tries each way to set `count` more of `names`. False if it stopped early.
bool Builds::search(int branch, llvm::ArrayRef<StringRef> names, size_t count, Switches& switches,
                    std::vector<Switches>& found) {
  if (count == 0) {
    if (trialsLeft_-- == 0 || outcomes_.size() > kMostTrialsPerFile) return false;
    const Outcome& outcome = outcomeOf(switches);
    if (outcome.taken[branch] && outcome.errorsInMainFile == 0) found.push_back(switches);
    return found.size() < kMostSolutions;
  }
  while (names.size() >= count) {
    const StringRef name = names.consume_front();
    for (const Switch& choice : names_[name].choices) {
      switches[name.str()] = choice;
      if (!search(branch, names, count - 1, switches, found)) return false;
    }
    switches.erase(name.str());
  }
  return true;
}

bool Builds::areTestedTogether(StringRef one, StringRef other) const {
  return llvm::any_of(names_.at(one).tests,
                      [&](int test) { return names_.at(other).tests.contains(test); });
}

}  // namespace widthlint
