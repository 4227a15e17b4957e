#include "checks/repair/Guards.h"

#include "checks/repair/Idiom.h"
#include "checks/repair/Patch.h"
#include "checks/repair/Scope.h"

namespace widthlint::repair {

using namespace clang;
using llvm::StringRef;

namespace {

bool isOnHost(const FunctionDecl* function) {
  for (; function; function = dyn_cast_or_null<FunctionDecl>(function->getParentFunctionOrMethod()))
    if (isForDevice(function) || function->getLangOpts().OpenCL || function->isConstexpr())
      return false;
  return true;
}

/// Whether a statement may stand at this place under `parent`.
bool isStatementOf(const Stmt* child, const Stmt* parent) {
  if (const auto* choice = dyn_cast<IfStmt>(parent))
    return child == choice->getThen() || (child == choice->getElse() && !isa<IfStmt>(child));
  if (const auto* loop = dyn_cast<ForStmt>(parent)) return child == loop->getBody();
  if (const auto* label = dyn_cast<SwitchCase>(parent)) return child == label->getSubStmt();
  return isa<CompoundStmt>(parent);
}

/// Whether the code runs another instantiation, or sets an index type, with 64 bits.
bool choosesWideType(const Stmt* code, const ASTContext& context) {
  const auto isWide = [&](QualType type) {
    return integerType(type, context).value_or(kInt32).isWide();
  };
  bool found = false;
  forEachStatement(code, [&](const Stmt* statement) {
    if (const auto* name = dyn_cast<DeclRefExpr>(statement))
      for (const TemplateArgumentLoc& written : name->template_arguments())
        found |= written.getArgument().getKind() == TemplateArgument::Type &&
                 isWide(written.getArgument().getAsType());
    if (const auto* group = dyn_cast<DeclStmt>(statement))
      for (const Decl* declaration : group->decls())
        if (const auto* alias = dyn_cast<TypedefNameDecl>(declaration))
          found |= isWide(alias->getUnderlyingType());
  });
  return found;
}

class Finder {
 public:
  explicit Finder(const Source& source) : source_(source) {}

  std::vector<Checkpoint> before(const Program& program, const Sink& sink, ValueId subject) {
    const AstOrigins::Node& step = source_.origins.node(program[subject].origin);
    if (step.statement && step.function && isOnHost(step.function))
      return beforeStep(program, subject, step);
    if (sink.launch == kOnHost || !program.launches[sink.launch].visible) return {};
    std::vector<Checkpoint> found;
    if (auto checkpoint = beforeLaunch(program, program.launches[sink.launch]))
      found.push_back(std::move(*checkpoint));
    return found;
  }

  std::optional<Checkpoint> inDispatch(const Program& program, const Guard& guard) {
    const AstOrigins::Node& test = source_.origins.node(guard.origin);
    if (!test.statement || !test.function || !isOnHost(test.function)) return std::nullopt;
    Path path = pathOf(test.statement, test.function);
    // The test may be one of several that all hold in the 32-bit branch.
    const BinaryOperatorKind joint = guard.negated ? BO_LOr : BO_LAnd;
    const auto isJoint = [&](const Stmt* statement) {
      const auto* logic = dyn_cast<BinaryOperator>(statement);
      return isa<ParenExpr, ImplicitCastExpr, FullExpr>(statement) ||
             (logic && logic->getOpcode() == joint);
    };
    if (!path.empty()) path.pop_back();
    while (!path.empty() && isJoint(path.back())) path.pop_back();
    const auto* choice = path.size() > 1 ? dyn_cast<IfStmt>(path.back()) : nullptr;
    if (!choice || !choice->getCond() || choice->isConstexpr()) return std::nullopt;
    const Stmt* twin = guard.negated ? choice->getThen() : choice->getElse();
    const std::optional<Operation> top = asOperation(choice->getCond()->IgnoreImplicit());
    const std::optional<Span> span = spanOf(choice->getCond()->getSourceRange(), source_);
    // A test that is appended must not become an operand of a weaker operator.
    const bool bindsLoosely =
        top && (top->kind == BO_Comma || BinaryOperator::isAssignmentOp(top->kind) ||
                (top->kind == BO_LOr && joint == BO_LAnd));
    if (!twin || !choosesWideType(twin, source_.context) || !span || span->inMacroBody ||
        isa<ConditionalOperator>(choice->getCond()->IgnoreImplicit()) || bindsLoosely)
      return std::nullopt;
    Checkpoint checkpoint = describe(program, test.function, path);
    checkpoint.write = [this, span = *span, isNegated = guard.negated](const std::string& size,
                                                                       const std::string& limit) {
      return withIncludes(
          {{source_.pathOf(span.file), span.end, 0,
            isNegated ? " || " + size + " > " + limit : " && " + size + " <= " + limit}},
          headersFor(size, limit), span.file);
    };
    return checkpoint;
  }

