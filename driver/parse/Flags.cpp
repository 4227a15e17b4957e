#include "driver/parse/Flags.h"

#include "checks/config/SourceTree.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/parse/PathNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Triple.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Response files may name each other in a cycle. No build has this many.
constexpr unsigned kMostResponseFiles = 64;

/// Splits one of nvcc's lists at the commas that are not escaped, quoted or in brackets.
std::vector<std::string> splitList(StringRef list) {
  std::vector<std::string> items(1);
  int depth = 0;
  bool quoted = false;
  for (; !list.empty(); list = list.drop_front()) {
    bool escaped = list.starts_with("\\,") && list.consume_front("\\");
    char next = list.front();
    quoted ^= next == '"';
    depth += static_cast<int>(next == '(') - static_cast<int>(next == ')');
    if (next == ',' && !escaped && !quoted && depth == 0)
      items.emplace_back();
    else
      items.back() += next;
  }
  return items;
}

std::optional<Language> languageNamed(StringRef name) {
  return llvm::StringSwitch<std::optional<Language>>(name)
      .Cases({"cu", "cuda"}, Language::Cuda)
      .Case("hip", Language::Hip)
      .Case("cl", Language::OpenCl)
      .Case("metal", Language::Metal)
      .Case("c", Language::C)
      .Case("c++", Language::Cxx)
      .Default(std::nullopt);
}

bool isWindowsCompiler(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path, llvm::sys::path::Style::windows);
  return name.ends_with_insensitive(".exe") || name == "cl" || name == "clang-cl" ||
         name.contains("-mingw32-");
}

class FlagReader {
 public:
  FlagReader(Flags& flags, StringRef folder) : flags_(flags), folder_(folder) {}

  void read(llvm::ArrayRef<std::string> arguments) {
    llvm::ArrayRef<std::string> outer = std::exchange(rest_, arguments);
    while (!rest_.empty()) {
      current_ = rest_.consume_front();
      readOne();
    }
    rest_ = outer;
  }

 private:
  /// Matches `name value` and `name=value`, and `namevalue` too if the option is `joinable`.
  bool take(std::initializer_list<StringRef> names, bool joinable = false) {
    for (StringRef name : names) {
      StringRef tail = current_;
      if (!tail.consume_front(name)) continue;
      if (tail.empty()) {
        value_ = rest_.empty() ? "" : rest_.consume_front();
        return true;
      }
      if (tail.consume_front("=") || joinable) {
        value_ = tail;
        return true;
      }
    }
    return false;
  }

  std::vector<std::string> values() const {
    return nvcc_ ? splitList(value_) : std::vector{value_};
  }

  void addPaths(std::vector<std::string>& list) const {
    for (const std::string& path : values()) list.push_back(joinPath(folder_, path));
  }

  void addMacros(StringRef option) {
    for (const std::string& macro : values())
      if (!macro.empty()) flags_.macros.push_back(option.str() + macro);
  }

  void addForcedIncludes() {
    for (const std::string& name : values()) {
      std::string path = joinPath(folder_, name);
      flags_.forcedIncludes.push_back(SourceTree::current().exists(path) ? path : name);
    }
  }

  void addArchitectures() {
    for (StringRef prefix : {"compute_", "sm_"}) {
      StringRef tail = StringRef(value_).split(prefix).second;
      unsigned number = 0;
      if (!tail.consumeInteger(10, number))
        flags_.architecture = std::max(flags_.architecture, number * 10);
    }
  }

  void readResponseFile(StringRef name) {
    std::string path = joinPath(folder_, name);
    flags_.responseFiles.push_back(path);
    if (++responseFiles_ > kMostResponseFiles || !isSourceFile(path)) return;
    if (auto text = sourceFileSystem()->getBufferForFile(path))
      read(splitCommand((*text)->getBuffer()));
  }

  void readHostOptions() {
    std::string options = llvm::join(splitList(value_), " ");
    bool outer = std::exchange(nvcc_, false);
    read(splitCommand(options));
    nvcc_ = outer;
  }

  void readProgramName() {
    StringRef program = llvm::sys::path::stem(current_);
    if (program == "nvcc") nvcc_ = true;
    if (program == "hipcc") flags_.language = Language::Hip;
    flags_.targetsWindows |= isWindowsCompiler(current_);
  }

  void readOne() {
    if (current_.starts_with("@")) return readResponseFile(current_.drop_front());
    if (!current_.starts_with("-")) return readProgramName();
    // What these pass on may look like an option of ours.
    if (take(
            {"-Xclang", "-Xlinker", "-Xptxas", "-Xcudafe", "-Xfatbin", "-Xnvlink", "-mllvm", "-o"}))
      return;
    if (take({"--options-file", "-optf"})) {
      for (const std::string& name : splitList(value_)) readResponseFile(name);
    } else if (take({"-Xcompiler", "--compiler-options"})) {
      readHostOptions();
    } else if (take({"--include-path", "--include-directory"}) || take({"-I", "-iquote"}, true)) {
      addPaths(flags_.includeDirs);
    } else if (take({"--system-include"}) || take({"-isystem", "-idirafter"}, true)) {
      addPaths(flags_.systemDirs);
    } else if (take({"--define-macro"}) || take({"-D"}, true)) {
      addMacros("-D");
    } else if (take({"--undefine-macro"}) || take({"-U"}, true)) {
      addMacros("-U");
    } else if (take({"-include", "--include", "--pre-include", "-imacros"})) {
      addForcedIncludes();
    } else if (take({"-std", "--std"})) {
      flags_.standard = value_;
    } else if (take({"--target", "-target"})) {
      const llvm::Triple target(llvm::Triple::normalize(value_));
      flags_.targetsWindows = target.isOSWindows() && !target.isWindowsCygwinEnvironment();
    } else if (take({"-ccbin", "--compiler-bindir"})) {
      flags_.targetsWindows |= isWindowsCompiler(value_);
    } else if (take({"--cuda-path"})) {
      flags_.toolkit = joinPath(folder_, value_);
    } else if (take({"-gencode", "--generate-code", "-arch", "--gpu-architecture",
                     "--cuda-gpu-arch", "--offload-arch"})) {
      addArchitectures();
    } else if (take({"--x"}) || take({"-x"}, true)) {
      flags_.language = languageNamed(value_);
    }
  }

  Flags& flags_;
  StringRef folder_;
  llvm::ArrayRef<std::string> rest_;
  StringRef current_;
  std::string value_;
  bool nvcc_ = false;
  unsigned responseFiles_ = 0;
};

}  // namespace

void Flags::read(llvm::ArrayRef<std::string> arguments, StringRef folder) {
  FlagReader(*this, folder).read(arguments);
}

std::string Flags::describe() const {
  std::string text;
  for (const auto* list : {&macros, &includeDirs, &systemDirs, &forcedIncludes})
    text += llvm::join(*list, "\n") + "\n\n";
  return text + llvm::join_items("\n", standard, toolkit.value_or(""), std::to_string(architecture),
                                 targetsWindows ? "windows" : "",
                                 language ? std::to_string(static_cast<int>(*language)) : "");
}

std::vector<std::string> splitCommand(StringRef command) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

}  // namespace widthlint
