#pragma once

#include "checks/model/Layout.h"

namespace clang {
class ASTContext;
class QualType;
class RecordDecl;
class SourceRange;
}  // namespace clang

namespace widthlint {

/// Flattens Clang's types into leaves, as the target lays them out.
class TypeLayouts {
 public:
  explicit TypeLayouts(clang::ASTContext& context) : context_(context) {}

  Layout layOut(clang::QualType type, std::string name, clang::SourceRange where);

  /// Adds the structs that `layout` points to, and those that they point to.
  void addRecordsBehind(const Layout& layout, std::map<std::string, Layout>& records);

  Site siteOf(clang::SourceRange range) const;

 private:
  /// Returns false, with the reason in the layout, if the type has no known layout.
  bool flatten(clang::QualType type, Leaf leaf, Layout& into);
  bool flattenElements(clang::QualType element, uint64_t count, const Leaf& whole, Layout& into);
  bool flattenRecord(const clang::RecordDecl& record, const Leaf& whole, Layout& into);
  std::optional<std::string> rememberPointee(clang::QualType pointee);

  clang::ASTContext& context_;
  std::map<std::string, const clang::RecordDecl*> pointees_;
};

}  // namespace widthlint
