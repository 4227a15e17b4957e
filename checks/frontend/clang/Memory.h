#pragma once

#include <variant>

#include "checks/frontend/clang/Cell.h"

namespace widthlint {

/// The cells of one program, and their reads and writes. Pointers of different origin lead to
/// different cells; SideEffects.cpp allows for parameters that alias.
class Memory {
 public:
  Memory(Builder& builder, Variables& variables, Types& types)
      : builder_(builder), variables_(variables), types_(types) {}

  /// Storage that starts its life here.
  Cell* local(const SourceType& type, std::string name, OriginId origin,
              InitialValue::Content content = InitialValue::Content::Unset);
  /// Storage whose contents are inputs of that kind.
  Cell* given(const SourceType& type, std::string name, OriginId origin, InputKind kind);
  Cell* field(Cell* object, llvm::StringRef name, const SourceType& type, OriginId origin);
  Cell* element(Cell* array, ValueId index);
  const std::deque<InitialValue>& initialValues() const { return initialValues_; }
  /// Makes the field another name for `referred`, and says whether it could.
  bool bindReference(Cell* object, llvm::StringRef name, Cell* referred);

  /// Integers and pointers are read, and arrays decay. Anything else stays a place.
  SymbolicValue load(SymbolicValue symbolic);
  /// Converts `value` to the cell's type; `origin` is the expression that is converted.
  void store(Cell* cell, SymbolicValue value, OriginId origin);
  /// A place of unresolved type becomes an input of type `preferred`.
  ValueId integerOf(SymbolicValue symbolic, IntType preferred = kInt64);
  ValueId truthOf(SymbolicValue symbolic);
  /// Containers and places of unresolved type are read as pointers to their elements.
  SymbolicValue pointerOf(SymbolicValue symbolic);
  SymbolicValue addressOf(Cell* cell);
  /// The same memory under another element type.
  SymbolicValue viewAs(SymbolicValue pointer, const SourceType& element);
  SourceType typeOf(SymbolicValue symbolic);
  SymbolicValue null();
  /// A pointer to text, which is not null.
  SymbolicValue text();
  bool isText(SymbolicValue symbolic) const { return text_ && symbolic.cell == text_; }

  /// A place that is one of several.
  Cell* oneOf(std::vector<Choice> choices);
  SymbolicValue eitherPointer(ValueId condition, SymbolicValue first, SymbolicValue second);
  /// From here on, `pointer` may lead into `array` as well.
  void mayAlsoPointTo(Cell* pointer, Cell* array);
  /// A copy of an integer or a pointer that adds no step to a trace.
  Cell* duplicate(Cell* scalar);

  /// Code that is not visible may have changed what the visible code wrote in the cell.
  void forget(Cell* cell, InputKind kind = InputKind::Unknown);
  /// The same for the parts that were only read, too, so that no earlier test of them holds.
  void overwrite(Cell* cell, InputKind kind = InputKind::Unknown);
  /// The integer in `cell` is `value` if `exception` holds. That does not count as a write.
  void suppose(ValueId exception, Cell* cell, ValueId value);
  /// Forgets what was written behind the pointers in the cell.
  void forgetBehind(Cell* cell);
  /// A kernel has ended, and what its threads wrote to one place is the work of them all.
  void forgetKernelWrites();
  /// Calls `visit` for each integer that was written in the cell or its parts.
  void forEachWritten(Cell* cell, llvm::function_ref<void(Cell&, ValueId)> visit);

  /// Whether two values are the same expression, looking a few steps deep.
  bool isSame(ValueId a, ValueId b, int depth = 3) const;

  /// Grows with each new cell; see `Cell::birth`.
  size_t now() const { return cells_.size() + 1; }
  /// Gives the earliest birth of a cell that has been assigned to, and starts anew from `birth`.
  size_t exchangeOldestWritten(size_t birth) { return std::exchange(oldestWritten_, birth); }
  /// Call it once, at the end.
  void finish();

 private:
  /// A cell that is the same storage as another where each pair of indices, the other's first, is
  /// equal.
  struct Alias {
    Cell* cell = nullptr;
    llvm::SmallVector<std::pair<ValueId, ValueId>, 2> indices;
  };
  /// A read in a loop, of what a store further down may have changed in an earlier iteration.
  struct OpenRead {
    ValueId value = kNoValue;
    const Cell* cell = nullptr;
    ValueId loop = kNoValue;
  };
  /// A read in a loop, of a pointer from before the loop that leads to known integers.
  struct PointerRead {
    const Cell* cell = nullptr;
    ValueId loop = kNoValue;
    std::vector<const Cell*> targets;
    std::vector<const Cell*> integers;  ///< Those in the targets that had been written.
  };
  struct Candidate {
    ValueId condition = kNoValue;
    ValueId value = kNoValue;
  };

