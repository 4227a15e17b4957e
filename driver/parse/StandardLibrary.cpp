#include "driver/parse/StandardLibrary.h"

#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/SourceView.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint {
namespace {

using llvm::StringRef;

constexpr StringRef kTraits =
    "cstddef cstdint type_traits limits utility initializer_list new version concepts exception";
constexpr StringRef kWrappersOfC =
    "cassert cctype cerrno cfenv cfloat cinttypes climits clocale csetjmp csignal cstdarg cstdbool "
    "cstdio cstdlib cstring ctime cwchar cwctype";
constexpr StringRef kCovered =
    "algorithm array atomic chrono complex condition_variable deque fstream functional future "
    "iomanip ios iosfwd iostream istream iterator list map memory mutex numeric optional ostream "
    "queue random set shared_mutex sstream stack stdexcept string string_view thread tuple "
    "typeinfo unordered_map unordered_set variant vector";

bool isAmong(StringRef word, StringRef words) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

std::string folder() { return joinPath(folders::kBuiltIn, "std"); }

std::string include(StringRef part) { return includeLine(joinPath(folder(), part)); }

bool isInStandIn(clang::SourceLocation place, const clang::SourceManager& sources) {
  return place.isValid() && isInside(sources.getFilename(sources.getExpansionLoc(place)), folder());
}

const clang::Decl* declarationIn(const clang::Diagnostic& diagnostic, unsigned argument) {
  const auto pointer = [&] {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang keeps every argument as an integer.
    return reinterpret_cast<const void*>(diagnostic.getRawArg(argument));
  };
  switch (diagnostic.getArgKind(argument)) {
    case clang::DiagnosticsEngine::ak_nameddecl:
      return static_cast<const clang::NamedDecl*>(pointer());
    case clang::DiagnosticsEngine::ak_declcontext:
      return clang::Decl::castFromDeclContext(static_cast<const clang::DeclContext*>(pointer()));
    case clang::DiagnosticsEngine::ak_qualtype: {
      const auto type = clang::QualType::getFromOpaquePtr(pointer());
      return type.isNull()
                 ? nullptr
                 : type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
    }
    default: return nullptr;
  }
}

}  // namespace

std::optional<std::string> smallStandardHeader(StringRef spelling) {
  if (spelling == "cmath" || spelling == "math.h") return include("cmath.h");
  if (spelling == "bit") return include("bit.h");
  if (spelling == "fenv.h") return "#include_next <fenv.h>\n";
  // It has the overloads of `abs`.
  if (spelling == "stdlib.h") return "#include_next <stdlib.h>\n" + include("cmath.h");
  if (isAmong(spelling, kTraits)) return include("traits.h");
  if (isAmong(spelling, kWrappersOfC))
    return llvm::formatv("#include <{0}.h>\n", spelling.drop_front()).str() + include("libc.h");
  return std::nullopt;
}

bool needsWholeCxxStandIn(StringRef spelling, bool isInstalled) {
  return isAmong(spelling, kCovered) ||
         (isInstalled && spelling.find_first_of("./") == StringRef::npos &&
          !smallStandardHeader(spelling));
}

bool mayBlameStandIn(const clang::Diagnostic& diagnostic) {
  if (diagnostic.getLocation().isInvalid()) return false;
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(diagnostic.getLocation());
  // Other libraries lean on details, and the stand-in includes more of C than a file may expect.
  if (isInStandIn(place, sources) ||
      (sources.isInSystemHeader(place) && !isInside(sources.getFilename(place), folders::kVirtual)))
    return true;
  for (unsigned argument = 0; argument < diagnostic.getNumArgs(); ++argument)
    if (const clang::Decl* declaration = declarationIn(diagnostic, argument))
      if (isInStandIn(declaration->getLocation(), sources)) return true;
  return false;
}

}  // namespace widthlint
