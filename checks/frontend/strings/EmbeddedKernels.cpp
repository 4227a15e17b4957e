#include "checks/frontend/strings/EmbeddedKernels.h"

#include "checks/config/Words.h"
#include "checks/frontend/triton/python/Module.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint::strings {
namespace {

using llvm::StringRef;
using python::Node;
using python::Syntax;
using Words = std::initializer_list<StringRef>;

constexpr const char* kAssembled =
    "holds a kernel in a string that is put together at run time, which is not analyzed";

constexpr const char* kKernelHead = "__attribute__ ( ( global ) ) void ";

/// These compile the text that they are given.
constexpr StringRef kLoaders[] = {"RawKernel", "RawModule", "SourceModule"};

struct Compiler {
  StringRef decorator;
  StringRef name;
  StringRef sign;  ///< A file that uses it has this text.
};

constexpr Compiler kOtherCompilers[] = {
    {"numba.cuda.jit", "Numba", "numba"},
    {"numba.hip.jit", "Numba", "numba"},
    {"warp.kernel", "Warp", "import warp"},
    {"warp.kernel", "Warp", "from warp "},
    {"tilelang.jit", "TileLang", "tilelang"},
    {"tilelang.language.prim_func", "TileLang", "tilelang"},
    {"tvm.script.tir.prim_func", "TVMScript", "prim_func"},
    {"taichi.kernel", "Taichi", "taichi"},
    {"cupyx.jit.rawkernel", "CuPy JIT", "rawkernel"},
    {"cuda.tile.kernel", "cuTile", "cuda.tile"},
    {"helion.kernel", "Helion", "helion"},
    {"jax.experimental.pallas.pallas_call", "Pallas", "pallas_call"},
    {"mlx.core.fast.metal_kernel", "MLX", "metal_kernel"},
    {"mlx.core.fast.cuda_kernel", "MLX", "fast.cuda_kernel"},
    {"pycuda.elementwise.ElementwiseKernel", "PyCUDA", "ElementwiseKernel"},
    {"pyopencl.elementwise.ElementwiseKernel", "PyOpenCL", "ElementwiseKernel"},
};

bool mentions(StringRef text, Words words) {
  return llvm::any_of(words, [&](StringRef word) { return text.contains(word); });
}

size_t countHeads(StringRef text) {
  if (!text.contains("void")) return 0;
  return text.count("__global__") + text.count("[[kernel") +
         std::max(text.count("__kernel"), text.count("kernel void "));
}

bool readsPosition(StringRef text) {
  return mentions(text, {"blockIdx.", "get_global_id(", "get_group_id(", "position_in_grid"});
}

/// `(float* x, int n) { ... blockIdx.x ... }`
bool startsAtParameters(StringRef text) {
  text = text.trim();
  return text.starts_with('(') && text.ends_with('}') && text.contains("blockIdx.") &&
         text.split(')').second.ltrim().starts_with('{');
}

std::string contentOf(StringRef source, llvm::ArrayRef<Literal> literals) {
  std::string text;
  for (const Literal& literal : literals) text += literal.in(source);
  return text;
}

/// Sorts a file's strings into those that can be parsed and those that cannot.
class Collector {
 public:
  Collector(const std::string& path, StringRef source) : path_(path), source_(source) {}

  /// `own` are the literals of the expression itself, and `all` add those that it names. `name` is
  /// for a kernel whose text gives it none.
  void add(const Literals& own, Literals all, StringRef name = "kernel") {
    const std::string content = contentOf(source_, own);
    const StringRef text = content;
    const size_t heads = text.contains('(') && text.contains('{') ? countHeads(text) : 0;
    const bool computes = text.contains(';') && mentions(text, {"=", "["}) && readsPosition(text) &&
                          !text.contains("printf");
    const bool isShader = text.contains(';') && isComputeShader(text);
    if (text.contains("def ") && text.contains("jit") && mentions(text, {"tl.load(", "tl.store("}))
      return found.addUnread(path_, lineOf(own.front().begin),
                             "holds Triton in a string, which is not analyzed");
    if (heads == 0 && !computes && !isShader) return;
    const unsigned line = lineOf(own.front().begin);
    if (isShader) return found.addUnread(path_, line, "holds a shader, which is not analyzed");
    const std::string whole = contentOf(source_, all);
    KernelString kernel{.literals = std::move(all), .line = line};
    // A helper puts `__global__ void name` before such a string.
    const bool lacksHead = heads == 0 && whole.size() == text.size() && startsAtParameters(text);
    if (lacksHead)
      kernel.insertions = {{own.front().begin, kKernelHead + name.str()}};
    else if (mentions(whole, {"[[", "metal_stdlib"}) &&
             !mentions(whole, {"__global", "__device__"}))
      kernel.dialect = Dialect::Metal;
    else if (!mentions(whole, {"__global__", "__device__"}))
      kernel.dialect = Dialect::OpenCl;
    else if (mentions(whole, {"torch::", "at::Tensor"}))
      kernel.headers = {"torch/types.h"};
    if ((heads > 0 || lacksHead || text.contains("__device__")) && addIfWhole(std::move(kernel)))
      return;
    // The later parts of one kernel are no further kernels.
    if (heads > 0 || found.gaps.empty())
      found.addUnread(path_, line, kAssembled, std::max<size_t>(heads, 1));
  }

