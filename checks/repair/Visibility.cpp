#include "checks/repair/Visibility.h"

#include "checks/frontend/clang/Marks.h"

#include "checks/frontend/clang/Exports.h"
#include "checks/repair/Arguments.h"
#include "checks/repair/Casts.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint::repair {

using namespace clang;
using llvm::StringRef;

namespace {

using Tokens = llvm::ArrayRef<RawToken>;

bool isPlainInt(const ParmVarDecl* parameter) {
  return integerType(parameter->getType(), parameter->getASTContext()) == kInt32;
}

/// Whether the token is inside a subscript of nothing but sums and products.
bool isInPlainSubscript(Tokens tokens, unsigned position) {
  const auto isPlain = [&](unsigned at) {
    const bool isCall = tokens[at].isWord && at + 1 < tokens.size() && tokens[at + 1].text == "(";
    return (tokens[at].isWord && !isCall) || llvm::isDigit(tokens[at].text.front()) ||
           llvm::is_contained({"+", "*", "(", ")", ".", "->"}, tokens[at].text);
  };
  unsigned first = position;
  while (first > 0 && isPlain(first)) --first;
  unsigned last = position;
  while (last + 1 < tokens.size() && isPlain(last)) ++last;
  return tokens[first].text == "[" && tokens[last].text == "]";
}

/// `UNUSED(x);` and `(void)x;`.
bool isDiscarded(Tokens tokens, unsigned position) {
  if (position >= 2 && tokens[position - 1].text == ")" && tokens[position - 2].text == "void")
    return true;
  while (position > 0 && (tokens[position].isWord || tokens[position].text == ",")) --position;
  return position > 0 && tokens[position].text == "(" &&
         tokens[position - 1].text.contains("UNUSED");
}

/// The line of the first use of `name` in the file that the syntax tree lacks.
std::optional<unsigned> unseenUse(const NamedDecl* named, FileID file, Extent scope,
                                  const Source& source) {
  const Tokens tokens = source.tokensOf(file);
  const llvm::ArrayRef<unsigned> all = source.find(named->getName(), file);
  const SourceLocation start = source.sources.getLocForStartOfFile(file);
  const auto* first = llvm::partition_point(
      all, [&](unsigned position) { return tokens[position].offset < scope.begin; });
  for (const unsigned position : llvm::make_range(first, all.end())) {
    const RawToken& token = tokens[position];
    if (token.offset > scope.end) break;
    const bool isMember =
        position > 0 && llvm::is_contained({".", "->", "::"}, tokens[position - 1].text);
    const bool isVariable = isa<VarDecl>(named);
    if (source.occurrences().hasNameAt(start.getLocWithOffset(static_cast<int>(token.offset))) ||
        (isVariable && (isMember || token.isInDirective || isDiscarded(tokens, position))) ||
        (!isa<FunctionDecl>(named) && isInPlainSubscript(tokens, position)))
      continue;
    return source.sources.getLineNumber(file, token.offset);
  }
  return std::nullopt;
}

void checkText(const NamedDecl* named, FileID file, Extent scope, Plan& plan) {
  if (!named->getIdentifier()) return;
  if (const std::optional<unsigned> line = unseenUse(named, file, scope, plan.source))
    plan.patch.markUnsafe(quoted(named) + " is also used on line " + std::to_string(*line) +
                          ", in a type or in code that is switched off");
}

/// The files that declare or use it, each of which is checked for further uses.
std::set<FileID> checkFiles(const DeclaratorDecl* declaration, Plan& plan) {
  const Source& source = plan.source;
  const Usage& usage = source.occurrences().usageOf(declaration);
  std::set<FileID> files{source.sources.getMainFileID()};
  for (const DeclaratorDecl* copy : usage.copies) files.insert(source.fileOf(copy->getLocation()));
  for (const Occurrence& use : usage.references)
    files.insert(source.fileOf(use.node->getExprLoc()));
  for (const FileID file : files) checkText(declaration, file, {0, UINT_MAX}, plan);
  return files;
}

void checkLocal(const VarDecl* variable, Plan& plan) {
  const Source& source = plan.source;
  const Usage& usage = source.occurrences().usageOf(variable);
  const auto* owner = dyn_cast<FunctionDecl>(variable->getDeclContext());
  if (usage.isMeasured)
    plan.patch.markUnsafe("it changes the size of a lambda that captures " + quoted(variable));
  SourceLocation first = variable->getLocation();
  SourceLocation last = usage.scopeEnd;
  if (isa<ParmVarDecl>(variable) && owner && patternOf(owner)->getDefinition()) {
    first = patternOf(owner)->getDefinition()->getLocation();
    last = patternOf(owner)->getDefinition()->getEndLoc();
  }
  const auto [file, begin] = source.sources.getDecomposedLoc(source.sources.getFileLoc(first));
  if (last.isValid() && source.fileOf(last) == file)
    checkText(variable, file,
              {begin, source.sources.getFileOffset(source.sources.getFileLoc(last))}, plan);
}

void checkSignature(const FunctionDecl* function, bool widensInt, Plan& plan) {
  const Source& source = plan.source;
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  const Usage& usage = source.occurrences().usageOf(function);
  if (method && method->isVirtual())
    return plan.patch.refuse(quoted(function) + " is virtual, so its signature is not its own");
  if (usage.escapes) return plan.patch.refuse(quoted(function) + " is also used through a pointer");
  const FunctionTemplateDecl* generic = patternOf(function)->getDescribedFunctionTemplate();
  if (generic && llvm::any_of(generic->specializations(), [](const FunctionDecl* each) {
        return isTemplateExplicitInstantiationOrSpecialization(
            each->getTemplateSpecializationKind());
      }))
    return plan.patch.refuse(quoted(function) + " is specialized or instantiated by its signature");
  if (method && method->getParent()->isLambda()) {
    // A library may call it with whatever type it likes.
    if (usage.references.empty() || isa<CXXConversionDecl>(function))
      plan.patch.markUnsafe("it changes a lambda whose calls are out of sight");
    return;
  }
  const std::string reason =
      "it changes the signature of " + quoted(function) + ", which other files can call";
  const bool isInHeader = llvm::any_of(usage.copies, [&](const DeclaratorDecl* copy) {
    return source.isInHeader(copy->getLocation());
  });
  SharedName shared{.widensOnlyInts = widensInt};
  for (const FileID file : checkFiles(function, plan)) shared.checked.insert(source.pathOf(file));
  if (const FunctionDecl* defined = patternOf(function)->getDefinition();
      defined && defined->isFirstDecl() && source.isInHeader(defined->getLocation()))
    shared.header = source.pathOf(source.fileOf(defined->getLocation()));
  const Exposure exposure = exposureOf(function, source.unit);
  if (exposure == Exposure::Public || (isInHeader && !isCalledByName(function) && !method))
    plan.patch.markUnsafe(reason);
  else if (isInHeader || exposure != Exposure::File)
    plan.patch.markShared(reason, usualNameOf(function), shared);
}

void checkParameter(const ParmVarDecl* parameter, Plan& plan) {
  const auto* function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
  if (!function) return plan.patch.refuse(quoted(parameter) + " belongs to a function type");
  checkSignature(function, isPlainInt(parameter) && plan.widths.after(parameter) == Width::Signed,
                 plan);
  const unsigned position = parameter->getFunctionScopeIndex();
  if (hasRival(function, position))
    return plan.patch.refuse("calls of " + quoted(function) + " could choose another overload");
  for (const Occurrence& use : plan.source.occurrences().usageOf(function).references)
    if (const auto call = asInvocation(use.node);
        call && !isa<CXXOperatorCallExpr>(use.node) && deducesType(*call, position))
      return plan.patch.refuse("calls of " + quoted(function) + " deduce a type from " +
                               quoted(parameter));
}

void checkField(const FieldDecl* field, Plan& plan) {
  const RecordDecl* record = field->getParent();
  const std::string change = "it changes the layout of " + quoted(record);
  checkFiles(field, plan);
  if (plan.source.occurrences().isLayoutObserved(record) || record->hasAttr<PackedAttr>() ||
      record->hasAttr<MaxFieldAlignmentAttr>())
    plan.patch.markUnsafe(change + ", whose size or bytes are used");
  else if (plan.source.context.getLangOpts().OpenCL || isDeviceSource(plan.source.context) ||
           plan.source.isInHeader(field->getLocation()))
    plan.patch.markUnsafe(change + ", which other files can use");
}

}  // namespace

