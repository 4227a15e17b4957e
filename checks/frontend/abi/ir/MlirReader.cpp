// Reads just the signatures: MLIR's own parser would bring in every dialect that a module uses.

#include "checks/frontend/abi/ir/Consumer.h"
#include "checks/frontend/abi/ir/IrLayout.h"
#include "checks/frontend/abi/ir/MlirTokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"

namespace widthlint {
namespace {

/// Keeps the recursion within the stack, whatever the module holds.
constexpr unsigned kDeepestType = 64;
/// LLVM keeps an address space in 24 bits.
constexpr unsigned kAddressSpaces = 1U << 24;

/// Methods that parse return null or false after a failure, and the first failure is kept.
class MlirReader {
 public:
  MlirReader(llvm::MemoryBufferRef module, std::vector<MlirToken> tokens)
      : module_(module), tokens_(std::move(tokens)) {}

  llvm::Expected<std::vector<Signature>> read() {
    std::vector<Signature> signatures;
    while (!atEnd() && !failure_) {
      const llvm::StringRef word = take();
      if (word.starts_with("!") && accept("=")) {
        aliases_[word] = {.start = position_};
      } else if (word == "llvm.data_layout" && accept("=")) {
        readDataLayout();
      } else if (word == "llvm.func") {
        readFunction(signatures);
      } else if (word == "\"llvm.func\"") {
        fail("it is in the generic form; print it in the custom form, for example with mlir-opt");
      }
    }
    if (failure_) return mlirError(module_, failure_->first, failure_->second);
    return signatures;
  }

 private:
  /// Read on first use, since a module may alias types of other dialects too.
  struct Alias {
    size_t start = 0;
    llvm::Type* type = nullptr;
  };

  llvm::StringRef peek() const { return tokens_[position_].text; }

  bool atEnd() const { return position_ + 1 == tokens_.size(); }

  llvm::StringRef take() { return tokens_[atEnd() ? position_ : position_++].text; }

  bool accept(llvm::StringRef text) {
    if (peek() != text) return false;
    take();
    return true;
  }

  std::nullptr_t fail(const llvm::Twine& why) {
    if (!failure_) failure_.emplace(tokens_[position_], why.str());
    return nullptr;
  }

  std::nullptr_t failExpecting(const llvm::Twine& what) {
    if (atEnd()) return fail("expected " + what + ", but the file ends");
    return fail("expected " + what + ", found '" + peek().take_front(40) + "'");
  }

  bool expect(llvm::StringRef text) {
    if (accept(text)) return true;
    failExpecting("'" + text + "'");
    return false;
  }

  void skipGroup(llvm::StringRef opener) {
    if (peek() == opener) position_ = tokens_[position_].closer + 1;
  }

  /// From the token at `start` to the last one taken.
  Site siteFrom(size_t start) const {
    const MlirToken& last = tokens_[std::max(position_, start + 1) - 1];
    return {module_.getBufferIdentifier().str(), tokens_[start].line, tokens_[start].column,
            last.line, last.column + static_cast<unsigned>(last.text.size())};
  }

  void readDataLayout() {
    const llvm::StringRef text = peek().trim('"');
    if (text.empty()) return;
    if (auto parsed = llvm::DataLayout::parse(text)) {
      dataLayout_ = *parsed;
    } else {
      fail("bad data layout: " + llvm::toString(parsed.takeError()));
    }
  }

  void readFunction(std::vector<Signature>& signatures) {
    // Linkage, visibility and calling convention come before the name.
    while (!atEnd() && llvm::isAlpha(peek().front())) take();
    if (!peek().starts_with("@")) {
      failExpecting("a function name");
      return;
    }
    const llvm::StringRef name = take().drop_front().trim('"');
    if (!name.contains(kCInterfaceMarker)) return;
    const Site site = siteFrom(position_ - 1);

    std::vector<IrSlot> parameters;
    bool needsBody = false;
    if (!expect("(")) return;
    while (!failure_ && !accept(")")) {
      if (!parameters.empty()) expect(",");
      if (peek().starts_with("%")) {
        needsBody = true;
        take();
        expect(":");
      }
      parameters.push_back(readSlot(/*annotated=*/true));
    }
    const IrSlot result = readResult();
    if (needsBody) expectBody();
    if (!failure_) signatures.push_back(irSignature(name, site, parameters, result, dataLayout_));
  }

  IrSlot readSlot(bool annotated) {
    const size_t start = position_;
    llvm::Type* type = readType(0);
    IrSlot slot{type, siteFrom(start)};
    if (annotated) {
      skipGroup("{");
      if (accept("loc")) skipGroup("(");
    }
    return slot;
  }

  IrSlot readResult() {
    if (!accept("->") || accept("!llvm.void")) return {};
    if (!accept("(")) return readSlot(/*annotated=*/false);
    if (accept(")")) return {};
    IrSlot result = readSlot(/*annotated=*/true);
    expect(")");
    return result;
  }

