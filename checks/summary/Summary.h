#pragma once

#include <map>
#include <optional>

#include "checks/model/Program.h"

namespace widthlint {

/// What a caller knows at a call of a function whose body is in another file: the slice of its
/// program behind the arguments, and the guards on the way that concern them.
struct Summary {
  /// An argument, or what a chain of field names and element numbers reaches from it.
  struct Place {
    unsigned argument = 0;
    std::vector<std::string> path;
  };
  struct Binding {
    Place place;
    ValueId value = kNoValue;
    OriginId origin = kNoOrigin;  ///< The argument.
  };
  /// Sizes of one tensor, which are related to each other and to those that the callee asks for.
  struct Tensor {
    std::string name;
    std::vector<Place> places;                  ///< None if it stays with the caller.
    std::vector<std::pair<Int, ValueId>> axes;  ///< Dimensions and strides.
    ValueId count = kNoValue;
    ValueId lastOffset = kNoValue;
  };

  std::vector<Value> values;    ///< Operands first.
  std::vector<Origin> origins;  ///< By the ids used here; the first stands for none.
  std::vector<Guard> guards;    ///< Outermost first.
  std::vector<Binding> bindings;
  std::vector<Tensor> tensors;
};

/// A call of a project function that the file only declares.
struct OutgoingCall {
  std::string callee;   ///< The qualified name, a slash, and the number of parameters.
  std::string summary;  ///< Encoded. Empty if the caller knows nothing of the arguments.
  /// The names of the fields that it knows something of. An empty name is a whole argument.
  std::vector<std::string> fields;

  friend auto operator<=>(const OutgoingCall&, const OutgoingCall&) = default;
};

/// A function from which the analysis started, and that other files can call.
struct Callee {
  std::string name;  ///< As in `OutgoingCall`.
  Site site;
};

/// A function from which the analysis started, by its plain name.
struct NamedEntry {
  std::string name;
  Site site;
  bool isPrivate = false;  ///< Other projects cannot use it.
};

/// What ties one file's analysis to those of others.
struct Linkage {
  /// Given: by callee, encoded summaries that take the place of its free parameters.
  std::map<std::string, std::vector<std::string>> callers;
  // Found.
  std::vector<OutgoingCall> calls;
  std::vector<Callee> callees;
  std::vector<NamedEntry> namedEntries;
};

/// Cuts a summary out of `program`. The draft holds bindings and tensors in the program's own ids.
/// Leaving out a guard or a binding only makes the callee's inputs freer, so size limits do that.
OutgoingCall summarize(std::string callee, Summary draft, GuardId path, const Program& program,
                       const OriginTable& origins);

// These bytes are only ever read by the build that wrote them: the cache is keyed by it.
std::string encode(Summary summary);
Summary decodeSummary(std::string_view bytes);
std::string encodeFound(Linkage linkage);
Linkage decodeFound(std::string_view bytes);

}  // namespace widthlint
