// Where DXC binds resources otherwise, so that an application with fixed tables would feed the wrong ones.
#include "frontend/intrinsics/emit.h"
#include "frontend/lower/differences/differences.h"

namespace hlslc::lower {
namespace {

bool hasRegister(const ast::Decl &decl) {
  return llvm::any_of(decl.annotations->registers,
                      [](const ast::Register &given) { return given.letter != 0; });
}

} // namespace

void DifferenceFinder::checkRegisters() {
  if (!isDxil)
    return;
  // DXC takes structs and cbuffers apart late, and numbers what it finds there as the optimiser meets it.
  llvm::SmallDenseMap<unsigned, unsigned> lateResources;
  for (const ast::Decl *decl : program.context.unit.globals) {
    const auto *var = llvm::dyn_cast<ast::VarDecl>(decl);
    auto uniform = var && var->isReferenced && containsObject(var->type) ? program.uniforms.find(var)
                                                                         : program.uniforms.end();
    if (uniform == program.uniforms.end())
      continue;
    bool isInBuffer = var->buffer && uniform->second.kind == Uniform::Kind::Direct && uniform->second.global;
    if (isInBuffer && (hasRegister(*var) || var->type->isArray())) {
      warn(var->loc,
           llvm::Twine("DXC ") +
               (hasRegister(*var) ? "ignores the 'register' of a resource" : "splits an array of resources") +
               " within a cbuffer, so the bindings differ; declare '" + var->name + "' outside it");
    } else if (!hasRegister(*var) && !program.isLibrary()) {
      for (const ir::Global *global :
           isInBuffer ? llvm::ArrayRef(uniform->second.global) : llvm::ArrayRef(uniform->second.embedded))
        if (++lateResources[unsigned(global->attributes().resourceClass)] == 2)
          warn(var->loc,
               "resources within structs and cbuffers get registers in the order of their declarations, "
               "and in DXC as its optimiser meets them; declare each on its own, with a 'register'");
    }
  }
}

void DifferenceFinder::checkCounters() {
  for (auto [use, user] : counters)
    if (user != counters.front().second)
      return warn(use, "counters are bound in the order of their first use, and in DXC in the order of its "
                       "functions; give each buffer a 'vk::counter_binding'");
}

} // namespace hlslc::lower
