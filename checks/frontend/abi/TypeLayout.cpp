#include "checks/frontend/abi/TypeLayout.h"

#include "checks/frontend/clang/Marks.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using clang::QualType;

/// Longer character arrays are buffers that something else is copied into.
constexpr uint64_t kLongestCharacterTuple = 4;

/// Structs around 16 bits that stand for a float.
constexpr llvm::StringLiteral kHalfStructs[] = {"__half", "__half_raw", "__nv_bfloat16",
                                                "__nv_bfloat16_raw", "__hip_bfloat16"};

bool isHalfStruct(const clang::RecordDecl& record) {
  const clang::NamedDecl* named = record.getTypedefNameForAnonDecl();
  if (!named) named = &record;
  return named->getIdentifier() && llvm::is_contained(kHalfStructs, named->getName());
}

/// Clang goes on with `int` for a typedef that it could not read, and the parser with `long` for
/// a C type that nothing declares.
bool restsOnBrokenTypedef(QualType type) {
  while (const auto* alias = type->getAs<clang::TypedefType>()) {
    if (alias->getDecl()->isInvalidDecl() || findMark(alias->getDecl(), kInventedMark)) return true;
    type = alias->desugar();
  }
  return false;
}

bool hasLayout(QualType type) {
  if (type->isDependentType() || type->containsErrors() || type->isUndeducedType() ||
      type->isPlaceholderType() || type->isIncompleteType() || type->isFunctionType() ||
      type->isSizelessType() || !type->isConstantSizeType() || restsOnBrokenTypedef(type))
    return false;
  const clang::RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!record) return true;
  // The command's parser puts a class of its own in the place of a type that nothing declares.
  const bool isPlaceholder =
      record->getIdentifier() && record->getName().starts_with("__widthlint_");
  return !record->isInvalidDecl() && !isPlaceholder;
}

bool unknown(Layout& layout, std::string why) {
  layout.unknownBecause = std::move(why);
  return false;
}

bool add(Leaf leaf, LeafKind kind, Layout& into) {
  if (into.leaves.size() == kMostLeaves) return unknown(into, "'" + into.type + "' is too large");
  leaf.kind = kind;
  if (leaf.name.empty()) leaf.name = into.name;
  into.leaves.push_back(std::move(leaf));
  return true;
}

}  // namespace

Site TypeLayouts::siteOf(clang::SourceRange range) const {
  const clang::SourceManager& sources = context_.getSourceManager();
  const clang::SourceLocation begin = sources.getFileLoc(range.getBegin());
  clang::SourceLocation end = sources.getFileLoc(range.getEnd());
  const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(sources.getFileID(begin));
  if (!file) return {};
  if (!sources.isWrittenInSameFile(begin, end) || end < begin) end = begin;
  llvm::SmallString<256> path = file->getName();
  sources.getFileManager().makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return {std::string(path), sources.getSpellingLineNumber(begin),
          sources.getSpellingColumnNumber(begin), sources.getSpellingLineNumber(end),
          sources.getSpellingColumnNumber(end) +
              clang::Lexer::MeasureTokenLength(end, sources, context_.getLangOpts())};
}

Layout TypeLayouts::layOut(QualType type, std::string name, clang::SourceRange where) {
  Layout layout{.name = std::move(name),
                .type = type.getUnqualifiedType().getAsString(context_.getPrintingPolicy()),
                .site = siteOf(where)};
  if (type->isReferenceType()) type = context_.getPointerType(type.getNonReferenceType());
  if (flatten(type, {}, layout)) {
    layout.size = context_.getTypeSizeInChars(type).getQuantity();
    llvm::sort(layout.leaves, [](const Leaf& a, const Leaf& b) {
      return std::tie(a.offset, a.name) < std::tie(b.offset, b.name);
    });
  } else {
    layout.leaves.clear();
  }
  return layout;
}

