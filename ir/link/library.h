// One input of a link, and the steps that other files of the linker provide.
#pragma once

#include "ir/link/link.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace hlslc::ir::linker {

/// Its types, values, files and root signatures belong to the module that is being made. The rest is not
/// listed there yet.
struct Library {
  std::string name;
  ModuleOptions options;
  std::vector<Global *> globals;
  std::vector<Function *> functions;
  std::vector<EntryPoint> entryPoints;
  std::vector<Subobject> subobjects;
};

/// Structs that several libraries declare alike become one type, so types compare by address afterwards.
std::vector<Library> readLibraries(llvm::ArrayRef<LinkInput> inputs, Module &module,
                                   Diagnostics &diagnostics);

/// Lists in the module the globals in `used`, and every resource. Of the resources, and the groupshared
/// variables, that have one name, one stays, and is the `replacement` of the others.
void mergeGlobals(llvm::ArrayRef<Library> libraries, const llvm::DenseSet<const Global *> &used,
                  Module &module, Diagnostics &diagnostics);

/// Lists each subobject once.
void mergeSubobjects(llvm::ArrayRef<Library> libraries, Module &module, Diagnostics &diagnostics);

/// An error about two declarations, whose message names both libraries.
void reportClash(Diagnostics &diagnostics, SourceLoc first, SourceLoc second, std::string message);

} // namespace hlslc::ir::linker
