#pragma once

// Gives the Triton front end the syntax trees of a Python file and of the project's modules that it
// imports, without running any of them. CPython does the parsing, in a child process (Parser.h).

#include <memory>
#include <set>

#include "checks/frontend/triton/python/Module.h"
#include "checks/frontend/triton/python/Parser.h"

namespace widthlint::python {

/// Finds, reads and parses the modules that the analysis of one file needs.
class Loader {
 public:
  /// What outlives one file. A module is parsed again only if its content has changed.
  struct Cache {
    Parser parser;
    std::map<std::string, std::unique_ptr<Module>> modules;
  };

  explicit Loader(Cache& cache) : cache_(cache) {}

  llvm::Expected<const Module*> load(const std::string& path, std::string_view source);

  /// Where the module that `importer` calls `dotted` lies, as a path without ".py". Absolute names
  /// are looked up in the folders above the importer, not in an installation.
  std::optional<std::string> locate(const Module& importer, std::string_view dotted);
  bool exists(const std::string& location);
  /// The module or the package's `__init__.py` at `location`; null if it cannot be parsed.
  const Module* moduleAt(const std::string& location);

  /// The files that were read for imports, or looked for and missed.
  const std::set<std::string>& consulted() const { return consulted_; }

 private:
  bool isModule(const std::string& location);
  std::optional<std::string> search(llvm::StringRef importer, std::string_view dotted);

  Cache& cache_;
  std::map<std::pair<const Module*, std::string>, std::optional<std::string>> locations_;
  std::map<std::string, const Module*> modules_;
  std::set<std::string> consulted_;
};

}  // namespace widthlint::python
