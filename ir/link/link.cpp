#include "ir/link/link.h"

#include "ir/core/builder.h"
#include "ir/link/library.h"
#include "ir/link/merge_debug_info.h"
#include "ir/support/export_list.h"

#include <fmt/core.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

namespace hlslc::ir {
namespace {

using linker::Library;
using linker::reportClash;

/// Overloads share a name, so messages give the mangled one too.
std::string nameOf(const Function &function) {
  return fmt::format("'{}' ({})", function.name, llvm::StringRef(function.mangledName).ltrim('\x01').str());
}

bool hasSignatureOf(const Function &function, const Function &other) {
  return function.returnType == other.returnType &&
         std::ranges::equal(function.body.params, other.body.params, {}, &Value::type, &Value::type);
}

bool signatureHolds(const Function &function, llvm::function_ref<bool(const Type *)> holds) {
  return holds(function.returnType) || llvm::any_of(function.body.params, [&](const Value *param) {
           return holds(param->type->isRef() ? param->type->element : param->type);
         });
}

class Linker {
public:
  Linker(std::vector<Library> libraries, const LinkOptions &options, Module &module, Diagnostics &diagnostics)
      : libraries(std::move(libraries)), options(options), module(module), diagnostics(diagnostics) {}

  void run() {
    for (Library &library : libraries)
      addDefinitions(library);
    if (diagnostics.hasErrors())
      return;
    if (isLibrary())
      chooseExports();
    else
      chooseShader();
    // Resolving adds to the list.
    for (size_t next = 0; next < reached.size(); ++next)
      resolve(*reached[next]);
    if (diagnostics.hasErrors())
      return;
    initializeStatics();
    mergeOptions();
    linker::mergeGlobals(libraries, usedGlobals, module, diagnostics);
    if (isLibrary())
      linker::mergeSubobjects(libraries, module, diagnostics);
    module.functions = reached.takeVector();
    for (Function *function : module.functions) {
      forEachInstruction(function->body, forwardOperands);
      checkBoundary(*function);
    }
    linker::finishDebugInfo(module);
    // The names are now those of the wrappers.
    for (Function *function : llvm::make_second_range(definitions))
      function->mangledName.clear();
  }

private:
  bool isLibrary() const { return module.options.stage == Stage::Library; }
  const std::string &libraryOf(const Function &function) const { return owners.lookup(&function)->name; }

  void addDefinitions(Library &library) {
    for (Function *function : library.functions) {
      owners[function] = &library;
      if (!std::exchange(function->isExported, false))
        continue;
      if (function->mangledName == StaticsInitializerName) {
        function->mangledName.clear();
        linker::dropScopes(*function);
        initializers[&library] = function;
      } else if (auto [known, isNew] = definitions.insert({function->mangledName, function}); !isNew) {
        reportClash(diagnostics, known->second->loc, function->loc,
                    fmt::format("'{}' and '{}' both define {}; if it comes from a header, make it static",
                                libraryOf(*known->second), library.name, nameOf(*function)));
      }
    }
    for (const EntryPoint &entry : library.entryPoints)
      if (auto [known, isNew] = shaders.insert({entry.name, &entry}); !isNew)
        reportClash(diagnostics, known->second->loc, entry.loc,
                    fmt::format("'{}' and '{}' both define the shader '{}'",
                                libraryOf(*known->second->function), library.name, entry.name));
  }

  // What the result offers.

  void chooseShader() {
    const EntryPoint *entry = shaders.lookup(options.entryPoint);
    if (entry && entry->stage == module.options.stage)
      return addShader(*entry, entry->name);
    if (entry)
      return diagnostics.error(
          {}, fmt::format("'{}' of '{}' is a {} shader, and the profile is for a {} shader", entry->name,
                          libraryOf(*entry->function), enumName(entry->stage).lower(),
                          enumName(module.options.stage).lower()));
    std::string searched;
    for (const Library &library : libraries)
      searched += (searched.empty() ? "'" : " or '") + library.name + "'";
    diagnostics.error({},
                      fmt::format("there is no shader '{}' in {}; name one with -E, and give it a [shader] "
                                  "attribute",
                                  options.entryPoint, searched));
  }

