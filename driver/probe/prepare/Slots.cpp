#include "driver/probe/prepare/Slots.h"

#include <set>

#include "driver/probe/Marks.h"
#include "driver/probe/kernel/Pruning.h"
#include "driver/probe/runtime/KernelSetup.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {

using namespace clang;
using llvm::formatv;

namespace {

class SlotWriter {
 public:
  SlotWriter(const ASTContext& context, const Chain& chain, std::vector<std::string>& slots)
      : context_(context), slots_(slots) {
    for (const Value& node : chain.nodes)
      if (node.op == Op::Input) named_.insert(node.name);
    if (chain.launch)
      for (const KernelArgument& argument : chain.launch->arguments) named_.insert(argument.name);
  }

  /// `path` is the chain's name for the C++ lvalue `place`.
  void write(QualType type, const std::string& path, const std::string& place) {
    if (const ConstantArrayType* array = context_.getAsConstantArrayType(type))
      return writeArray(*array, path, place);
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record && record->hasDefinition())
      return writeRecord(*record->getDefinition(), path, place);
    addSlot(path, place);
    // The fields of a template's parameter show only in the chain.
    if (!type->isDependentType() || type->isPointerType()) return;
    for (const StringRef name : named_)
      if (name.starts_with(path + ".") && name.find_first_of("[(#") == StringRef::npos)
        addSlot(name.str(), place + name.substr(path.size()).str());
  }

  std::string text;

 private:
  void addSlot(const std::string& path, const std::string& place) {
    if (slots_.size() == kMostSlots) return;
    text +=
        optionalStart() + formatv("\n  set({0}, {1});", place, slots_.size()).str() + optionalEnd();
    slots_.push_back(path);
  }

  void writeRecord(const CXXRecordDecl& record, const std::string& path, const std::string& place) {
    for (const CXXBaseSpecifier& base : record.bases())
      if (base.getType()->isRecordType()) write(base.getType(), path, place);
    for (const FieldDecl* field : record.fields()) {
      const std::string member = field->getIdentifier() ? "." + field->getNameAsString() : "";
      if (!field->isBitField()) write(field->getType(), path + member, place + member);
    }
  }

  /// All elements get one value, and then those that the chain names get their own.
  void writeArray(const ConstantArrayType& array, const std::string& path,
                  const std::string& place) {
    const bool ofRecords = context_.getBaseElementType(&array)->isRecordType();
    if (!ofRecords) addSlot(path + "[]", place);
    for (uint64_t index = 0; index < std::min<uint64_t>(array.getZExtSize(), kMostSlots); ++index) {
      const std::string subscript = formatv("[{0}]", index);
      const auto next = named_.lower_bound(path + subscript);
      if ((next != named_.end() && next->starts_with(path + subscript)) ||
          (ofRecords && index == 0))
        write(array.getElementType(), path + subscript, place + subscript);
    }
  }

  const ASTContext& context_;
  std::vector<std::string>& slots_;
  std::set<std::string> named_;
};

}  // namespace

std::string packerSource(const Code& code, const Instance& instance, const std::string& kernel,
                         const Chain& chain, std::vector<std::string>& slots) {
  SlotWriter writer(code.context(), chain, slots);
  for (const auto [index, parameter] : llvm::enumerate(instance.typed->parameters()))
    if (!parameter->isParameterPack())
      writer.write(parameter->getType().getNonReferenceType(), parameter->getNameAsString(),
                   formatv("arguments.get<{0}>()", index));
  return formatv(
      "\nextern \"C\" __global__ void {2}(widthlint::PackedArguments* packed) {{\n"
      "  using widthlint::set;\n  widthlint::Packer<decltype({0})> arguments(packed);{1}\n}\n",
      kernel, writer.text, kPackKernel);
}

}  // namespace widthlint::probing
