#include "frontend/sema/declarations/call_graph.h"

#include "frontend/sema/reporter.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::sema {
namespace {

class Search {
public:
  explicit Search(uint32_t declCount) : marks(declCount, Mark::Unseen) {}

  /// A function on a cycle that `root` reaches, or null. It visits each function once over all calls.
  const Function *findRecursion(const Function &root) {
    if (marks[root.id] != Mark::Unseen)
      return nullptr;
    const Function *recursive = nullptr;
    SmallVector<std::pair<const Function *, const CallEdge *>, 16> path{{&root, root.calls}};
    marks[root.id] = Mark::OnPath;
    while (!path.empty()) {
      auto &[caller, next] = path.back();
      if (!next) {
        marks[caller->id] = Mark::Done;
        path.pop_back();
        continue;
      }
      const Function *callee = std::exchange(next, next->next)->callee;
      if (marks[callee->id] == Mark::OnPath && !recursive)
        recursive = callee;
      if (marks[callee->id] == Mark::Unseen) {
        marks[callee->id] = Mark::OnPath;
        path.push_back({callee, callee->calls});
      }
    }
    return recursive;
  }

  bool hasVisited(const Function &function) const { return marks[function.id] != Mark::Unseen; }

private:
  enum class Mark : uint8_t { Unseen, OnPath, Done };
  std::vector<Mark> marks;
};

/// `-exports` lists `f`, `alias=f` or the mangled `?f@...`.
bool isListed(ArrayRef<std::string> exports, StringRef name) {
  for (StringRef flag : exports)
    for (StringRef item : llvm::split(flag, ';')) {
      StringRef function = item.substr(item.find('=') + 1).trim();
      if (function == name || function.split('?').second.split('@').first == name)
        return true;
    }
  return false;
}

} // namespace

void CallGraph::addCall(Function *caller, const Function &callee) {
  const CallEdge *&calls = caller ? caller->calls : callsOfInitializers;
  auto *edge = context.make<CallEdge>();
  *edge = {&callee, calls};
  calls = edge;
}

bool CallGraph::isRoot(const Function &function) const {
  if (isEntryPoint(options, function))
    return true;
  if (!options.isLibrary())
    return false;
  return options.exports.empty() ? context.isExportedByDefault(function)
                                 : isListed(options.exports, function.name);
}

void CallGraph::checkPatchFunction(const Function &entry, const Function &patch) {
  for (auto [from, to] : {std::pair{&entry, &patch}, {&patch, &entry}}) {
    Search search(context.declCount());
    if (const Function *recursive = search.findRecursion(*from))
      reportRecursion(quote(qualifiedName(*from)), *recursive);
    else if (search.hasVisited(*to))
      report.error(entry.loc,
                   quote(from->name) + " calls " + quote(to->name) +
                       ", but a hull shader and its patch constant function run apart; move what they "
                       "share to a third function");
  }
}

void CallGraph::reportRecursion(const Twine &root, const Function &recursive) {
  report.error(recursive.loc, quote(qualifiedName(recursive)) + " is recursive, and " + root +
                                  " reaches it; a shader has no call stack, so write a loop");
}

void CallGraph::checkCallGraph() {
  Search search(context.declCount());
  for (const FunctionDecl *decl : context.unit.functions) {
    const auto &function = static_cast<const Function &>(*decl);
    if (!isRoot(function))
      continue;
    if (const Function *recursive = search.findRecursion(function)) {
      reportRecursion(quote(qualifiedName(function)), *recursive);
    } else if (const Attr *patchName = function.attr(AttrKind::PatchConstantFunc)) {
      for (const FunctionDecl *patch : context.unit.functions)
        if (patch->name == patchName->args.front().string && patch != decl && !patch->thisStruct)
          checkPatchFunction(function, static_cast<const Function &>(*patch));
    }
  }
  for (const CallEdge *call = callsOfInitializers; call; call = call->next)
    if (const Function *recursive = search.findRecursion(*call->callee))
      reportRecursion("an initializer", *recursive);
}

} // namespace hlslc::sema
