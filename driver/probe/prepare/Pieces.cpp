#include "driver/probe/prepare/Pieces.h"

#include "checks/frontend/clang/Unit.h"

namespace widthlint::probing {

using namespace clang;

namespace {

const Decl* withoutTemplate(const Decl* declaration) {
  const auto* generic = dyn_cast<TemplateDecl>(declaration);
  return generic && generic->getTemplatedDecl() ? generic->getTemplatedDecl() : declaration;
}

bool isInstantiation(const Decl* declaration) {
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(declaration);
  return instance && !instance->isExplicitSpecialization();
}

std::vector<std::string> namesOf(const Decl* declaration) {
  // A member that is defined outside its class comes with the class.
  if (const auto* owner = dyn_cast<CXXRecordDecl>(declaration->getDeclContext()))
    declaration = owner;
  std::vector<std::string> names;
  if (const auto* named = dyn_cast<NamedDecl>(declaration); named && named->getIdentifier())
    names.push_back(named->getName().str());
  if (const auto* enumeration = dyn_cast<EnumDecl>(declaration))
    for (const EnumConstantDecl* constant : enumeration->enumerators())
      names.push_back(constant->getName().str());
  return names;
}

/// The variables of a function, which hide the project's declarations of the same names.
std::set<StringRef> localNamesOf(const Decl* declaration) {
  std::set<StringRef> names;
  if (const FunctionDecl* function = declaration->getAsFunction())
    for (const Decl* local : function->decls())
      if (const auto* variable = dyn_cast<VarDecl>(local); variable && variable->getIdentifier())
        names.insert(variable->getName());
  return names;
}

}  // namespace

std::optional<StringRef> cudaQualifierAt(const Code& code, int at) {
  const bool matches = code[at] == "__attribute__" && code[at + 4] == ")" &&
                       code.isAnyOf(at + 3, {"global", "device", "host", "shared", "constant"});
  return matches ? std::optional(code[at + 3]) : std::nullopt;
}

Pieces::Pieces(const Code& code) : code_(code) {
  collect(code.context().getTranslationUnitDecl(), false, pieces_);
  std::erase_if(pieces_, [](const Piece& piece) { return piece.isHostOnly; });
  for (const Piece& piece : pieces_) {
    const FunctionDecl* function = piece.declaration->getAsFunction();
    if (function && isKernel(function)) continue;
    for (const std::string& name : piece.names) byName_[name].push_back(&piece);
  }
}

Span Pieces::spanOf(const Decl* declaration) const {
  Span span{code_.indexOf(declaration->getBeginLoc())};
  if (span.first < 0) span.first = code_.indexOf(declaration->getLocation());
  if (span.first < 0) return {};
  // Clang's ranges leave out some attributes, and the semicolon.
  while (span.first > 0 && !code_.isAnyOf(span.first - 1, {";", "{", "}", ":"})) --span.first;
  const bool isFunction = declaration->getAsFunction() || isa<FriendDecl>(declaration);
  for (int at = span.first; at < code_.size() && code_[at] != "}"; ++at) {
    const bool opensBraces = code_[at] == "{";
    at = std::max(at, code_.partner(at));
    if (code_[at] == ";" || (isFunction && opensBraces && !code_.isAnyOf(at + 1, {",", "{", ">"})))
      return {span.first, at};
  }
  return {};
}

bool Pieces::runsOnDevice(const Piece& piece, bool inClass) const {
  const Decl* declaration = withoutTemplate(piece.declaration);
  if (const auto* befriended = dyn_cast<FriendDecl>(declaration);
      befriended && befriended->getFriendDecl())
    declaration = withoutTemplate(befriended->getFriendDecl());
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  const auto* variable = dyn_cast<VarDecl>(declaration);
  if (!function && !variable) return inClass || !isa<StaticAssertDecl, EmptyDecl>(declaration);
  if (function && (function->isConstexpr() || function->isDefaulted())) return true;
  if (variable && (inClass || variable->getType().isConstant(code_.context()))) return true;
  for (int at = piece.span.first; at < piece.span.last && code_[at] != "{"; ++at)
    if (const auto qualifier = cudaQualifierAt(code_, at); qualifier && *qualifier != "host")
      return true;
  return false;
}

void Pieces::collect(const DeclContext* scope, bool inClass, std::vector<Piece>& pieces) const {
  for (const Decl* declaration :
       scope->isTranslationUnit() ? scope->noload_decls() : scope->decls()) {
    if (declaration->isImplicit() || isInstantiation(declaration) ||
        isa<AccessSpecDecl>(declaration) || code_.indexOf(declaration->getLocation()) < 0)
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
      collect(cast<DeclContext>(declaration), false, pieces);
      continue;
    }
    Piece piece{spanOf(declaration), declaration, namesOf(declaration)};
    if (!piece.span.valid()) continue;
    // One run of tokens may declare several things: `typedef struct {...} pair;`.
    if (!pieces.empty() && pieces.back().span.last >= piece.span.first) {
      llvm::append_range(pieces.back().names, piece.names);
      continue;
    }
    piece.isHostOnly = !runsOnDevice(piece, inClass);
    if (const auto* record = dyn_cast<RecordDecl>(withoutTemplate(declaration)))
      collect(record, true, piece.members);
    pieces.push_back(std::move(piece));
  }
}

