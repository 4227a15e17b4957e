#include "driver/parse/Compiler.h"

#include "checks/frontend/clang/Marks.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/SourceView.h"
#include "driver/parse/StandIns.h"
#include "llvm/TargetParser/Host.h"

namespace widthlint {
namespace {

using llvm::StringRef;

constexpr unsigned kDefaultArchitecture = 900;

void add(Arguments& arguments, std::initializer_list<StringRef> more) {
  for (StringRef argument : more) arguments.push_back(argument.str());
}

void addEach(Arguments& arguments, StringRef option, const std::vector<std::string>& values) {
  for (const std::string& value : values) add(arguments, {option, value});
}

/// The stand-ins need C++17, which accepts nearly all older code.
StringRef cxxStandard(StringRef asked) {
  StringRef year = asked.split("++").second;
  if (llvm::is_contained({"98", "03", "0x", "11", "1y", "14", "1z", "17"}, year))
    return "-std=gnu++17";
  return llvm::is_contained({"2b", "23", "2c", "26"}, year) ? "-std=gnu++23" : "-std=gnu++20";
}

void addDialect(Arguments& arguments, const Setup& setup) {
  if (setup.isInString || setup.language == Language::Metal)
    add(arguments, {"-D", kDeviceSourceMacro});
  switch (setup.language) {
    case Language::OpenCl:
      return add(arguments,
                 {"-xcl", "-triple", "spir64-unknown-unknown", "-cl-std=CL2.0", "-cl-ext=+all",
                  "-finclude-default-header", "-fdeclare-opencl-builtins"});
    case Language::C: add(arguments, {"-xc", "-std=gnu17"}); break;
    case Language::Metal:
    case Language::Cxx: add(arguments, {"-xc++"}); break;
    case Language::Cuda: add(arguments, {"-xcuda", "-aux-triple", "nvptx64-nvidia-cuda"}); break;
    case Language::Hip: add(arguments, {"-xhip", "-aux-triple", "amdgcn-amd-amdhsa"}); break;
  }
  add(arguments, {"-triple", llvm::sys::getProcessTriple(), "-fgnuc-version=4.2.1"});
  if (setup.language == Language::C) return;
  add(arguments, {cxxStandard(setup.language == Language::Metal ? "c++17" : setup.flags.standard),
                  "-fexceptions", "-fcxx-exceptions", "-fno-access-control"});
  if (setup.language == Language::Hip)
    add(arguments, {"-D__HIPCC__", "-D__HIP_PLATFORM_AMD__", "-D__HIP_PLATFORM_HCC__"});
  if (setup.language == Language::Cuda) {
    // nvcc also defines __CUDA_ARCH_LIST__. Host code would take it as proof that no other
    // architecture is ever dispatched to.
    const unsigned architecture = setup.flags.architecture;
    add(arguments,
        {"-D__CUDACC__", "-D__NVCC__", "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
         "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__",
         "-D__CUDA_ARCH__=" + std::to_string(architecture ? architecture : kDefaultArchitecture)});
  }
  const StringRef prelude = setup.language == Language::Metal ? "metal.h" : kRuntimeStandIn;
  const StringRef folder = setup.hidesStandIns ? folders::kPreferred : folders::kBuiltIn;
  if (setup.language != Language::Cxx) add(arguments, {"-include", joinPath(folder, prelude)});
}

std::vector<const char*> pointers(const Arguments& arguments) {
  std::vector<const char*> result;
  for (const std::string& argument : arguments) result.push_back(argument.c_str());
  return result;
}

}  // namespace

std::vector<std::string> findSystemIncludeDirs(StringRef resourceDir) {
  clang::DiagnosticOptions options;
  clang::IgnoringDiagConsumer silence;
  clang::CreateInvocationOptions quietly;
  quietly.Diags = clang::CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(),
                                                             options, &silence, false);
  Arguments arguments;
  add(arguments, {"/usr/bin/clang++", "--no-default-config", "-resource-dir", resourceDir, "-xc++",
                  "empty.cpp"});
  std::vector<std::string> found;
  if (auto invocation = clang::createInvocation(pointers(arguments), quietly))
    for (const auto& entry : invocation->getHeaderSearchOpts().UserEntries)
      if (llvm::sys::fs::is_directory(entry.Path)) found.push_back(joinPath("/", entry.Path));
  return found;
}

Arguments compilerArguments(const Setup& setup) {
  Arguments arguments;
  addDialect(arguments, setup);
  add(arguments, {"-fsyntax-only", "-Wno-everything", "-ferror-limit", "0", "-fno-spell-checking",
                  "-fno-caret-diagnostics", "-nostdsysteminc", "-nobuiltininc"});
  if (!setup.installation.torchDirs.empty()) add(arguments, {"-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"});
  if (const std::optional<unsigned> version = setup.installation.toolkitVersion())
    add(arguments, {"-D__WL_TOOLKIT_VERSION=" + std::to_string(*version),
                    "-D__WL_TOOLKIT_MAJOR=" + std::to_string(*version / 1000),
                    "-D__WL_TOOLKIT_MINOR=" + std::to_string(*version % 1000 / 10)});
  llvm::append_range(arguments, setup.flags.macros);
  if (setup.hasPreamble) add(arguments, {"-include-pch", folders::kPreamble});
  add(arguments, {"-iquote", folders::kQuoted});
  addEach(arguments, "-I", setup.flags.includeDirs);
  add(arguments, {"-I", folders::kAngled});
  addEach(arguments, "-include", setup.flags.forcedIncludes);
  addEach(arguments, "-isystem", setup.flags.systemDirs);
  add(arguments, {"-isystem", folders::kPreferred});
  const std::vector<std::string> ofCxx = setup.installation.cxxLibraryDirs(setup.language);
  for (const std::string& folder : setup.installation.includeDirs(setup.language))
    if (!setup.hidesCxxLibrary || !llvm::is_contained(ofCxx, folder))
      add(arguments, {"-isystem", folder});
  add(arguments, {"-isystem", folders::kFallback});
  return arguments;
}

std::unique_ptr<clang::CompilerInstance> makeCompiler(const Setup& setup, SourceView& view,
                                                      clang::DiagnosticConsumer& diagnostics) {
  Arguments all = compilerArguments(setup);
  all.push_back(setup.mainFile);
  clang::DiagnosticOptions options;
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::CompilerInvocation::CreateFromArgs(
      *invocation, pointers(all),
      *clang::CompilerInstance::createDiagnostics(view, options, &diagnostics, false));
  invocation->getLangOpts().PCHInstantiateTemplates = true;
  invocation->getLangOpts().GPUAllowDeviceInit = true;
  // Makes `#pragma once` count in the main file, which its own includes may include again.
  invocation->getLangOpts().IsHeaderFile = true;
  // Preambles are checked when they are loaded, and include folders are meant to differ.
  clang::PreprocessorOptions& preprocessor = invocation->getPreprocessorOpts();
  preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  preprocessor.AllowPCHWithCompilerErrors = true;
  // `#pragma clang __debug` can crash or hang the compiler on purpose.
  preprocessor.DisablePragmaDebugCrash = true;

  auto compiler = std::make_unique<clang::CompilerInstance>(std::move(invocation));
  compiler->setVirtualFileSystem(&view);
  compiler->createDiagnostics(&diagnostics, false);
  compiler->getDiagnostics().setFatalsAsError(true);
  return compiler;
}

}  // namespace widthlint