  void chooseExports() {
    std::vector<Export> exports = parseExports(options.exports);
    auto namesOf = [&](llvm::StringRef name, llvm::StringRef mangledName) {
      llvm::SmallSetVector<llvm::StringRef, 2> names;
      if (exports.empty())
        names.insert(name);
      for (Export &item : exports)
        if (item.function == name || item.hasMangledName(mangledName)) {
          item.isFound = true;
          names.insert(item.renames() ? item.name : name);
        }
      return names;
    };
    for (const EntryPoint *entry : llvm::make_second_range(shaders))
      for (llvm::StringRef name : namesOf(entry->name, entry->mangledName))
        addShader(*entry, name);
    for (Function *function : llvm::make_second_range(definitions))
      for (llvm::StringRef name : namesOf(function->name, function->mangledName))
        if (!options.exportsShadersOnly)
          addExport(*function, name);
    for (const Export &item : exports)
      if (!item.isFound)
        diagnostics.error(
            {}, fmt::format("-exports names '{}', which none of the libraries exports", item.function.str()));
  }

  /// A function of its own for each name, which calls the one that the library defined.
  Function *wrap(Function &callee, llvm::StringRef name) {
    llvm::SmallVector<const Type *, 8> params;
    for (const Value *param : callee.body.params)
      params.push_back(param->type);
    Function *wrapper = module.createFunction(name, callee.returnType, params, callee.loc);
    wrapper->mangledName = name == callee.name ? callee.mangledName : renameMangled(callee.mangledName, name);
    wrapper->forms = callee.forms;
    wrapper->noInline = callee.noInline;
    Builder builder(module);
    builder.appendTo(wrapper->body);
    builder.loc = callee.loc;
    Value *result = builder.call(&callee, wrapper->body.params);
    result->imm = 1; // The source has no such call.
    builder.terminate(Op::Return, llvm::ArrayRef(&result, result->type->isVoid() ? 0 : 1));
    const Library *owner = owners.lookup(&callee);
    owners[wrapper] = owner;
    wrappers.insert(wrapper);
    return wrapper;
  }

  void claimName(llvm::StringRef symbol, llvm::StringRef name, const Function &function) {
    if (auto [known, isNew] = exported.try_emplace(symbol, &function); !isNew)
      diagnostics.error({}, fmt::format("-exports gives the name '{}' to '{}' of '{}' and to '{}' of '{}'",
                                        name.str(), known->second->name, libraryOf(*known->second),
                                        function.name, libraryOf(function)));
  }

  void addExport(Function &function, llvm::StringRef name) {
    Function *wrapper = wrap(function, name);
    wrapper->isExported = true;
    claimName(wrapper->mangledName, name, function);
    reached.insert(wrapper);
    needInitializerOf(function);
  }

  void addShader(const EntryPoint &original, llvm::StringRef name) {
    claimName(name, name, *original.function);
    EntryPoint &entry = module.entryPoints.emplace_back(original);
    entry.name = name;
    entry.mangledName = isLibrary() ? renameMangled(original.mangledName, name) : "";
    for (Function **function : {&entry.function, &entry.patchConstantFunction}) {
      if (*function && reached.contains(*function))
        *function = wrap(**function, function == &entry.function ? name : (*function)->name);
      if (*function)
        reached.insert(*function);
    }
    usedGlobals.insert(entry.interface.begin(), entry.interface.end());
  }

  // Calls.

  void resolve(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) {
      for (const Value *operand : instruction->operands)
        if (const Global *global = operand->asGlobal())
          usedGlobals.insert(global);
      if (!instruction->is(Op::Call))
        return;
      if (instruction->callee->isExternal) {
        instruction->callee = definitionOf(*instruction->callee, *instruction);
        needInitializerOf(*instruction->callee);
      }
      reached.insert(instruction->callee);
    });
  }

