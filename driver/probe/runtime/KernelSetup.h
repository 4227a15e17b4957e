#pragma once

// What the host and an instrumented kernel exchange. Both sides compile this file, so a change to
// it needs a new bundle version.
namespace widthlint {

constexpr int kMostSlots = 512;
constexpr int kMostCounters = 8;
constexpr int kMostTables = 8;
constexpr int kMostParameters = 256;
constexpr unsigned long long kDataBlockBytes = 32 << 20;
constexpr unsigned long long kTableBlockBytes = 8 << 20;

// How far the repeated blocks of index tables reach.
constexpr unsigned long long kZerosBefore = 8ull << 30;
constexpr unsigned long long kZerosAfter = 16ull << 30;
constexpr unsigned long long kTableAfter = 1ull << 30;

enum class Content { Indices, Data, Addresses };

// How to fill one scalar or pointer among the kernel's arguments.
struct Slot {
  long long integer;  // Its value, or that of every entry of its table.
  int table;          // Which table a pointer gets, counted from 1; or 0.
  Content content;    // Of a buffer of integers that is no table.
};

// One result that the flagged expression may have.
struct Expectation {
  long long value;
  long long other;  // The other side of a comparison.
  unsigned long long address;
};

struct KernelSetup {
  unsigned grid[3];
  int isAlone;  // Whether one block is launched, and told that it is `block` of `grid`.
  unsigned block[3];
  unsigned thread[3];
  // An execution of the flagged expression counts only while the loop counters in `counterMask`
  // have these values, and only after `hitsToSkip` such executions.
  long long counters[kMostCounters];
  long long counterMask;
  long long hitsToSkip;
  Expectation intended;
  Expectation wrapped;
  long long cycles;  // The time limit.
  unsigned long long data;
  unsigned long long zeros;
  unsigned long long pointers;
  unsigned long long tables[kMostTables];
  unsigned long long record;
  Slot slots[kMostSlots];
};

struct Sighting {
  long long seen;
  long long value;
  unsigned long long address;
};

struct KernelRecord {
  Sighting intended;
  Sighting wrapped;
  Sighting other;  // The first result that was neither.
  long long timedOut;
};

struct PackedArguments {
  unsigned count;
  unsigned offsets[kMostParameters];
  alignas(128) char bytes[32 << 10];
};

}  // namespace widthlint
