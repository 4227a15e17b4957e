#include "driver/parse/ErrorLog.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "driver/parse/StandardLibrary.h"

namespace widthlint {
namespace {

using namespace clang::diag;

bool saysUndeclared(unsigned id) {
  return llvm::is_contained<unsigned>(
      {err_undeclared_var_use, err_undeclared_use, err_unknown_typename, err_no_template,
       err_no_member, err_no_member_template, err_typename_nested_not_found,
       err_expected_class_or_namespace, err_expected_class_name, err_expected_namespace_name},
      id);
}

bool saysMisread(unsigned id) {
  return id == err_template_arg_must_be_expr || id == err_template_arg_must_be_type;
}

/// Clang keeps the code in spite of these.
bool losesNothing(unsigned id) {
  return llvm::is_contained<unsigned>(
      {err_asm_invalid_output_constraint, err_asm_invalid_input_constraint,
       err_asm_invalid_output_size, err_asm_invalid_input_size, err_typename_missing,
       err_missing_dependent_template_keyword, err_template_arg_must_be_type_suggest,
       err_static_assert_failed, err_static_assert_requirement_failed,
       err_static_assert_expression_is_not_constant, err_undefined_internal_type,
       err_attributes_are_not_compatible, err_template_param_shadow,
       err_expected_class_name_not_template},
      id);
}

/// Every function is read as `__host__ __device__`, so <new> clashes with Clang's own operators.
bool comesFromForcedTargets(const clang::Diagnostic& diagnostic) {
  return diagnostic.getID() == err_cuda_ovl_target &&
         diagnostic.getSourceManager().isInSystemHeader(diagnostic.getLocation());
}

}  // namespace

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                const clang::Diagnostic& diagnostic) {
  const unsigned id = diagnostic.getID();
  const bool isError =
      level >= clang::DiagnosticsEngine::Error && !comesFromForcedTargets(diagnostic);
  if (level != clang::DiagnosticsEngine::Note) isOfLoss_ = isError && !losesNothing(id);
  if (isOfLoss_ && widthlint::mayBlameStandIn(diagnostic)) {
    mayBlameStandIn_ = true;
    lacksStandardName_ |= saysUndeclared(id);
  }
  if (!isError) return;
  ++count_;
  if (losesNothing(id)) return;
  const auto message = [&] {
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    return text.str().str();
  };
  const clang::SourceLocation place = diagnostic.getLocation();
  if (place.isInvalid()) {
    lastUnplaced_ = message();
    return;
  }
  // What one instantiation lacks says nothing about the template.
  if (sema_ && !sema_->inTemplateInstantiation()) {
    if (saysUndeclared(id)) undeclared_.insert(place);
    // This one points at an inserted token, which leads to the name.
    if (saysMisread(id))
      misread_.insert(diagnostic.getSourceManager().getImmediateSpellingLoc(place));
  }
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  if (sources.isInSystemHeader(sources.getExpansionLoc(place))) return;
  std::string text = message();
  // A message about the repairs' own names would only puzzle.
  if (llvm::StringRef(text).contains("__widthlint_")) return;
  hasAnyInMainFile_ |= sources.isInMainFile(place);
  inProject_.push_back({place, std::move(text)});
}

bool ErrorLog::correct(const Outline& code, Corrections& corrections) const {
  if (undeclared_.empty() && misread_.empty()) return false;
  bool learned = false;
  for (Outline::Index at = 0; at < code.size(); ++at) {
    if (!code.is(at, tok::identifier) || !code.isProjectCode(at) ||
        code.is(at - 1, tok::period, tok::arrow))
      continue;
    if (undeclared_.contains(code[at].getLocation()))
      learned |= corrections.undeclared.insert(at).second;
    if (misread_.contains(code[at].getLocation())) learned |= corrections.misread.insert(at).second;
  }
  return learned;
}

}  // namespace widthlint