  /// In a library, a function that nothing defines is left for a later link.
  Function *definitionOf(Function &import, const Value &call) {
    auto [known, isNew] = resolved.try_emplace(&import, definitions.lookup(import.mangledName));
    Function *&definition = known->second;
    if (!isNew)
      return definition;
    if (!definition && (!isLibrary() || options.exportsShadersOnly))
      reportMissing(import, call);
    if (!definition)
      definition = imports.try_emplace(import.mangledName, &import).first->second;
    if (!hasSignatureOf(import, *definition))
      reportClash(diagnostics, definition->loc, import.loc,
                  fmt::format("{} takes or returns a type that '{}' declares in one way and '{}' in another",
                              nameOf(import), libraryOf(*definition), libraryOf(import)));
    return definition;
  }

  void reportMissing(const Function &import, const Value &call) {
    diagnostics.error(
        call.loc.isKnown() ? call.loc : SourceLoc(),
        fmt::format("'{}' calls {}, which none of the libraries exports", libraryOf(import), nameOf(import)));
    llvm::StringRef name = llvm::StringRef(import.name).substr(import.name.rfind(':') + 1);
    for (const Function *other : llvm::make_second_range(definitions))
      if (other->name == name)
        diagnostics.note(other->loc.isKnown() ? other->loc : SourceLoc(),
                         fmt::format("'{}' exports {}, whose parameters, result or namespace differ",
                                     libraryOf(*other), nameOf(*other)));
  }

  void checkBoundary(const Function &function) {
    if (!function.isExported && !function.isExternal)
      return;
    module.options.passesHandles |=
        signatureHolds(function, [](const Type *type) { return type->hasHandles; });
    const bool passesResource = signatureHolds(function, holdsResource);
    if (!module.options.isForLinking &&
        (passesResource || signatureHolds(function, [](const Type *type) { return type->hasOpaqueValues; })))
      diagnostics.error(
          {}, fmt::format("{} of '{}' takes or returns a {}, which only lib_6_x allows; {}", nameOf(function),
                          libraryOf(function), passesResource ? "resource" : "hit object",
                          function.isExported ? "leave it out with -exports or -export-shaders-only"
                                              : "add the library that defines it"));
  }

  // Statics. An export sets its library's when it is first called, which may be in some lanes only, or after
  // a write to what they are read from. Compiled together, a shader would set them as it starts.

  void needInitializerOf(const Function &function) {
    if (Function *initializer = function.isExternal ? nullptr : initializers.lookup(owners.lookup(&function)))
      reached.insert(initializer);
  }

  /// Those that define what `roots` call, however indirectly.
  llvm::DenseSet<const Library *> librariesBehind(llvm::ArrayRef<Function *> roots) const {
    llvm::SetVector<Function *> functions(roots.begin(), roots.end());
    llvm::DenseSet<const Library *> found;
    for (size_t next = 0; next < functions.size(); ++next)
      forEachInstruction(functions[next]->body, [&](Value *instruction) {
        if (instruction->is(Op::Call) && !instruction->callee->isExternal) {
          functions.insert(instruction->callee);
          found.insert(owners.lookup(instruction->callee));
        }
      });
    return found;
  }

  /// Makes `caller` start by setting the statics of these libraries, but for those that would set the statics
  /// of `own`, which it sets itself.
  void callInitializers(Function &caller, const llvm::DenseSet<const Library *> &wanted, const Library *own) {
    Builder builder(module);
    builder.insertBefore(caller.body.first);
    builder.loc = caller.loc;
    for (const Library &library : libraries)
      if (Function *initializer = initializers.lookup(&library);
          reached.contains(initializer) && wanted.contains(&library) && &library != own &&
          !librariesBehind(initializer).contains(own))
        builder.call(initializer, {});
  }