  bool addIfWhole(KernelString kernel) {
    const auto notAfter = [](const Literal& a, const Literal& b) { return a.begin >= b.begin; };
    if (std::ranges::adjacent_find(kernel.literals, notAfter) != kernel.literals.end() ||
        !mirrorOf(source_, kernel.literals).isWhole)
      return false;
    found.readable.push_back(std::move(kernel));
    return true;
  }

  EmbeddedKernels found;

 private:
  unsigned lineOf(size_t offset) {
    if (lineStarts_.empty())
      for (const StringRef line : llvm::split(source_, '\n'))
        lineStarts_.push_back(line.data() - source_.data());
    return llvm::upper_bound(lineStarts_, offset) - lineStarts_.begin();
  }

  std::vector<size_t> lineStarts_;
  const std::string& path_;
  StringRef source_;
};

/// The text of an expression, as far as it is written in the file.
struct Text {
  Literals own;
  Literals all;
  bool isOpen = false;  ///< Unknown text follows.
  bool isExact = true;
};

class PythonFinder {
 public:
  explicit PythonFinder(const python::Module& module)
      : module_(module), collector_(module.path(), module.source()) {
    python::walk(module.tree(), [&](const Node& node) {
      if (node.is(Syntax::Assign) && node[0][0].is(Syntax::Name))
        assignments_[node[0][0].text].push_back(&node[1]);
      if (node.is(Syntax::AugAssign)) extended_.insert(node[0].text);
      if (node.is(Syntax::Binary) && node.text == "Mod" && node[0].is(Syntax::Name))
        formats_[node[0].text] = Literal::Format::Percent;
      if (node.is(Syntax::Attribute) && node.text == "format" && node[0].is(Syntax::Name))
        formats_[node[0].text] = Literal::Format::Braces;
      return true;
    });
  }

  EmbeddedKernels run() && {
    python::walk(module_.tree(), [&](const Node& node) { return visit(node); });
    // Source that is read from a file of CUDA is analyzed there.
    if (firstCompilation_ && collector_.found.readable.empty() && collector_.found.gaps.empty() &&
        !mentions(module_.source(), {".cu'", ".cu\"", ".cuh"}))
      collector_.found.addUnread(module_.path(), firstCompilation_->begin.line, kAssembled);
    // A string that others include is analyzed with them.
    std::erase_if(collector_.found.readable, [&](const KernelString& kernel) {
      return kernel.insertions.empty() && included_.contains(kernel.literals.back().begin);
    });
    return std::move(collector_.found);
  }

 private:
  bool visit(const Node& node) {
    // A docstring.
    if (node.is(Syntax::Block) && node[0].children.size() == 1 && node[0][0].is(Syntax::String))
      return false;
    if (node.is(Syntax::Function))
      for (const Node& decorator : node[2].children)
        if (addIfForeign(decorator.is(Syntax::Call) ? decorator[0] : decorator, node)) return false;
    if (node.is(Syntax::Call) && addIfForeign(node[0], node)) return false;
    if (node.is(Syntax::Call) && isOneOf(node[0], {"ElementwiseKernel", "ReductionKernel"})) {
      addCuPyKernel(node);
      return false;
    }
    if (node.is(Syntax::Call) && !firstCompilation_ && llvm::is_contained(kLoaders, node[0].text))
      firstCompilation_ = &node;
    const bool isNamed = node.is(Syntax::Assign) && node[0][0].is(Syntax::Name);
    Text text;
    read(isNamed ? node[1] : node,
         isNamed ? formats_.lookup(node[0][0].text) : Literal::Format::None, true, text);
    if (text.own.empty()) return true;
    const size_t before = collector_.found.readable.size();
    collector_.add(text.own, text.all, isNamed ? StringRef(node[0][0].text) : "kernel");
    if (collector_.found.readable.size() > before) noteIncluded(text.all, text.own);
    return false;
  }

  static bool isOneOf(const Node& name, Words words) {
    return llvm::is_contained(words, name.text);
  }

