#include "driver/parse/KernelStrings.h"

#include "checks/engine/AnalyzeTriton.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using strings::KernelString;

Language languageOf(strings::Dialect dialect) {
  switch (dialect) {
    case strings::Dialect::Cuda: return Language::Cuda;
    case strings::Dialect::OpenCl: return Language::OpenCl;
    case strings::Dialect::Metal: return Language::Metal;
  }
  llvm_unreachable("every dialect is listed");
}

/// Whether the host's language gives the edit's text the meaning that it has in the mirror.
bool fitsString(const Edit& edit, const KernelString& kernel, StringRef source, StringRef mirror) {
  const auto holds = [&](const strings::Literal& literal) {
    return literal.begin <= edit.offset && edit.offset + edit.length <= literal.end &&
           (literal.isMultiline || !StringRef(edit.replacement).contains('\n')) &&
           StringRef(edit.replacement)
                   .find_first_of(literal.format == strings::Literal::Format::None
                                      ? "\"'\\"
                                      : "\"'\\{}%") == StringRef::npos;
  };
  return llvm::any_of(kernel.literals, holds) &&
         source.substr(edit.offset, edit.length) == mirror.substr(edit.offset, edit.length);
}

void dropEditsOutside(const KernelString& kernel, const ParseRequest& host, StringRef mirror,
                      Fragment& fragment) {
  const auto fits = [&](const Edit& edit) {
    return edit.file != host.setup.mainFile || fitsString(edit, kernel, host.text, mirror);
  };
  for (Function& function : fragment.functions) {
    if (!function.outcome) continue;
    for (Candidate& fault : function.outcome->faults) {
      Finding& finding = fault.finding;
      if (!llvm::all_of(finding.guard, fits)) finding.guard.clear();
      if (!finding.fix || llvm::all_of(finding.fix->edits, fits)) continue;
      finding.fix.reset();
      finding.noFixBecause = "the edit cannot be written into the string";
    }
  }
}

void merge(UnitAnalysis part, UnitAnalysis& unit) {
  FileStatus& file = unit.report.file;
  const FileStatus& added = part.report.file;
  for (const auto count :
       {&FileStatus::functionsSeen, &FileStatus::functionsAnalyzed, &FileStatus::kernelsSeen,
        &FileStatus::kernelsAnalyzed, &FileStatus::compilerErrors})
    file.*count += added.*count;
  for (Gap gap : added.gaps) {
    // The rest of the file stands.
    if (gap.kind == GapKind::Failed) gap.kind = GapKind::Syntax;
    file.addGap(std::move(gap));
  }
  std::ranges::move(part.fragment.functions, std::back_inserter(unit.fragment.functions));
  unit.fragment.followed.merge(part.fragment.followed);
}

UnitAnalysis analyze(const KernelString& kernel, const ParseRequest& host,
                     const Settings& settings) {
  const strings::Mirror mirror = strings::mirrorOf(host.text, kernel.literals);
  Setup setup{
      .mainFile = host.setup.mainFile,
      .language = languageOf(kernel.dialect),
      .flags = {.includeDirs = host.setup.flags.includeDirs, .forcedIncludes = kernel.headers},
      .installation = host.setup.installation,
      .isInString = true,
      .insertions = kernel.insertions};
  UnitAnalysis unit;
  Effort effort;
  llvm::Expected<Gaps> gaps =
      parse({std::move(setup), mirror.text, /*mayGuessFlags=*/true, host.project, host.preambles,
             host.accesses},
            [&](clang::ASTContext& context, const Variant& variant) {
              if (variant.isFirst && variant.mayHaveOthers) effort.repeats.emplace();
              addPass(analyzeAst(context, settings, effort, variant.lines), variant, unit);
            });
  FileStatus& file = unit.report.file;
  file.path = host.setup.mainFile;
  if (gaps)
    accountFor(*gaps, file, /*takesFlags=*/false);
  else
    file.addGap({GapKind::Syntax, file.path, kernel.line,
                 "a kernel in a string was not read: " + llvm::toString(gaps.takeError())});
  dropEditsOutside(kernel, host, mirror.text, unit.fragment);
  return unit;
}

}  // namespace

void addEmbeddedKernels(const strings::EmbeddedKernels& kernels, const ParseRequest& host,
                        const Settings& settings, UnitAnalysis& unit) {
  for (const Gap& gap : kernels.gaps) unit.report.file.addGap(gap);
  unit.report.file.kernelsSeen += kernels.unreadKernels;
  for (const KernelString& kernel : kernels.readable) merge(analyze(kernel, host, settings), unit);
}

AnalyzedFile analyzePython(const std::string& path, const Settings& settings) {
  TritonAnalysis result = analyzeTriton(path, settings);
  Accesses accesses{.read = {result.dependencies.begin(), result.dependencies.end()}};
  accesses.read.insert(path);
  // No build names include folders for a string, so its headers are looked for beside the file.
  const ProjectIndex project(llvm::sys::path::parent_path(path).str());
  Preambles preambles(std::nullopt);
  Setup setup{.mainFile = path};
  if (!result.embedded.readable.empty()) {
    setup.installation = Installation::ofCompiler();
    setup.installation.trust();
  }
  addEmbeddedKernels(
      result.embedded,
      {std::move(setup), result.source, /*mayGuessFlags=*/true, project, preambles, accesses},
      settings, result.unit);
  return {std::move(result.unit),
          {{accesses.read.begin(), accesses.read.end()},
           {accesses.missed.begin(), accesses.missed.end()}}};
}

}  // namespace widthlint