const Piece* Pieces::around(int at) const {
  const auto found =
      llvm::find_if(pieces_, [&](const Piece& piece) { return piece.span.contains(at); });
  return found == pieces_.end() ? nullptr : &*found;
}

std::set<StringRef> Pieces::namesUsedBy(const Piece& piece) const {
  const std::set<StringRef> hidden = localNamesOf(piece.declaration);
  std::set<StringRef> names;
  auto member = piece.members.begin();
  for (int at = piece.span.first; at <= piece.span.last; ++at) {
    if (member != piece.members.end() && at == member->span.first) {
      if (!member->isHostOnly) names.merge(namesUsedBy(*member));
      at = (member++)->span.last;
    } else if (code_.isName(at) && !code_.isAnyOf(at - 1, {".", "->"}) &&
               (!hidden.contains(code_[at]) || code_[at - 1] == "::")) {
      names.insert(code_[at]);
    }
  }
  return names;
}

/// An operator is taken once all the project's types among its parameters are.
bool Pieces::appliesTo(const Piece& unnamed, const llvm::StringSet<>& wanted) const {
  if (isa<UsingDirectiveDecl>(unnamed.declaration)) return true;
  if (!unnamed.declaration->getAsFunction()) return false;
  const std::set<StringRef> hidden = localNamesOf(unnamed.declaration);
  for (int at = unnamed.span.first; at < unnamed.span.last && code_[at] != "{"; ++at)
    if (byName_.contains(code_[at]) && !hidden.contains(code_[at]) && !wanted.contains(code_[at]))
      return false;
  return true;
}

std::vector<const Piece*> Pieces::closure(std::vector<const Piece*> roots, StringRef text) const {
  std::vector<const Piece*> pending = std::move(roots);
  std::set<const Piece*> taken;
  llvm::StringSet<> wanted;
  const auto want = [&](StringRef name) {
    if (wanted.insert(name).second) llvm::append_range(pending, byName_.lookup(name));
  };
  llvm::for_each(namesIn(text), want);
  while (!pending.empty()) {
    const Piece* piece = pending.back();
    pending.pop_back();
    if (taken.insert(piece).second) llvm::for_each(namesUsedBy(*piece), want);
    if (!pending.empty()) continue;
    for (const Piece& other : pieces_)
      if (other.names.empty() && !taken.contains(&other) && appliesTo(other, wanted))
        pending.push_back(&other);
  }
  return {taken.begin(), taken.end()};
}

}  // namespace widthlint::probing
