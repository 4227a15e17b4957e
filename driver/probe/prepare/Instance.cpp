#include "driver/probe/prepare/Instance.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace widthlint::probing {

using namespace clang;

namespace {

constexpr const char* kCallable = "widthlint::Identity";

PrintingPolicy policyOf(const Code& code) {
  PrintingPolicy policy = code.context().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  return policy;
}

std::string nameOf(const Code& code, const FunctionDecl* function, bool withArguments) {
  std::string name;
  llvm::raw_string_ostream out(name);
  if (withArguments)
    function->getNameForDiagnostic(out, policyOf(code), /*Qualified=*/true);
  else
    function->printQualifiedName(out, policyOf(code));
  return name;
}

void spell(const Code& code, const TemplateArgument& argument, std::vector<std::string>& spelled) {
  if (argument.getKind() == TemplateArgument::Pack) {
    for (const TemplateArgument& element : argument.pack_elements()) spell(code, element, spelled);
    return;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  code.context().getCanonicalTemplateArgument(argument).print(policyOf(code), out,
                                                              /*IncludeType=*/true);
  spelled.push_back(StringRef(text).starts_with("(lambda") ? kCallable : text);
}

std::vector<std::string> argumentsOf(const Code& code, const FunctionDecl* instance) {
  std::vector<std::string> spelled;
  for (const TemplateArgument& argument : instance->getTemplateSpecializationArgs()->asArray())
    spell(code, argument, spelled);
  return spelled;
}

/// How well an instantiation stands for the launched one.
int fitness(const Code& code, const FunctionDecl* instance, StringRef launched, bool repaired) {
  if (!repaired) return nameOf(code, instance, true) == launched;
  const std::vector<StringRef> wanted = namesIn(launched.split('<').second);
  const std::string arguments = llvm::join(argumentsOf(code, instance), ",");
  const std::vector<StringRef> given = namesIn(arguments);
  int score = 1 + 2 * llvm::is_contained(given, "long") * static_cast<int>(wanted.size() + 1);
  for (const auto [ours, theirs] : llvm::zip(given, wanted)) score += ours == theirs;
  return score;
}

std::string integerTypeFor(IntType type) {
  return std::string(type.isSigned ? "int" : "uint") +
         std::to_string(std::max<unsigned>(type.bits, 8)) + "_t";
}

/// Chooses the arguments of a template that the analysis read as it is written.
class Guesser {
 public:
  Guesser(const Code& code, const Finding& finding, const FunctionDecl* function)
      : code_(code),
        chain_(*finding.chain),
        inputs_(finding.witness->inputs),
        function_(function) {}

  std::vector<std::string> guess() const {
    const ArrayRef<TemplateArgumentLoc> written = writtenArguments();
    std::vector<std::string> spelled;
    for (const auto [index, parameter] :
         llvm::enumerate(*function_->getDescribedFunctionTemplate()->getTemplateParameters())) {
      if (parameter->isParameterPack()) break;
      std::optional<std::string> argument =
          index < written.size() ? known(written[index].getArgument()) : std::nullopt;
      if (const auto* type = dyn_cast<TemplateTypeParmDecl>(parameter); type && !argument)
        argument = typeFor(*type);
      if (const auto* value = dyn_cast<NonTypeTemplateParmDecl>(parameter); value && !argument)
        argument = valueFor(*value);
      if (!argument) break;
      spelled.push_back(std::move(*argument));
    }
    return spelled;
  }

 private:
  ArrayRef<TemplateArgumentLoc> writtenArguments() const {
    ArrayRef<TemplateArgumentLoc> written;
    for (const FunctionDecl* caller : code_.functions())
      forEachOutsideIn(caller->getBody(), [&](const Stmt* statement) {
        const auto* use = dyn_cast<OverloadExpr>(statement);
        if (use && written.empty() && use->getName() == function_->getDeclName())
          written = use->template_arguments();
      });
    return written;
  }

  std::optional<std::string> known(const TemplateArgument& argument) const {
    if (argument.isInstantiationDependent()) return std::nullopt;
    if (argument.getKind() == TemplateArgument::Expression) {
      const auto value = argument.getAsExpr()->getIntegerConstantExpr(code_.context());
      if (value && !argument.getAsExpr()->getType()->isEnumeralType())
        return llvm::toString(*value, 10);
    }
    std::vector<std::string> spelled;
    spell(code_, argument, spelled);
    return spelled.front();
  }

  bool isCalled(const ParmVarDecl* parameter) const {
    const Span body = code_.spanOf(function_->getBody()->getSourceRange());
    for (int at = body.first; at < body.last; ++at)
      if (code_[at] == parameter->getName() && code_[at + 1] == "(") return true;
    return false;
  }

  std::optional<std::string> typeFor(const TemplateTypeParmDecl& type) const {
    if (type.hasDefaultArgument()) {
      if (auto given = known(type.getDefaultArgument().getArgument())) return given;
      if (!type.getIdentifier()) return std::nullopt;
    }
    for (const ParmVarDecl* parameter : function_->parameters()) {
      const auto* used =
          dyn_cast<TemplateTypeParmType>(parameter->getType().getNonReferenceType().getTypePtr());
      if (!used || used->getIndex() != type.getIndex()) continue;
      if (isCalled(parameter)) return kCallable;
      for (const Value& node : chain_.nodes)
        if (node.name == parameter->getName()) return integerTypeFor(node.type);
    }
    const llvm::Regex indexLike("index|idx|offset|size|^int|int_t", llvm::Regex::IgnoreCase);
    return indexLike.match(type.getName()) ? "int" : "float";
  }

  std::optional<std::string> functionOfType(QualType type) const {
    for (const FunctionDecl* function : code_.functions())
      if (!function->isTemplated() && !isa<CXXMethodDecl>(function) &&
          code_.context().hasSameType(function->getType(), type))
        return nameOf(code_, function, false);
    return std::nullopt;
  }

  std::optional<std::string> valueFor(const NonTypeTemplateParmDecl& value) const {
    const QualType type = value.getType().getCanonicalType().getUnqualifiedType();
    std::string number = type->isBooleanType() || type->isEnumeralType() ? "0" : "1";
    if (const auto input = inputs_.find(value.getNameAsString()); input != inputs_.end())
      number = toString(input->second);
    else if (value.hasDefaultArgument())
      return known(value.getDefaultArgument().getArgument());
    if (type->isFunctionPointerType()) return functionOfType(type->getPointeeType());
    if (type->isDependentType()) return number;
    if (!type->isIntegralOrEnumerationType()) return std::nullopt;
    if (type->isBooleanType()) return number == "0" ? "false" : "true";
    return type->isEnumeralType() ? type.getAsString(policyOf(code_)) + "(" + number + ")" : number;
  }

  const Code& code_;
  const Chain& chain_;
  const std::map<std::string, Int>& inputs_;
  const FunctionDecl* function_;
};

const FunctionDecl* findWritten(const Code& code, const Finding& finding,
                                const FunctionDecl* home) {
  if (!finding.chain->launch) return home;
  const StringRef name = StringRef(finding.chain->launch->kernel).split('<').first;
  if (nameOf(code, home, false) == name) return home;
  const FunctionDecl* found = nullptr;
  for (const FunctionDecl* function : code.functions()) {
    // An explicit specialization goes by its whole name.
    if (nameOf(code, function, true) == finding.chain->launch->kernel) return function;
    if (!found && nameOf(code, function, false) == name) found = function;
  }
  return found;
}

}  // namespace

llvm::Expected<Instance> findInstance(const Code& code, const Finding& finding,
                                      const FunctionDecl* home, bool repaired) {
  const FunctionDecl* written = findWritten(code, finding, home);
  if (!written) return llvm::createStringError("the kernel's definition was not found");
  Instance instance{written, written, nameOf(code, written, false)};
  if (isa<CXXMethodDecl>(written))
    return llvm::createStringError("no kernel in this file is seen to call the member function " +
                                   instance.name);
  const FunctionTemplateDecl* generic = written->getDescribedFunctionTemplate();
  if (written->getPrimaryTemplate())
    instance.name += "<" + llvm::join(argumentsOf(code, written), ", ") + ">";
  if (!generic) return instance;

  const std::optional<Launch>& launch = finding.chain->launch;
  int best = 0;
  for (const FunctionDecl* candidate : generic->specializations()) {
    const int score = launch ? fitness(code, candidate, launch->kernel, repaired) : 1;
    if (score <= best || candidate->isInvalidDecl()) continue;
    best = score;
    instance.typed = candidate;
  }
  const std::vector<std::string> arguments =
      best > 0 ? argumentsOf(code, instance.typed) : Guesser(code, finding, written).guess();
  instance.name += "<" + llvm::join(arguments, ", ") + ">";
  return instance;
}

}  // namespace widthlint::probing
