#include "checks/frontend/clang/PythonBindings.h"

#include "checks/config/Words.h"

namespace widthlint {

using namespace clang;

namespace {

using Parameter = PythonSignature::Parameter;

const StringLiteral* literalIn(const Stmt* statement) {
  if (!statement || isa<LambdaExpr>(statement)) return nullptr;
  if (const auto* literal = dyn_cast<StringLiteral>(statement))
    return literal->isOrdinary() ? literal : nullptr;
  for (const Stmt* child : statement->children())
    if (const StringLiteral* literal = literalIn(child)) return literal;
  return nullptr;
}

/// "Tensor(a!) out", "int[2] size=[1, 1]" or "bool causal=False".
Parameter parameterOfSchema(llvm::StringRef text) {
  const auto [declaration, given] = text.split('=');
  const llvm::StringRef value = given.trim();
  const llvm::StringRef typed = declaration.trim();
  const size_t letters = llvm::find_if_not(llvm::reverse(typed), isWordLetter) - typed.rbegin();
  return {typed.take_back(letters).str(),
          value == "True" || value == "False" ? Int{value == "True"} : parseInt(value)};
}

/// `text` starts after the opening parenthesis.
std::vector<Parameter> parametersOfSchema(llvm::StringRef text) {
  std::vector<Parameter> parameters;
  int depth = 0;
  for (size_t start = 0, at = 0; at < text.size() && depth >= 0; ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') at = std::min(text.find(letter, at + 1), text.size());
    depth += int{letter == '(' || letter == '['} - int{letter == ')' || letter == ']'};
    if (depth >= 0 && (depth > 0 || letter != ',')) continue;
    // A lone star only says that the rest go by keyword.
    if (const llvm::StringRef part = text.slice(start, at).trim(); !part.empty() && part != "*")
      parameters.push_back(parameterOfSchema(part));
    start = at + 1;
  }
  return parameters;
}

/// The 8 in `py::arg("cols") = 8`, or null.
const Expr* defaultIn(const Expr* annotation) {
  annotation = annotation->IgnoreUnlessSpelledInSource();
  if (const auto* assignment = dyn_cast<BinaryOperator>(annotation)) return assignment->getRHS();
  const auto* call = dyn_cast<CXXOperatorCallExpr>(annotation);
  return call && call->getOperator() == OO_Equal ? call->getArg(1) : nullptr;
}

std::optional<Parameter> parameterOfAnnotation(const Expr* annotation, const ASTContext& context) {
  const StringLiteral* name = literalIn(annotation);
  // A bare string is the documentation.
  if (!name || name == annotation->IgnoreParenImpCasts() ||
      !llvm::all_of(name->getString(), isWordLetter))
    return std::nullopt;
  Parameter parameter{name->getString().str()};
  const Expr* given = defaultIn(annotation);
  if (given) given = given->IgnoreUnlessSpelledInSource();
  if (Expr::EvalResult result; given && !given->isValueDependent() &&
                               given->getType()->isIntegralOrEnumerationType() &&
                               given->EvaluateAsInt(result, context))
    parameter.defaultValue = result.Val.getInt().tryExtValue();
  return parameter;
}

}  // namespace

std::optional<PythonSignature> pythonSignatureIn(const CallExpr& binding,
                                                 const ASTContext& context) {
  const StringLiteral* literal = binding.getNumArgs() == 0 ? nullptr : literalIn(binding.getArg(0));
  if (!literal) return std::nullopt;
  // "ns::scale.out(Tensor x) -> Tensor" is called as `scale`.
  const auto [name, schema] = literal->getString().split('(');
  PythonSignature signature{unqualified(name).take_while(isWordLetter).str(),
                            parametersOfSchema(schema)};
  // The name and the function come first.
  for (unsigned index = 2; index < binding.getNumArgs(); ++index)
    if (std::optional<Parameter> parameter = parameterOfAnnotation(binding.getArg(index), context))
      signature.parameters.push_back(std::move(*parameter));
  return signature;
}

}  // namespace widthlint