  void noteIncluded(const Literals& all, const Literals& own) {
    for (const Literal& literal : all)
      if (!llvm::is_contained(llvm::map_range(own, std::mem_fn(&Literal::begin)), literal.begin))
        included_.insert(literal.begin);
  }

  /// The last value that was assigned above the use, unless something adds to it.
  const Node* valueOf(const Node& name) const {
    const auto assigned = assignments_.find(name.text);
    if (assigned == assignments_.end() || extended_.contains(name.text)) return nullptr;
    const Node* last = nullptr;
    for (const Node* value : assigned->second)
      if (value->end.line < name.begin.line) last = value;
    return last;
  }

  void read(const Node& node, Literal::Format format, bool isOwn, Text& text) {
    // A name that doubles itself again and again is no program.
    constexpr size_t kMostLiterals = 4096;
    const bool isCall = node.is(Syntax::Call);
    const Node* value = node.is(Syntax::Name) ? valueOf(node) : nullptr;
    if (node.is(Syntax::Binary) && node.text == "Add") {
      read(node[0], format, isOwn, text);
      read(node[1], format, isOwn, text);
    } else if (node.is(Syntax::Binary) && node.text == "Mod") {
      read(node[0], Literal::Format::Percent, isOwn, text);
    } else if (isCall && node[0].is(Syntax::Attribute) &&
               isOneOf(node[0], {"format", "substitute", "safe_substitute", "strip"})) {
      read(node[0][0], node[0].text == "format" ? Literal::Format::Braces : format, isOwn, text);
    } else if (isCall && isOneOf(node[0], {"Template", "dedent"}) && !node[1].children.empty()) {
      read(node[1][0], format, isOwn, text);
    } else if (value && (isOwn || ++steps_ < kMostLiterals)) {
      if (isOwn) steps_ = 0;
      read(*value, format, false, text);
    } else {
      append(node, format, isOwn, text);
    }
  }

  void append(const Node& node, Literal::Format format, bool isOwn, Text& text) const {
    Literals literals;
    if (node.is(Syntax::String) || (node.is(Syntax::Other) && node.begin.line != 0))
      literals = literalsOfPython(module_.source(), module_.offsetOf(node.begin),
                                  module_.offsetOf(node.end));
    text.isOpen |= literals.empty();
    text.isExact &= !literals.empty();
    for (Literal literal : literals) {
      // A helper may format it, and doubled braces then give that away.
      const StringRef content = literal.in(module_.source());
      const bool isDoubled =
          mentions(content, {"{{\n", "{{\r"}) && content.count("{\n") + content.count("{\r") ==
                                                     content.count("{{\n") + content.count("{{\r");
      if (literal.format == Literal::Format::None)
        literal.format = isDoubled ? Literal::Format::Braces : format;
      literal.followsHole = std::exchange(text.isOpen, false);
      text.all.push_back(literal);
      if (isOwn) text.own.push_back(literal);
    }
  }

  Text argumentOf(const Node& call, size_t position, StringRef keyword) {
    Text text;
    const auto named = std::ranges::find(call[2].children, keyword, &Node::text);
    if (position < call[1].children.size())
      read(call[1][position], Literal::Format::None, true, text);
    else if (named != call[2].children.end())
      read((*named)[0], Literal::Format::None, true, text);
    return text;
  }

  /// `T x, raw int32 y` as the head of a function. Nothing if that is not what the text says.
  static std::optional<std::string> headFor(StringRef parameters, StringRef name) {
    std::set<std::string> types;
    std::string list = "CIndexer _ind";
    for (const StringRef parameter : llvm::split(parameters, ',')) {
      llvm::SmallVector<StringRef> words;
      llvm::SplitString(parameter, words);
      if (words.empty()) continue;
      const auto isName = [](StringRef word) { return llvm::all_of(word, isWordLetter); };
      if (words.size() < 2 || !llvm::all_of(words, isName)) return std::nullopt;
      const std::string type = words.end()[-2].str();
      if (type.size() == 1) types.insert("class " + type);
      list +=
          " , " + (words[0] == "raw" ? "CArray < " + type + " >" : type) + " " + words.back().str();
    }
    const bool isNamed =
        !name.empty() && llvm::isAlpha(name[0]) && llvm::all_of(name, isWordLetter);
    return (types.empty() ? "" : "template < " + llvm::join(types, " , ") + " > ") + kKernelHead +
           (isNamed ? name.str() : "elementwise") + " ( " + list + " )";
  }