std::set<std::string> indifferentCallsOf(const Source& source) {
  const Widths widths(source);
  Signs signs(source, widths);
  const FileID main = source.sources.getMainFileID();
  const auto isIndifferent = [&](const Occurrence& use) {
    const Invocation call = *asInvocation(use.node);
    return llvm::all_of(
        llvm::zip(call.callee->parameters(), call.arguments), [&](const auto& pair) {
          const auto [parameter, argument] = pair;
          const std::optional<IntType> type = source.typeOf(bare(argument));
          if (!isPlainInt(parameter) || bare(argument)->getType()->isFloatingType()) return true;
          return type &&
                 (type->isWide() ? !holdsSeveralValues(argument, 32, source)
                                 : type->isSigned || signs.of(argument) <= Negative::ByFactor);
        });
  };
  std::map<std::string, bool> verdicts;
  source.occurrences().forEachUsage([&](const Usage& usage) {
    const auto* function =
        usage.copies.empty() ? nullptr : dyn_cast<FunctionDecl>(usage.copies.front());
    if (!function || !function->getIdentifier() || source.find(function->getName(), main).empty())
      return;
    verdicts.try_emplace(function->getNameAsString(), true).first->second &=
        !usage.escapes && !unseenUse(function, main, {0, UINT_MAX}, source) &&
        // A declaration of its own would have to change too.
        (usage.copies.size() == 1 || function->isTemplated() ||
         function->isTemplateInstantiation()) &&
        llvm::all_of(usage.references, [&](const Occurrence& use) {
          return source.fileOf(use.node->getExprLoc()) != main || isIndifferent(use);
        });
  });
  std::set<std::string> names;
  for (const auto& [name, verdict] : verdicts)
    if (verdict) names.insert(name);
  return names;
}

void checkVisibility(const DeclaratorDecl* declaration, Plan& plan) {
  if (const auto* function = dyn_cast<FunctionDecl>(declaration))
    return checkSignature(function, false, plan);
  if (const auto* field = dyn_cast<FieldDecl>(declaration)) return checkField(field, plan);
  const auto* variable = dyn_cast<VarDecl>(declaration);
  if (!variable) return plan.patch.refuse(quoted(declaration) + " is no variable");
  if (const auto* parameter = dyn_cast<ParmVarDecl>(variable)) checkParameter(parameter, plan);
  if (variable->isLocalVarDeclOrParm()) return checkLocal(variable, plan);
  checkFiles(variable, plan);
  if (variable->isExternallyVisible() || plan.source.isInHeader(variable->getLocation()))
    plan.patch.markUnsafe("it changes the size of the global " + quoted(variable));
}

}  // namespace widthlint::repair