bool TypeLayouts::flatten(QualType type, Leaf leaf, Layout& into) {
  if (type->isIncompleteArrayType() && !leaf.name.empty()) return true;
  leaf.type = type.getUnqualifiedType().getAsString(context_.getPrintingPolicy());
  if (type->isReferenceType()) type = context_.getPointerType(type.getNonReferenceType());
  if (!hasLayout(type)) return unknown(into, "the layout of '" + leaf.type + "' is not known");
  leaf.size = context_.getTypeSizeInChars(type).getQuantity();
  if (leaf.size > kLargestLayout) return unknown(into, "'" + leaf.type + "' is too large");

  if (const auto* array = context_.getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    if ((element->isCharType() || element->isStdByteType()) && leaf.size > kLongestCharacterTuple)
      return add(std::move(leaf), LeafKind::Bytes, into);
    return flattenElements(element, array->getZExtSize(), leaf, into);
  }
  if (const auto* vector = type->getAs<clang::VectorType>(); vector && !type->isExtVectorBoolType())
    return flattenElements(vector->getElementType(), vector->getNumElements(), leaf, into);
  if (const auto* complex = type->getAs<clang::ComplexType>())
    return flattenElements(complex->getElementType(), 2, leaf, into);
  if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
    if (isHalfStruct(*record)) return add(std::move(leaf), LeafKind::Float, into);
    if (!record->isUnion()) return flattenRecord(*record, leaf, into);
  }
  if (type->isPointerType()) leaf.record = rememberPointee(type->getPointeeType());
  const LeafKind kind = type->hasPointerRepresentation()      ? LeafKind::Pointer
                        : type->isRealFloatingType()          ? LeafKind::Float
                        : type->isIntegralOrEnumerationType() ? LeafKind::Integer
                                                              : LeafKind::Bytes;
  return add(std::move(leaf), kind, into);
}

bool TypeLayouts::flattenElements(QualType element, uint64_t count, const Leaf& whole,
                                  Layout& into) {
  for (uint64_t index = 0; index < count && whole.size != 0; ++index) {
    const Leaf part{
        .name = (whole.name.empty() ? into.name : whole.name) + "[" + std::to_string(index) + "]",
        .offset = whole.offset + index * context_.getTypeSizeInChars(element).getQuantity(),
        .site = whole.site};
    if (!flatten(element, part, into)) return false;
  }
  return true;
}

bool TypeLayouts::flattenRecord(const clang::RecordDecl& record, const Leaf& whole, Layout& into) {
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
  if (const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(&record)) {
    if (derived->getNumVBases() != 0) return add(whole, LeafKind::Bytes, into);
    for (const clang::CXXBaseSpecifier& base : derived->bases()) {
      Leaf part = whole;
      part.offset += layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity();
      if (!flatten(base.getType(), part, into)) return false;
    }
  }
  const bool isThirdParty = context_.getSourceManager().isInSystemHeader(record.getLocation());
  for (const clang::FieldDecl* field : record.fields()) {
    const std::string name = field->getNameAsString();
    const uint64_t bit = layout.getFieldOffset(field->getFieldIndex());
    Leaf part{.name = whole.name + (whole.name.empty() || name.empty() ? "" : ".") + name,
              .offset = whole.offset + bit / 8,
              .site = isThirdParty ? whole.site : siteOf(field->getSourceRange())};
    if (field->isInvalidDecl()) return unknown(into, "field '" + name + "' has errors");
    if (field->isBitField()) {
      part.type = "bit-field";
      part.size = llvm::divideCeil(bit % 8 + field->getBitWidthValue(), 8);
      if (!field->isUnnamedBitField() && !add(part, LeafKind::Bytes, into)) return false;
    } else if (!flatten(field->getType(), part, into)) {
      return false;
    }
  }
  return true;
}

std::optional<std::string> TypeLayouts::rememberPointee(QualType pointee) {
  const clang::RecordDecl* record = pointee->getAsRecordDecl();
  if (!record || !record->isCompleteDefinition() ||
      context_.getSourceManager().isInSystemHeader(record->getLocation()))
    return std::nullopt;
  clang::PrintingPolicy policy = context_.getPrintingPolicy();
  policy.SuppressTagKeyword = true;
  std::string name = pointee.getCanonicalType().getUnqualifiedType().getAsString(policy);
  pointees_.emplace(name, record);
  return name;
}

void TypeLayouts::addRecordsBehind(const Layout& layout, std::map<std::string, Layout>& records) {
  for (const Leaf& leaf : layout.leaves) {
    if (!leaf.record || records.contains(*leaf.record)) continue;
    const clang::RecordDecl* record = pointees_.at(*leaf.record);
    Layout& added = records[*leaf.record];
    added = layOut(context_.getCanonicalTagType(record), *leaf.record, record->getLocation());
    addRecordsBehind(added, records);
  }
}

}  // namespace widthlint