 private:
  const Path& pathOf(const Stmt* statement, const FunctionDecl* function) {
    const auto [entry, isNew] = paths_.try_emplace({statement, function});
    if (isNew) entry->second = pathTo(statement, function);
    return entry->second;
  }

  /// Where the statement begins, if a check can be written there.
  std::optional<Span> startOf(const Stmt* statement) const {
    const std::optional<Span> span = spanOf(statement->getSourceRange(), source_);
    if (span && !span->inMacroBody) return span;
    // A macro that stands for declarations, or for a loop's head, leaves the rest to its user.
    const SourceLocation begin = statement->getBeginLoc();
    SourceLocation name;
    if (begin.isFileID() ||
        !Lexer::isAtStartOfMacroExpansion(begin, source_.sources, source_.context.getLangOpts(),
                                          &name) ||
        source_.origins.isThirdParty(name))
      return std::nullopt;
    const auto [file, offset] = source_.sources.getDecomposedLoc(name);
    return Span{file, offset, offset};
  }

  /// Cuts `path` after the innermost statement before which a check can go.
  Path toStatement(Path path) const {
    while (path.size() > 1 &&
           !(isStatementOf(path.back(), path[path.size() - 2]) && startOf(path.back())))
      path.pop_back();
    return path.size() > 1 ? path : Path();
  }

  std::vector<Checkpoint> beforeStep(const Program& program, ValueId subject,
                                     const AstOrigins::Node& step) {
    const Path path = toStatement(pathOf(step.statement, step.function));
    std::vector<Checkpoint> found;
    if (path.empty()) return found;
    const auto loop =
        llvm::find_if(path, llvm::IsaPred<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>);
    if (const Path outer = loop < path.end() - 1 ? toStatement({path.begin(), loop + 1}) : Path();
        !outer.empty())
      found.push_back(withCheck(program, step.function, outer));
    found.push_back(withCheck(program, step.function, path));
    if (const auto* expression = dyn_cast<Expr>(step.statement))
      spellOperands(program, subject, expression, Scope(step.function, path, source_),
                    found.back().spelled);
    return found;
  }

  /// What the statement reads is what it would read just before, even from a variable that changes.
  void spellOperands(const Program& program, ValueId id, const Expr* expression, const Scope& scope,
                     Checkpoint::Spellings& spelled) const {
    expression = bare(expression);
    const auto* written = dyn_cast<ExplicitCastExpr>(expression);
    if (program[id].op == Op::Convert)
      return spellOperands(program, program[id].operands[0],
                           written ? written->getSubExprAsWritten() : expression, scope, spelled);
    const std::optional<Operation> operation = asOperation(expression);
    const bool isComputedHere = operation && operandCount(program[id].op) == 2 &&
                                source_.origins.node(program[id].origin).statement == expression;
    if (!isComputedHere || BinaryOperator::isAssignmentOp(operation->kind)) {
      if (!operation) spelled.emplace_back(id, scope.textOf(expression, true));
      return;
    }
    spellOperands(program, program[id].operands[0], operation->left, scope, spelled);
    spellOperands(program, program[id].operands[1], operation->right, scope, spelled);
  }

  /// The call that makes a launch. Behind a forwarding wrapper, that is the call of the wrapper.
  std::optional<Occurrence> callOf(const Program& program, const Launch& launch, Root& root) const {
    const AstOrigins::Node& node = source_.origins.node(launch.origin);
    const auto* call = dyn_cast_or_null<Expr>(node.statement);
    if (!call || !node.function) return std::nullopt;
    root.function = node.function;
    if (patternOf(node.function)->param_empty() ||
        !patternOf(node.function)->parameters().back()->isParameterPack())
      return Occurrence{call, &root};
    std::vector<Occurrence> calls;
    for (const KernelArgument& argument : llvm::ArrayRef(launch.arguments)) {
      const FunctionDecl* kernel = source_.origins.node(program[argument.value].origin).function;
      if (!kernel || !isKernel(kernel) || !calls.empty()) continue;
      llvm::copy_if(
          source_.occurrences().usageOf(kernel).references, std::back_inserter(calls),
          [&](const Occurrence& use) { return declares(asInvocation(use.node)->callee, kernel); });
    }
    return calls.size() == 1 ? std::optional(calls.front()) : std::nullopt;
  }

  static bool declares(const FunctionDecl* a, const FunctionDecl* b) {
    return a->getCanonicalDecl() == b->getCanonicalDecl();
  }

