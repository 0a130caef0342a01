#include "frontend/index/symbol.h"

namespace hlslc::index {
namespace {

using namespace sema;

SymbolKind kindOfTemplate(const Template &pattern) {
  switch (pattern.form) {
  case Template::Form::Struct: return SymbolKind::Struct;
  case Template::Form::Alias: return SymbolKind::Alias;
  case Template::Form::Variable: return SymbolKind::Global;
  case Template::Form::StandIn: return SymbolKind::TemplateParameter;
  case Template::Form::Function:
  case Template::Form::OutOfLineMember: break;
  }
  return isMember(&pattern) ? SymbolKind::Method : SymbolKind::Function;
}

SymbolKind kindOf(const Decl &decl) {
  switch (decl.kind) {
  case DeclKind::Var:
    if (cast<VarDecl>(decl).storage == Storage::Parameter)
      return SymbolKind::Parameter;
    return llvm::isa_and_nonnull<FunctionDecl>(decl.parent) ? SymbolKind::Local : SymbolKind::Global;
  case DeclKind::Field: return SymbolKind::Field;
  case DeclKind::Function: return isMember(&decl) ? SymbolKind::Method : SymbolKind::Function;
  case DeclKind::Struct: return SymbolKind::Struct;
  case DeclKind::Enum: return SymbolKind::Enum;
  case DeclKind::Enumerator: return SymbolKind::Enumerator;
  case DeclKind::Typedef: return SymbolKind::Alias;
  case DeclKind::Namespace: return SymbolKind::Namespace;
  case DeclKind::Buffer: return SymbolKind::Buffer;
  case DeclKind::Subobject: return SymbolKind::Global;
  case DeclKind::Template: return kindOfTemplate(cast<Template>(decl));
  case DeclKind::Builtin: break;
  }
  Builtin::Form form = cast<Builtin>(decl).form;
  return form == Builtin::Form::Function ? SymbolKind::Function
         : form == Builtin::Form::Heap   ? SymbolKind::Global
                                         : SymbolKind::Struct;
}

} // namespace

Symbol Symbol::of(StringRef name, const Decl &decl) { return {name, kindOf(decl), &decl}; }

Symbol Symbol::of(StringRef name, const Binding &binding) {
  return {name, kindOf(*binding.decl), binding.decl, isOverloadable(binding.decl) ? &binding : nullptr};
}

Loc Symbol::origin() const {
  if (!decl)
    return macro ? macro->loc : Loc();
  const Template *pattern = isa<FunctionDecl>(decl) ? static_cast<const Function *>(decl)->origin
                            : isa<StructDecl>(decl) ? static_cast<const Record *>(decl)->origin
                                                    : nullptr;
  return pattern ? pattern->loc : decl->loc;
}

bool Symbol::isSameAs(const Symbol &other) const {
  if (name != other.name)
    return false;
  if (kind == SymbolKind::Macro || other.kind == SymbolKind::Macro || isBuiltIn())
    return kind == other.kind && (kind == SymbolKind::Macro || other.isBuiltIn());
  return origin() == other.origin();
}

} // namespace hlslc::index
