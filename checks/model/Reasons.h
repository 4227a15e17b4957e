#pragma once

// The facts that bear on a finding's level. Whoever notices one records it, and only checks/grade
// says what it is worth.

#include <span>
#include <string>
#include <string_view>

namespace widthlint {

enum class ReasonKind {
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
  ThirdPartyCode,
  NoCompute,
  UnusedCode,
  NoKernel,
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
  ReasonKind kind;
  std::string_view id;  ///< Stable: reports hold it.
  std::string_view summary;
  std::string_view description;
};

std::span<const ReasonInfo> allReasons();
const ReasonInfo& infoOf(ReasonKind kind);

struct Reason {
  std::string id;
  std::string text;

  bool is(ReasonKind kind) const { return id == infoOf(kind).id; }
};

/// Without a `text`, it has the summary.
Reason because(ReasonKind kind, std::string text = "");

}  // namespace widthlint
