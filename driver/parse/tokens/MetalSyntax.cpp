#include "driver/parse/tokens/MetalSyntax.h"

#include "checks/frontend/clang/Marks.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Hashing.h"

namespace widthlint {
namespace {

using Index = Outline::Index;
using llvm::StringRef;

bool isAddressSpace(StringRef name) {
  return llvm::is_contained({"device", "constant", "thread", "threadgroup",
                             "threadgroup_imageblock", "ray_data", "object_data"},
                            name);
}

bool isPosition(StringRef name) {
  return name.contains("_position_in_") || name.contains("_index_in_") ||
         (name.contains("_per_") && !name.starts_with("max_")) ||
         name == "thread_execution_width" || name == "grid_size";
}

class Rewriter {
 public:
  Rewriter(const Outline& code, Edits& edits) : code_(code), edits_(edits) {}

  void run() {
    dropRepeatedOverloads();
    for (Index at = 0; at < code_.size(); ++at) {
      if (code_.owner(at) == Owner::StandIn || edits_.isDropped(at)) continue;
      const StringRef name = code_.name(at);
      if (code_.is(at, tok::l_square) && code_.is(at + 1, tok::l_square)) {
        rewriteAttributes(at);
      } else if (isAddressSpace(name)) {
        rewriteAddressSpace(at);
      } else if (llvm::is_contained({"kernel", "vertex", "fragment"}, name) && code_.inHead(at) &&
                 code_.region(at) == Outline::Region::Namespace) {
        edits_.drop(at, at);
        markKernel(at);
      } else if (enclosesName(at)) {
        edits_.drop(at, at);
        edits_.drop(at + 2, at + 2);
      } else if (name == "coherent" && code_.is(at + 1, tok::l_paren)) {
        edits_.drop(at, code_.partner(at + 1));
      }
    }
  }

 private:
  void mark(Index at, const llvm::Twine& name) {
    edits_.insert(at, ("__attribute__ ( ( annotate ( \"" + name + "\" ) ) )").str());
  }

  Index startOf(Index at) const {
    const int id = code_.declarationAt(at);
    return id < 0 ? at : code_.declarations()[id].first;
  }

  void markKernel(Index at) {
    const Index first = startOf(at);
    // An instantiation has the mark of its template.
    if (!code_.is(first, tok::kw_template) || code_.is(first + 1, tok::less)) mark(at, kKernelMark);
  }

  void rewriteAttributes(Index open) {
    const Index close = code_.partner(open);
    edits_.drop(open, close);
    for (Index at = open + 2; at < close; at = code_.after(at)) {
      const StringRef name = code_.name(at);
      if (name == "kernel") markKernel(open);
      if (isPosition(name) && !code_.inHead(open)) mark(open, kBuiltInMark + name);
      // The host gives it a value when it builds a pipeline.
      if (name == "function_constant" && code_.inHead(open)) makeExternal(startOf(open), open);
    }
  }

  void makeExternal(Index first, Index last) {
    edits_.insert(first, "extern");
    for (Index at = first; at < last; ++at)
      if (code_.is(at, tok::kw_static, tok::kw_constexpr)) edits_.drop(at, at);
  }

  /// `typedef void (name)(...)` names the type by which kernels are instantiated. The repairs know
  /// it only without the parentheses.
  bool enclosesName(Index at) const {
    return code_.is(startOf(at), tok::kw_typedef) && code_.is(at - 1, tok::kw_void) &&
           code_.is(at, tok::l_paren) && code_.partner(at) == at + 2 &&
           code_.is(at + 3, tok::l_paren);
  }

  void rewriteAddressSpace(Index at) {
    edits_.drop(at, at);
    Index before = at - 1;
    while (code_.isQualifier(before)) --before;
    const bool isOfMethod = code_.is(before, tok::r_paren) && code_.inHead(at) &&
                            !code_.is(at + 1, tok::identifier) && !code_.isTypeKeyword(at + 1);
    if (code_.name(at) == "constant" && !isOfMethod) edits_.insert(at, "const");
    const bool startsParameter = code_.region(at) == Outline::Region::Parameters &&
                                 !code_.inAngles(at) && code_.is(before, tok::l_paren, tok::comma);
    if (code_.name(at) == "threadgroup" &&
        (startsParameter || (code_.region(at) == Outline::Region::Block &&
                             code_.is(before, tok::semi, tok::l_brace, tok::r_brace))))
      mark(before + 1, kSharedMark);
  }

  /// Functions that differ only in their address spaces would now define each other again.
  void dropRepeatedOverloads() {
    std::set<size_t> seen;
    for (const Outline::Declaration& declaration : code_.declarations()) {
      if (!code_.isProjectCode(declaration.first) ||
          !(declaration.body || code_.is(declaration.last - 1, tok::kw_default)) ||
          !code_.is(declaration.last, tok::r_brace, tok::semi))
        continue;
      llvm::hash_code hash =
          llvm::hash_combine(declaration.parent, code_.namespaceAt(declaration.first));
      for (Index at = declaration.first; at <= declaration.last; ++at) {
        const clang::Token& token = code_[at];
        if (isAddressSpace(code_.name(at)) || token.is(tok::kw_const)) continue;
        hash = llvm::hash_combine(hash, token.getKind(),
                                  token.isLiteral() && token.getLiteralData()
                                      ? StringRef(token.getLiteralData(), token.getLength())
                                      : code_.name(at));
      }
      // The overloads for a constant and a changing object stay apart.
      for (Index at = declaration.first;
           at < (declaration.body ? declaration.body : declaration.last); at = code_.after(at))
        if (code_.is(at, tok::kw_const)) hash = llvm::hash_combine(hash, true);
      if (!seen.insert(hash).second) edits_.drop(declaration.first, declaration.last);
    }
  }

  const Outline& code_;
  Edits& edits_;
};

}  // namespace

void dropHalfSuffixes(Tokens& tokens, clang::Preprocessor& preprocessor) {
  for (clang::Token& token : tokens.all) {
    if (token.isNot(tok::numeric_constant) || !token.getLiteralData()) continue;
    StringRef text(token.getLiteralData(), token.getLength());
    if (text.starts_with_insensitive("0x") ||
        !(text.consume_back_insensitive("h") || text.consume_back_insensitive("bf")))
      continue;
    const clang::SourceLocation place = token.getLocation();
    preprocessor.CreateString(text, token);
    token.setLocation(place);
  }
}

void rewriteMetal(const Outline& code, Edits& edits) { Rewriter(code, edits).run(); }

}  // namespace widthlint
