#pragma once

// What the analysis of one file leaves for the link step. It holds no syntax tree and no level, so
// it can be cached whatever other files say and whatever level is asked for.

#include <set>

#include "checks/model/Accesses.h"
#include "checks/model/Candidate.h"
#include "checks/model/Exposure.h"
#include "checks/model/PythonSignature.h"

namespace widthlint {

struct EntryLimits;
struct GradedFile;

/// The answers to the questions of one program.
struct Outcome {
  std::vector<Candidate> faults;
  AccessMap accesses;
  std::vector<Gap> gaps;
  /// The steps, by `keyOf` their sites, with neither a witness nor a proof at ordinary sizes.
  std::set<std::string> unsure;
};

/// What is wanted of a program's questions.
enum class CheckGoal {
  Faults,  ///< All that it has, since its callers may rule out those of another program.
  Proofs,  ///< No faults: the `unsure` steps go on to its callers.
  /// No caller is left, so a step that an earlier such program reported is done with.
  FinalFaults,
};

/// A program that carries its own origins.
struct Body : OriginTable {
  Program program;
  std::vector<Origin> origins{Origin{.thirdParty = true}};

  Origin describe(OriginId origin) const override { return origins[origin]; }
};

/// A function that was lowered with free inputs, with its calls within the file expanded.
struct Function {
  std::string name;  ///< As its users write it.
  Site site;
  std::optional<Symbol> symbol;  ///< None unless other files call it without seeing its body.
  Exposure exposure = Exposure::Public;
  bool isKernel = false;
  bool isDeviceHelper = false;  ///< Kernels call it by its name, as no library does an operator.
  bool isInline = false;        ///< Other files expand it: it is in a header, or in Python.
  bool isSample = false;  ///< A test or a `main`, whose sizes vouch for no other file's function.
  bool isCalledByName = false;  ///< Its users write `name`: no method, and not made by a macro.
  bool isDeclaredInHeader = false;
  bool isFollowedHere = false;       ///< Another function of its file expands it.
  bool escapes = false;              ///< Code out of sight may call it.
  bool isInOtherBranch = false;      ///< It was read with another branch of an `#if` switched on.
  std::vector<std::string> boundAs;  ///< Its names in Python, by its own file's bindings.
  std::set<std::string> callees;     ///< The symbols' names of its calls that leave the file.

  /// With free inputs. None if its callers in the file make it unlikely that anyone will ask.
  std::optional<Outcome> outcome;
  /// An encoded Body with its open sinks, calls and interface. None if the link step cannot use
  /// it, or it is too large.
  std::optional<std::string> body;
  bool isSafe = false;  ///< Its outcome has no fault, gap or unsure step.
  bool hasOpenSinks = false;
  bool carriesSinks = false;  ///< The body has them all.
  bool needsCallees = false;  ///< What its callees do may change its outcome.
  bool computes = false;      ///< It launches, or loops over a buffer. Only for whole entries.

  bool hasSymbol(std::string_view called) const { return symbol && symbol->name == called; }
};

/// `m.def("scale", &ops::scale)`, for a function of another file.
struct Binding {
  std::string symbol;
  std::string name;

  friend auto operator<=>(const Binding&, const Binding&) = default;
};

struct Fragment {
  std::string path;
  std::vector<Function> functions;
  std::set<Site> followed;  ///< The starts of the functions that its own code expands.
  std::set<Site> escaped;   ///< Python functions of other files that it hands to unknown code.
  std::set<std::string> escapedSymbols;
  std::set<std::string> undeclaredNames;  ///< It may call these, but no declaration was found.
  /// The functions that it would call as before if their `int` parameters became `int64_t`.
  std::set<std::string> indifferentCalls;
  /// The macros that define a kernel, and that its own code does not name.
  std::map<std::string, Site> kernelMacros;
  std::set<Binding> bindings;
  std::set<PythonSignature> pythonSignatures;
  bool hasFailed = false;  ///< Nothing is known of its calls.
  Int largestBuffer = 0;   ///< For its target, which may have less than the settings say.

  // Set by whoever knows the project, and not cached.
  bool isTest = false;
  bool isNamed = true;    ///< Among the paths of the run, and not only its context.
  bool lostCode = false;  ///< A gap may hide a call.
};

/// Adds what another way through the file's `#if` directives showed.
void addVariant(Fragment& fragment, Fragment variant);

/// Corrects positions in the source, after an edit that only moved its code.
class Relocation {
 public:
  virtual ~Relocation() = default;
  virtual void move(Site& site) = 0;
  virtual void move(Gap& gap) = 0;
  virtual void move(Edit& edit) = 0;
  /// Messages and keys may name a place, as "kernel.cu:12".
  virtual void move(std::string& text) = 0;
};
void relocate(Fragment& fragment, Relocation& relocation);

// These bytes are only ever read by the build that wrote them: the cache is keyed by it.
std::string encode(const Body& body);
std::string encode(const Outcome& outcome);
std::string encode(const Fragment& fragment);
std::string encode(const EntryLimits& limits);
std::string encode(const GradedFile& file);
void packChain(Candidate& fault);
void unpackChain(Candidate& fault);
EntryLimits decodeLimits(std::string_view bytes);
GradedFile decodeGradedFile(std::string_view bytes);
Body decodeBody(std::string_view bytes);
Outcome decodeOutcome(std::string_view bytes);
Fragment decodeFragment(std::string_view bytes);

}  // namespace widthlint