  std::optional<Checkpoint> beforeLaunch(const Program& program, const Launch& launch) {
    Root own;
    const std::optional<Occurrence> site = callOf(program, launch, own);
    const FunctionDecl* function = site ? site->root->function : nullptr;
    if (!function || !isOnHost(function)) return std::nullopt;
    const Path path = toStatement(pathOf(site->node, function));
    if (path.empty()) return std::nullopt;
    Checkpoint checkpoint = withCheck(program, function, path);
    const Scope scope(function, path, source_);
    const std::optional<Invocation> call = asInvocation(site->node);
    if (call && call->callee && isKernel(call->callee))
      for (const auto [parameter, given] : llvm::zip(call->callee->parameters(), call->arguments))
        for (const KernelArgument& argument : launch.arguments)
          if (argument.name == parameter->getNameAsString())
            checkpoint.spelled.emplace_back(argument.value, scope.textOf(given, true));
    const auto* chevrons = dyn_cast<CUDAKernelCallExpr>(site->node);
    const auto* sizes =
        chevrons ? dyn_cast_or_null<CallExpr>(*std::next(chevrons->child_begin())) : nullptr;
    if (sizes && sizes->getNumArgs() >= 2) {
      spellAxes(sizes->getArg(0), launch.grid, scope, checkpoint.spelled);
      spellAxes(sizes->getArg(1), launch.block, scope, checkpoint.spelled);
    }
    return checkpoint;
  }

  void spellAxes(const Expr* given, const std::array<ValueId, 3>& axes, const Scope& scope,
                 Checkpoint::Spellings& spelled) const {
    given = given->IgnoreUnlessSpelledInSource();
    if (!isa<DeclRefExpr>(given) || !given->getType()->isRecordType()) return;
    const std::optional<std::string> name = scope.textOf(given, true);
    for (const auto [axis, field] : llvm::zip(axes, std::array{".x", ".y", ".z"}))
      if (name && axis != kNoValue) spelled.emplace_back(axis, *name + field);
  }

  Checkpoint describe(const Program& program, const FunctionDecl* function,
                      const Path& path) const {
    return {.place = std::to_string(source_.macros.tokenIdOf(path.back()->getBeginLoc())),
            .nameOf = [this, &program, scope = Scope(function, path, source_)](ValueId id) {
              const AstOrigins::Node& node = source_.origins.node(program[id].origin);
              const auto* variable = dyn_cast_or_null<VarDecl>(node.declaration);
              if (variable)
                return valueTypeOf(variable)->isIntegerType() && !variable->getType()->isArrayType()
                           ? scope.nameOf(variable)
                           : std::nullopt;
              const auto* read = dyn_cast_or_null<Expr>(node.statement);
              const bool isSize = program[id].op == Op::Input && isFromCaller(program[id].kind) &&
                                  read && source_.typeOf(read) && !asOperation(bare(read));
              return isSize ? scope.textOf(read, false) : std::nullopt;
            }};
  }

  Checkpoint withCheck(const Program& program, const FunctionDecl* function,
                       const Path& path) const {
    Checkpoint checkpoint = describe(program, function, path);
    checkpoint.write = [this, function, statement = path.back(),
                        isInBlock = isa<CompoundStmt, SwitchCase>(path[path.size() - 2])](
                           const std::string& size, const std::string& limit) {
      return insert(checkOf(size, limit, function, source_), *startOf(statement), isInBlock);
    };
    return checkpoint;
  }

  std::vector<Edit> insert(const Check& check, const Span& statement, bool isInBlock) const {
    const StringRef text = source_.sources.getBufferData(statement.file);
    const std::string path = source_.pathOf(statement.file);
    const StringRef before = text.take_front(statement.begin);
    const StringRef lead = before.substr(before.rfind('\n') + 1);
    const std::string gap = lead.trim().empty() ? (text.detectEOL() + lead).str() : " ";
    std::vector<Edit> edits{{path, statement.begin, 0, check.text + gap}};
    if (!isInBlock) {
      const StringRef after = text.drop_front(statement.end);
      const StringRef head = before.rtrim();
      const bool endsHere = text[statement.end - 1] == ';' || text[statement.end - 1] == '}';
      if (statement.end == statement.begin || !(endsHere || after.ltrim().starts_with(';')) ||
          head.size() == before.size() || head.substr(head.rfind('\n') + 1).contains("//"))
        return {};
      const size_t end = statement.end + (endsHere ? 0 : after.find(';') + 1);
      edits.push_back({path, static_cast<unsigned>(head.size()), 0, " {"});
      edits.push_back({path, static_cast<unsigned>(end), 0, " }"});
    }
    return withIncludes(std::move(edits), check.headers, statement.file);
  }

  std::vector<Edit> withIncludes(std::vector<Edit> edits, llvm::ArrayRef<Header> headers,
                                 FileID file) const {
    for (const Header header : headers)
      if (std::optional<Edit> line = includeOf(header, file, source_))
        edits.push_back(std::move(*line));
    return edits;
  }

  const Source& source_;
  std::map<std::pair<const Stmt*, const FunctionDecl*>, Path> paths_;
};

}  // namespace

Checkpoints checkpointsIn(const Source& source) {
  const auto finder = std::make_shared<Finder>(source);
  return {std::bind_front(&Finder::before, finder), std::bind_front(&Finder::inDispatch, finder)};
}

}  // namespace widthlint::repair