  void initializeStatics() {
    if (initializers.empty())
      return;
    for (const EntryPoint &entry : module.entryPoints)
      for (Function *function : {entry.function, entry.patchConstantFunction})
        if (function && !wrappers.contains(function))
          callInitializers(*function, librariesBehind(function), owners.lookup(function));
    const auto exports =
        llvm::to_vector(llvm::make_filter_range(reached, std::mem_fn(&Function::isExported)));
    if (exports.empty())
      return;
    Function *forNextLink = module.createFunction(StaticsInitializerName, module.voidType(), {});
    forNextLink->mangledName = StaticsInitializerName;
    forNextLink->isExported = true;
    Builder builder(module);
    builder.appendTo(forNextLink->body);
    builder.terminate(Op::Return);
    callInitializers(*forNextLink, librariesBehind(exports), nullptr);
    const Library *owner = owners.lookup(exports.front());
    owners[forNextLink] = owner;
    reached.insert(forNextLink);
  }

  // Options.

  /// Only the libraries whose code is in the result have a say.
  void mergeOptions() {
    llvm::SmallSetVector<const Library *, 4> contributors;
    for (const Function *function : reached)
      contributors.insert(owners.lookup(function));
    ModuleOptions &merged = module.options;
    const Library *setsDenormals = nullptr;
    merged.targetOptions.clear();
    merged.debugInfo |= !module.debug.isEmpty();
    for (const Library *library : contributors) {
      const ModuleOptions &own = library->options;
      const Library &first = *contributors.front();
      if (own.native16BitTypes != first.options.native16BitTypes)
        diagnostics.error({}, fmt::format("'{}' was compiled with -enable-16bit-types, and '{}' without",
                                          own.native16BitTypes ? library->name : first.name,
                                          own.native16BitTypes ? first.name : library->name));
      if (own.denormals != DenormalMode::Any) {
        if (setsDenormals && own.denormals != merged.denormals)
          diagnostics.error({}, fmt::format("'{}' and '{}' were compiled with different values of -denorm",
                                            setsDenormals->name, library->name));
        setsDenormals = library;
        merged.denormals = own.denormals;
      }
      merged.native16BitTypes = own.native16BitTypes;
      merged.ieeeStrict |= own.ieeeStrict;
      merged.resourcesMayAlias |= own.resourcesMayAlias;
      merged.ruleSet = first.options.ruleSet;
      // Of a shader, the entry point's library is the first.
      if (isLibrary() || library == &first)
        llvm::append_range(merged.targetOptions, own.targetOptions);
    }
  }

  std::vector<Library> libraries;
  const LinkOptions &options;
  Module &module;
  Diagnostics &diagnostics;

  llvm::DenseMap<const Function *, const Library *> owners;
  /// Functions go by their mangled names, and shaders by their plain ones.
  llvm::MapVector<llvm::StringRef, Function *> definitions;
  llvm::MapVector<llvm::StringRef, const EntryPoint *> shaders;
  llvm::DenseMap<const Library *, Function *> initializers;
  llvm::DenseSet<const Function *> wrappers;
  llvm::StringMap<Function *> imports;
  llvm::StringMap<const Function *> exported;
  /// What each library's own declaration of an import stands for.
  llvm::DenseMap<const Function *, Function *> resolved;
  llvm::SetVector<Function *, std::vector<Function *>> reached;
  llvm::DenseSet<const Global *> usedGlobals;
};

} // namespace

bool link(llvm::ArrayRef<LinkInput> inputs, const LinkOptions &options, Module &module,
          Diagnostics &diagnostics) {
  std::vector<Library> libraries = linker::readLibraries(inputs, module, diagnostics);
  if (!diagnostics.hasErrors())
    Linker(std::move(libraries), options, module, diagnostics).run();
  return !diagnostics.hasErrors();
}

} // namespace hlslc::ir
