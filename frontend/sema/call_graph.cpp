// Refuses recursion among the functions that the output would contain.
#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

class CallGraph {
public:
  explicit CallGraph(uint32_t declCount) : marks(declCount, Mark::Unseen) {}

  /// A function on a cycle that `root` reaches, or null. It visits each function once over all calls.
  const Function *findRecursion(const Function &root) {
    if (marks[root.id] != Mark::Unseen)
      return nullptr;
    const Function *recursive = nullptr;
    SmallVector<std::pair<const Function *, size_t>, 16> path{{&root, 0}};
    marks[root.id] = Mark::OnPath;
    while (!path.empty()) {
      auto &[caller, next] = path.back();
      if (next == caller->callees.size()) {
        marks[caller->id] = Mark::Done;
        path.pop_back();
        continue;
      }
      const Function *callee = caller->callees[next++];
      if (marks[callee->id] == Mark::OnPath && !recursive)
        recursive = callee;
      if (marks[callee->id] == Mark::Unseen) {
        marks[callee->id] = Mark::OnPath;
        path.push_back({callee, 0});
      }
    }
    return recursive;
  }

  bool hasVisited(const Function &function) const { return marks[function.id] != Mark::Unseen; }

private:
  enum class Mark : uint8_t { Unseen, OnPath, Done };
  std::vector<Mark> marks;
};

} // namespace

bool Sema::isEntryPoint(const FunctionDecl &function) const {
  if (!function.body)
    return false;
  if (options.isLibrary())
    return function.attr(AttrKind::Shader) != nullptr;
  return function.name == options.entryPoint && !function.parent;
}

void Sema::checkPatchFunction(const Function &entry, const Function &patch) {
  for (auto [from, to] : {std::pair{&entry, &patch}, {&patch, &entry}}) {
    CallGraph graph(context.declCount());
    if (const Function *recursive = graph.findRecursion(*from))
      reportRecursion(*from, *recursive);
    else if (graph.hasVisited(*to))
      error(entry.loc, quote(from->name) + " calls " + quote(to->name) +
                           ", but a hull shader and its patch constant function run apart; move what they "
                           "share to a third function");
  }
}

void Sema::reportRecursion(const Function &root, const Function &recursive) {
  error(recursive.loc, quote(qualifiedName(recursive)) + " is recursive, and " + quote(qualifiedName(root)) +
                           " reaches it; a shader has no call stack, so write a loop");
}

void Sema::checkCallGraph() {
  CallGraph graph(context.declCount());
  for (const FunctionDecl *decl : context.unit.functions) {
    const auto &function = static_cast<const Function &>(*decl);
    bool isExported = options.isLibrary() && function.has(Modifier::Export);
    if (!isExported && !isEntryPoint(function))
      continue;
    if (const Function *recursive = graph.findRecursion(function)) {
      reportRecursion(function, *recursive);
      continue;
    }
    const Attr *patchName = function.attr(AttrKind::PatchConstantFunc);
    const Binding *patch = patchName ? lookup(source.identifier(patchName->args.front().string)) : nullptr;
    if (patch && isa<FunctionDecl>(patch->decl))
      checkPatchFunction(function, static_cast<const Function &>(*patch->decl));
  }
}

} // namespace hlslc::sema
