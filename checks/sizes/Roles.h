#pragma once

// A size is ordinary unless something says that it grows. This weighs the evidence for each input:
// the user's configuration, the words of the variables that hold it, and its place among the axes.

#include <unordered_map>
#include "checks/sizes/Buffers.h"
#include "checks/sizes/InputNames.h"

namespace widthlint {

/// The most of a size that only memory limits.
constexpr Int kOnlyMemory = powerOfTwo(40);

struct Role {
  enum class Kind {
    Grows,
    Ordinary,
    Stride,  ///< It follows from the sizes of the axes inside it.
    Grid,    ///< A count of blocks that follows from the size which they must cover.
    Free,    ///< A switch, or a value that says nothing of the problem's size.
  };

  Kind kind = Kind::Free;
  Magnitudes magnitudes;
  bool hasEvidence = false;
  bool isLimit = false;  ///< `most` is stated, and holds whatever the size is equal to.
  std::optional<Meaning> meaning;
  bool mayBeLength = false;  ///< A middle axis with no telling name, like a sequence in a batch.

  bool is(Kind other) const { return kind == other; }
};

/// The roles of a program's inputs, as one of its launches uses them.
class Roles {
 public:
  Roles(const Structure& structure, const InputNames& inputNames, LaunchId launch, AxisOrder layout)
      : structure_(structure),
        program_(structure.program()),
        inputNames_(inputNames),
        buffers_(structure, launch),
        launch_(launch),
        layout_(std::move(layout)) {}

  const Structure& structure() const { return structure_; }
  const Buffers& buffers() const { return buffers_; }
  LaunchId launch() const { return launch_; }
  const AxisOrder& layout() const { return layout_; }
  const Role& operator[](ValueId input) const;
  /// The axis of another tensor whose size this one has in a valid call, or else the input itself.
  ValueId leadingTwinOf(ValueId input) const;

 private:
  bool isInLayout(const InputNames::Words& held) const;
  Role roleOf(ValueId input) const;
  Role byWords(ValueId input, Role byPlace) const;
  Role byPlace(ValueId input) const;
  Role ofAxis(ValueId input) const;
  Role ofParameter(ValueId input) const;
  Role ofBlockSize(ValueId input) const;

  const Structure& structure_;
  const Program& program_;
  const InputNames& inputNames_;
  Buffers buffers_;
  LaunchId launch_;
  AxisOrder layout_;
  mutable std::unordered_map<ValueId, Role> known_;
};

}  // namespace widthlint