  void expectBody() {
    while (accept("vscale_range") || accept("comdat")) skipGroup("(");
    if (accept("attributes")) skipGroup("{");
    expect("{");
  }

  llvm::Type* readType(unsigned depth) {
    if (failure_) return nullptr;
    if (depth > kDeepestType) return fail("this type is nested too deeply");
    if (const auto alias = aliases_.find(peek()); alias != aliases_.end())
      return readAlias(alias->second, depth);
    llvm::StringRef name = peek();
    name.consume_front("!llvm.");
    if (llvm::Type* scalar = scalarNamed(name)) {
      take();
      return scalar;
    }
    if (name != "ptr" && name != "struct" && name != "array" && name != "vector")
      return failExpecting("a type of the LLVM dialect");
    take();
    if (name == "ptr" && peek() != "<") return llvm::PointerType::get(context_, 0);
    if (!expect("<")) return nullptr;
    llvm::Type* type = name == "ptr"      ? readPointer(depth)
                       : name == "struct" ? readStruct(depth)
                                          : readSequence(name == "vector", depth);
    return type && expect(">") ? type : nullptr;
  }

  llvm::Type* readAlias(Alias& alias, unsigned depth) {
    take();
    if (!alias.type) {
      const size_t resume = std::exchange(position_, alias.start);
      alias.type = readType(depth + 1);
      position_ = resume;
    }
    return alias.type;
  }

  llvm::Type* scalarNamed(llvm::StringRef name) {
    if (name == "f16") return llvm::Type::getHalfTy(context_);
    if (name == "bf16") return llvm::Type::getBFloatTy(context_);
    if (name == "f32") return llvm::Type::getFloatTy(context_);
    if (name == "f64") return llvm::Type::getDoubleTy(context_);
    if (name == "f80") return llvm::Type::getX86_FP80Ty(context_);
    if (name == "f128") return llvm::Type::getFP128Ty(context_);
    unsigned bits = 0;
    if (!name.consume_front("i") || name.getAsInteger(10, bits) || bits == 0 ||
        bits > llvm::IntegerType::MAX_INT_BITS)
      return nullptr;
    return llvm::IntegerType::get(context_, bits);
  }

  /// `ptr<1>`, or with a pointee as in older modules: `ptr<f32>`, `ptr<f32, 1>`.
  llvm::Type* readPointer(unsigned depth) {
    if (!atEnd() && !llvm::isDigit(peek().front())) {
      if (!readType(depth + 1)) return nullptr;
      if (!accept(",")) return llvm::PointerType::get(context_, 0);
    }
    unsigned space = 0;
    if (peek().getAsInteger(10, space) || space >= kAddressSpaces)
      return failExpecting("an address space");
    take();
    return llvm::PointerType::get(context_, space);
  }

  llvm::Type* readStruct(unsigned depth) {
    if (peek().starts_with("\"")) {
      take();
      if (!accept(",") || accept("opaque")) return llvm::StructType::create(context_);
    }
    const bool packed = accept("packed");
    if (!expect("(")) return nullptr;
    std::vector<llvm::Type*> elements;
    while (!accept(")")) {
      if (!elements.empty() && !expect(",")) return nullptr;
      elements.push_back(readType(depth + 1));
      if (!elements.back()) return nullptr;
    }
    return llvm::StructType::get(context_, elements, packed);
  }

  /// `4 x i32`, with or without the spaces.
  llvm::Type* readSequence(bool isVector, unsigned depth) {
    uint64_t count = 0;
    llvm::StringRef rest = peek();
    if (rest.consumeInteger(10, count)) return failExpecting("a length");
    if (rest.empty()) {
      take();
      rest = peek();
    }
    if (!rest.consume_front("x")) return failExpecting("'x'");
    if (rest.empty()) {
      take();
    } else {
      tokens_[position_].text = rest;
    }
    llvm::Type* element = readType(depth + 1);
    if (!element) return nullptr;
    if (!isVector) return llvm::ArrayType::get(element, count);
    if (count == 0 || count > kMostLeaves || !llvm::VectorType::isValidElementType(element))
      return fail("no such vector type exists");
    return llvm::FixedVectorType::get(element, count);
  }

  llvm::MemoryBufferRef module_;
  std::vector<MlirToken> tokens_;
  size_t position_ = 0;
  std::optional<std::pair<MlirToken, std::string>> failure_;
  llvm::StringMap<Alias> aliases_;
  llvm::LLVMContext context_;
  llvm::DataLayout dataLayout_{kHostDataLayout};
};

}  // namespace

llvm::Expected<std::vector<Signature>> readMlirConsumer(llvm::MemoryBufferRef module) {
  auto tokens = tokenizeMlir(module);
  if (!tokens) return tokens.takeError();
  return MlirReader(module, std::move(*tokens)).read();
}

}  // namespace widthlint
