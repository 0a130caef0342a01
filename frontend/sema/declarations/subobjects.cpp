#include "frontend/sema/declarations/subobjects.h"

#include "frontend/ast/constant.h"
#include "frontend/lex/source.h"
#include "frontend/rootsig/parser.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"

#include <llvm/ADT/StringSet.h>

namespace hlslc::sema {
namespace {

/// A state object may be put together from several libraries, so this is no fault by itself.
constexpr lex::Warning UnknownName{.name = "undefined-subobject-name", .isOurOwn = true};

/// The members of each `SubobjectKind`: `s` is a string, and `i` an integer.
constexpr llvm::StringLiteral MemberKinds[] = {"i", "s", "s", "ss", "ii", "i", "ii", "ss", "sss"};

/// Sees through `string` variables.
const StringExpr *stringOf(const Expr *expr) {
  while (const auto *reference = llvm::dyn_cast_or_null<VarRefExpr>(expr))
    expr = reference->var->init;
  return llvm::dyn_cast_or_null<StringExpr>(expr);
}

} // namespace

const ir::RootSignature *Subobjects::parseRootSignature(const Expr *text, bool isLocal) {
  const StringExpr *string = stringOf(text);
  std::vector<rootsig::Error> errors;
  auto version =
      options.rootSignatureMinor == 0 ? ir::RootSignatureVersion::V1_0 : ir::RootSignatureVersion::V1_1;
  std::optional<ir::RootSignature> signature =
      rootsig::parse(string->text, version, isLocal ? rootsig::Scope::Local : rootsig::Scope::Global, errors);
  for (const rootsig::Error &fault : errors)
    report.error(source.locationInString(string->pieces, fault.offset), fault.message);
  return signature ? context.keep(std::move(*signature)) : nullptr;
}

void Subobjects::parseEntryRootSignatures() {
  // A string that many entry points share is parsed, and refused, once.
  llvm::DenseMap<StringRef, const ir::RootSignature *> parsed;
  for (const FunctionDecl *function : context.unit.functions) {
    // Of several, the last one counts.
    const Attr *attr = nullptr;
    for (const Attr &candidate : function->attrs)
      attr = candidate.kind == AttrKind::RootSignature ? &candidate : attr;
    if (!attr || !isEntryPoint(options, *function))
      continue;
    auto [entry, isNew] = parsed.try_emplace(attr->args.front().string);
    if (isNew)
      entry->second = parseRootSignature(attr->args.front().expr, false);
    const_cast<FunctionDecl *>(function)->rootSignature = entry->second;
  }
}

void Subobjects::declareSubobject(SubobjectKind kind, const Declaration &declaration,
                                  const Initializer &initializer) {
  StringRef kinds = MemberKinds[unsigned(kind)];
  if (scopes.inBlock() || scopes.currentRecord()) {
    report.error(declaration.loc,
                 "a subobject belongs to the whole library; move it out of this function or struct");
    return;
  }
  if (initializer.form != Initializer::Form::List || initializer.values.size() != kinds.size()) {
    report.error(declaration.loc,
                 "this subobject needs a braced initializer with " + counted(kinds.size(), "value"));
    return;
  }
  SmallVector<StringRef, 4> strings;
  SmallVector<uint32_t, 2> integers;
  SmallVector<Loc, 3> stringLocs;
  for (auto [member, value] : llvm::zip(kinds, initializer.values)) {
    if (!value)
      return;
    const StringExpr *string = stringOf(value);
    std::optional<int64_t> integer = evaluateInteger(value);
    if (member == 's' ? !string : !integer) {
      report.error(value->loc, member == 's' ? "expected a string" : "expected an integer constant");
      return;
    }
    if (!string) {
      integers.push_back(*integer);
      continue;
    }
    if (kind == SubobjectKind::SubobjectToExportsAssociation && !strings.empty())
      string->text.split(strings, ';', -1, false);
    else
      strings.push_back(string->text);
    stringLocs.resize(strings.size(), value->loc);
  }
  auto *subobject = scopes.makeDecl<SubobjectDecl>(declaration.name(), declaration.loc);
  subobject->subobjectKind = kind;
  subobject->strings = context.copy<StringRef>(strings);
  subobject->integers = context.copy<uint32_t>(integers);
  if (kind == SubobjectKind::GlobalRootSignature || kind == SubobjectKind::LocalRootSignature)
    subobject->rootSignature =
        parseRootSignature(initializer.values[0], kind == SubobjectKind::LocalRootSignature);
  else if (!strings.empty())
    subobjectNames.push_back({subobject, stringLocs});
  scopes.declare(declaration.ident, subobject);
  context.unit.subobjects.push_back(subobject);
}

void Subobjects::checkSubobjectNames() {
  if (subobjectNames.empty() || !options.isLibrary())
    return;
  llvm::StringSet<> subobjects, exports;
  for (const SubobjectDecl *subobject : context.unit.subobjects) {
    subobjects.insert(subobject->name);
    if (subobject->subobjectKind >= SubobjectKind::TriangleHitGroup)
      exports.insert(subobject->name);
  }
  for (const FunctionDecl *function : context.unit.functions)
    exports.insert(function->name);
  // `-exports a,b=c;d` gives functions further names.
  for (StringRef rest : options.exports)
    while (!rest.empty()) {
      size_t end = rest.find_first_of(",;=");
      exports.insert(rest.take_front(end));
      rest = end == StringRef::npos ? "" : rest.drop_front(end + 1);
    }
  for (const auto &[subobject, locs] : subobjectNames) {
    for (auto [index, name] : llvm::enumerate(subobject->strings)) {
      bool isSubobject =
          index == 0 && subobject->subobjectKind == SubobjectKind::SubobjectToExportsAssociation;
      if ((name.empty() && !isSubobject) || (isSubobject ? subobjects : exports).contains(name))
        continue;
      report.warning(UnknownName, locs[index],
                     quote(subobject->name) + " names the " + (isSubobject ? "subobject " : "export ") +
                         quote(name) + ", which this library does not have");
    }
  }
}

} // namespace hlslc::sema
