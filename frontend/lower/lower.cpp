#include "frontend/lower/lower.h"

#include "frontend/lower/differences/differences.h"
#include "frontend/lower/entry/node_interface.h"
#include "frontend/lower/program.h"
#include "ir/core/debug_records.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

const ast::FunctionDecl *findEntryFunction(ProgramLowering &program) {
  const ast::FunctionDecl *found = nullptr, *declared = nullptr;
  llvm::StringRef name = program.language.entryPoint;
  bool isQualified = name.contains("::");
  for (const ast::FunctionDecl *function : program.context.unit.functions) {
    if (function->isInstantiation ||
        (isQualified ? qualifiedName(*function) != name : function->parent || function->name != name))
      continue;
    if (!function->body) {
      declared = function;
    } else if (found) {
      program.error(
          function->loc,
          fmt::format("two functions are called '{}', so neither can be the entry point; rename one",
                      name.str()));
      program.diagnostics.note(program.locate(found->loc), "the other definition is here");
      return nullptr;
    } else {
      found = function;
    }
  }
  if (!found && !program.options.entryIsOptional)
    program.error(
        declared ? declared->loc : ast::Loc(),
        fmt::format("no function '{}' has a body to start from; define it, or name the entry point with -E",
                    name.str()));
  return found;
}

} // namespace

bool lowerTranslationUnit(ast::Context &context, lex::Source &source, const Options &options,
                          ir::Module &module, ir::Diagnostics &diagnostics, UnrollCounts *unrollCounts) {
  ProgramLowering program(context, source, options, module, diagnostics);
  checkDeclarations(program);
  declareResources(program);
  if (diagnostics.hasErrors())
    return false;
  if (module.options.debugInfo && program.debug)
    program.debug->addUniforms();
  if (program.isLibrary())
    lowerLibrary(program);
  else if (const ast::FunctionDecl *entry = findEntryFunction(program))
    lowerEntryPoint(program, entry, module.options.stage, entry->name);
  else if (options.entryIsOptional)
    declareNodes(program);
  program.statics.finish();
  if (program.debug)
    program.debug->showConstants();
  ir::settleRecords(module);
  for (const ast::TypedefDecl *alias : context.unit.attributedAliases)
    if (!alias->type->isObject() || program.types.hasLoweredObject(alias->type))
      program.decorations(*alias);
  if (unrollCounts)
    *unrollCounts = std::move(program.unrollCounts);
  if (!diagnostics.hasErrors())
    warnOfDxcDifferences(program, source);
  return !diagnostics.hasErrors();
}

} // namespace hlslc::lower
