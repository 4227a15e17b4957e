#pragma once

#include "checks/frontend/clang/Cell.h"

namespace widthlint {

/// The cells of one program, and their reads and writes. Pointers of different origin are taken
/// not to alias.
class Memory {
 public:
  Memory(Builder& builder, Variables& variables, Types& types)
      : builder_(builder), variables_(variables), types_(types) {}

  /// Storage that starts its life here.
  Cell* local(const Sort& sort, std::string name, OriginId origin,
              Past::Content content = Past::Content::Unset);
  /// Storage whose contents are inputs of that kind.
  Cell* given(const Sort& sort, std::string name, OriginId origin, InputKind kind);
  Cell* field(Cell* object, llvm::StringRef name, const Sort& sort, OriginId origin);
  Cell* element(Cell* array, ValueId index);

  /// Integers and pointers are read, and arrays decay. Anything else stays a place.
  Datum load(Datum datum);
  /// Converts `value` to the cell's sort; `origin` is the expression that is converted.
  void store(Cell* cell, Datum value, OriginId origin);
  /// A place of unresolved sort becomes an input of type `preferred`.
  ValueId integerOf(Datum datum, IntType preferred = kInt64);
  ValueId truthOf(Datum datum);
  /// Containers and places of unresolved sort are read as pointers to their elements.
  Datum pointerOf(Datum datum);
  Datum addressOf(Cell* cell);
  /// The same memory under another element sort.
  Datum viewAs(Datum pointer, const Sort& element);
  Sort sortOf(Datum datum);

  /// Code that is not visible may have changed the cell.
  void forget(Cell* cell, InputKind kind = InputKind::Unknown);
  /// Calls `visit` for each integer that was written in the cell or its parts.
  void forEachWritten(Cell* cell, llvm::function_ref<void(Cell&, ValueId)> visit);

  /// Whether two values are the same expression, looking a few steps deep.
  bool isSame(ValueId a, ValueId b, int depth = 3) const;

 private:
  Cell* partOf(Cell* whole, const Sort& sort, std::string name, OriginId origin, Past* past);
  Past* pastOf(Past* whole, llvm::StringRef key, std::string name);
  Cell* newArray(const Sort& element, const std::string& name, InputKind kind);
  ValueId initialNumber(Cell* cell);
  ValueId read(Cell* cell);
  void write(Cell* cell, ValueId value);
  void copyObject(Cell* to, Cell* from, unsigned depth);

  Builder& builder_;
  Variables& variables_;
  Types& types_;
  std::deque<Cell> cells_;
  std::deque<Past> pasts_;
};

}  // namespace widthlint