  // Memory.cpp
  Cell* partOf(Cell* whole, const SourceType& type, std::string name, OriginId origin,
               InitialValue* initial);
  /// A key of `InitialValue::parts`, or a variable index.
  using PartKey = std::variant<std::string, ValueId>;
  InitialValue* initialValueOf(InitialValue* whole, const PartKey& key, std::string name);
  ValueId numberOf(InitialValue& initial, const Cell& cell);
  ValueId initialNumber(Cell* cell);
  ValueId readOwn(Cell* cell);
  ValueId read(Cell* cell);
  void write(Cell* cell, ValueId value);
  void shareWithBlock(Cell* cell, ValueId value);
  void storeReal(Cell* cell, SymbolicValue value);
  /// Without a name, it is the outcome of a test on the data.
  ValueId anyTruth(std::string name = "");

  // Pointers.cpp
  Cell* newArray(const SourceType& element, const std::string& name, InputKind kind);
  Cell* pointeeOf(InitialValue& initial, const Cell& pointer);
  Cell* oneArrayOf(std::vector<Choice> choices);
  SymbolicValue loadPointer(Cell* cell);
  void storePointer(Cell* cell, SymbolicValue value, OriginId origin);
  void noteReadInLoop(const Cell* pointer, const std::vector<Choice>& targets);
  /// Records a gap if the next iteration reads the pointer, and that read did not allow for
  /// `target`.
  void checkRedirection(const Cell* pointer, const Cell* target, OriginId origin);
  /// The pointer is about to be set anew, so its offset in a loop no longer names one element.
  void noteDeparture(const Cell& pointer);
  /// Visits each choice on the path where it is the one.
  void forEachChoice(const Cell* cell, llvm::function_ref<void(Cell*)> visit);

  // Elements.cpp
  Cell* newElement(Cell* array, ValueId index);
  void makeRoom(Cell* array);
  static bool mayHaveAliases(const Cell* cell);
  std::vector<Alias> aliasesOf(Cell* cell, bool onlyWritten = true);
  ValueId indicesMatch(const Alias& alias);
  void noteStore(Cell* cell, ValueId value);
  void reopenReads(Cell* cell, ValueId value);
  ValueId readThroughAliases(Cell* cell);
  Candidate candidateFrom(const Alias& alias, const Store& store, const Cell& reader);
  ValueId anyEntry(const Cell& cell);
  /// For a cell that is about to change.
  void noteChange(const Cell* cell);
  void uniteElements(const InitialValue& array);
  void unite(const InitialValue& later, const InitialValue& first);

  // Copies.cpp
  void copyObject(Cell* to, Cell* from);
  void copyPart(Cell* to, Cell* from);
  void copyFields(Cell* to, Cell* from, bool copiesAll);
  bool copyElements(Cell* to, Cell* from);
  void copyInitialValue(Cell* to, Cell* from);
  bool mayChangeInLoop(const Cell* cell) const;
  void mirrorWrittenParts(Cell* cell, const Cell* model);
  Cell* retiredCopy(Cell* parent, const Cell* part);
  void forgetParts(Cell* cell, InputKind kind, bool alsoRead);

  Builder& builder_;
  Variables& variables_;
  Types& types_;
  std::deque<Cell> cells_;
  std::deque<InitialValue> initialValues_;
  std::map<std::vector<Choice>, Cell*> merged_;
  Cell* text_ = nullptr;
  unsigned time_ = 0;
  size_t oldestWritten_ = SIZE_MAX;
  std::vector<Cell*> kernelWrites_;
  /// By the outermost cell that they are part of.
  llvm::DenseMap<const Cell*, std::vector<OpenRead>> openReads_;
  std::vector<PointerRead> pointerReads_;
  /// The initial values of the arrays whose elements may differ between two reads at one position.
  llvm::DenseSet<const InitialValue*> unsettled_;
  /// By the store's time and the indices read, so that two reads of one element agree.
  std::map<std::vector<ValueId>, Candidate> candidates_;
  /// The inputs that stand for a store's condition or value, by its time and the cell read.
  std::map<std::tuple<unsigned, const Cell*, bool>, ValueId> simplified_;
};

}  // namespace widthlint
