#pragma once

// The facts that bear on a finding's level. Whoever notices one records it, and only checks/grade
// says what it is worth.

#include <span>
#include <string>
#include <string_view>

namespace widthlint {

enum class Why {
  Undecided,
  OnlyAsserted,
  TypicalBound,
  NearLimit,
  Memory,
  SharedMemory,
  BlockCount,
  UnfollowedValue,
  NoOrdinaryCall,
  FitsDevice,
  OpenIndexType,
  CutOff,
  OtherBranch,
  UnsolvedLoop,
  ByteValue,
  NotACount,
  GuessedWidth,
  IndexTable,
  OnlyAdds,
  UnlikelyLimit,
  UnfollowedGuard,
  UsuallyInt64,
  UncalledHelper,
  GuardedByCallers,
  UnusualUse,
  ThinEvidence,
  WideVariant,
  UnprovenLanguage,

  TestCode,
  ExampleCode,
  NoCompute,
  UnusedCode,
  GuessedElementType,
  InferredRole,
  InferredLaunch,
  GuessedInput,
  OrdinarySizes,
  WeakGuard,
  WideSibling,
  LayoutsDiffer,
  EarlierRelease,
};

struct ReasonInfo {
  std::string_view id;  ///< Stable: reports hold it.
  std::string_view summary;
  std::string_view description;
};

/// In the order of `Why`.
std::span<const ReasonInfo> allReasons();

struct Reason {
  std::string id;
  std::string text;

  bool is(Why why) const { return id == allReasons()[static_cast<size_t>(why)].id; }
};

/// Without a `text`, it has the summary.
Reason because(Why why, std::string text = "");

}  // namespace widthlint
