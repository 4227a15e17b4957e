#pragma once

#include <map>

#include "checks/model/Program.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// A type that nothing visible decides.
struct OpenType {
  std::string name;
  /// Nothing declares it. Otherwise it is a template's own parameter, or part of one.
  bool isMissing = false;
  bool isIndex = false;  ///< Its values reach index arithmetic, or its name says that they do.
};

/// The open types of a translation unit. Used as integers they first have 64 bits. If an entry's
/// lowering sets `wereMet`, the engine lowers it again with `areNarrow`, and those that are indices
/// then have 32.
class FreeIndexTypes {
 public:
  bool areNarrow = false;
  bool wereMet = false;

  /// `owner` tells apart the types of one name: a declaration, or the type that this is a part of.
  OpenType* named(const void* owner, llvm::StringRef name, bool isMissing);
  /// A template's type parameter, or that of an `auto` parameter.
  OpenType* parameter(const void* owner, llvm::StringRef name);

 private:
  std::map<std::pair<const void*, std::string>, OpenType> types_;
};

/// The values of one program whose types are open.
class OpenValues {
 public:
  explicit OpenValues(FreeIndexTypes& types) : types_(types) {}

  void add(ValueId value, OpenType* type);
  /// Notes which types are indices, and marks as unread the values whose type is missing.
  void finish(Program& program);

 private:
  FreeIndexTypes& types_;
  llvm::DenseMap<ValueId, OpenType*> typeOf_;
};

}  // namespace widthlint