  /// CuPy runs the operation for each `i` below the size of the arguments that are not `raw`.
  void addCuPyKernel(const Node& call) {
    const StringRef source = module_.source();
    const Text inputs = argumentOf(call, 0, "in_params");
    const Text outputs = argumentOf(call, 1, "out_params");
    const std::string parameters =
        contentOf(source, inputs.all) + "," + contentOf(source, outputs.all);
    const std::optional<std::string> head =
        headFor(parameters, contentOf(source, argumentOf(call, 3, "name").all));
    const bool isKnown = head && inputs.isExact && outputs.isExact;
    const auto leaveUnread = [&](const std::string& what) {
      collector_.found.addUnread(module_.path(), call.begin.line, what);
    };
    if (call[0].text == "ReductionKernel") {
      // Without such an argument, only CuPy's own code computes addresses.
      if (!isKnown || StringRef(parameters).contains("raw "))
        leaveUnread("holds a reduction that indexes its arguments, which is not analyzed");
      return;
    }
    const Text operation = argumentOf(call, 2, "operation");
    const auto isSurrounding = [](const Node& each) {
      return isOneOf(each, {"loop_prep", "after_loop"});
    };
    if (!isKnown || !operation.isExact || operation.all.empty() ||
        llvm::any_of(call[2].children, isSurrounding))
      return leaveUnread(kAssembled);
    KernelString kernel{
        .literals = argumentOf(call, SIZE_MAX, "preamble").all,
        .insertions = {{operation.all.front().begin,
                        *head + " { const ptrdiff_t i = _ind . __wl_position ( ) ; {"},
                       {operation.all.back().end, "; } }"}},
        .headers = {"cupy/carray.cuh"},
        .line = call.begin.line};
    llvm::append_range(kernel.literals, operation.all);
    std::ranges::sort(kernel.literals, {}, &Literal::begin);
    const Mirror body = mirrorOf(source, operation.all);
    const Literals parts = kernel.literals;
    if (body.hasHoles || !collector_.addIfWhole(std::move(kernel))) return leaveUnread(kAssembled);
    noteIncluded(parts, {});
  }

  /// `cuda.jit` with its first name spelled as it was imported.
  std::string dottedName(const Node& node) const {
    if (node.is(Syntax::Attribute)) return dottedName(node[0]) + "." + node.text;
    for (const Node* import : module_.imports())
      if (node.is(Syntax::Name) && import->text == node.text)
        return (*import)[0].text + ((*import)[1].text.empty() ? "" : "." + (*import)[1].text);
    return "?";
  }

  bool addIfForeign(const Node& name, const Node& user) {
    const auto isCalled = [&](const Compiler& each) { return each.decorator == dottedName(name); };
    const Compiler* compiler = llvm::find_if(kOtherCompilers, isCalled);
    if (compiler == std::end(kOtherCompilers)) return false;
    collector_.found.addUnread(
        module_.path(), user.begin.line,
        "holds a kernel for " + compiler->name.str() + ", which is not analyzed");
    return true;
  }

  const python::Module& module_;
  Collector collector_;
  llvm::StringMap<std::vector<const Node*>> assignments_;
  llvm::StringMap<Literal::Format> formats_;
  std::set<std::string> extended_;
  std::set<size_t> included_;  ///< Where those literals begin.
  const Node* firstCompilation_ = nullptr;
  size_t steps_ = 0;
};

}  // namespace

void EmbeddedKernels::addUnread(const std::string& path, unsigned line, const std::string& what,
                                unsigned count) {
  unreadKernels += count;
  gaps.push_back({GapKind::Unsupported, path, line,
                  llvm::sys::path::filename(path).str() + ":" + std::to_string(line) + " " + what});
}

bool isComputeShader(StringRef text) {
  return mentions(text, {"local_size_x", "gl_GlobalInvocationID", "gl_WorkGroupID", "@compute",
                         "global_invocation_id", "[numthreads", "SV_DispatchThreadID"});
}

bool mayEmbedKernels(StringRef source) {
  return countHeads(source) > 0 || readsPosition(source) || isComputeShader(source) ||
         mentions(source, {"ReductionKernel", "tl.load(", "tl.store("}) ||
         llvm::any_of(kLoaders, [&](StringRef name) { return source.contains(name); }) ||
         llvm::any_of(kOtherCompilers, [&](const Compiler& each) {
           return source.contains(each.sign) && source.contains(each.decorator.rsplit('.').second);
         });
}

EmbeddedKernels findEmbeddedInC(const std::string& path, StringRef source) {
  Collector collector(path, source);
  for (const Literals& literals : literalsOfC(source)) collector.add(literals, literals);
  return std::move(collector.found);
}

EmbeddedKernels findEmbeddedInPython(const python::Module& module) {
  return mayEmbedKernels(module.source()) ? PythonFinder(module).run() : EmbeddedKernels{};
}

}  // namespace widthlint::strings
