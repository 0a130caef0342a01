#pragma once

#include "backends/dxil/write/symbols.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::dxil {

/// The types and annotations from which Direct3D's reflection learns what a resource holds. No code uses
/// them. They are spelled as DXC spells them, and every offset and size is copied from the IR's layouts.
class ReflectionTypes {
public:
  ReflectionTypes(const ir::ModuleOptions &options, Symbols &symbols,
                  std::vector<StructAnnotation> &annotations)
      : symbols(symbols), output(symbols.output), annotations(annotations),
        keepsMatrices(symbols.isLibrary && (options.isForLinking || options.native16BitTypes)) {}

  /// Whether it is a library's, and in a buffer not as it is in code. DXC's linker takes two libraries'
  /// resources for one only if their types have the same names, and such a type's name has a prefix.
  bool hasHostLayout(const ir::Type *type);

  /// The type of one descriptor of a resource global.
  Type *resourceType(const ir::Global &global);

private:
  Type *blockType(const ir::Global &global);
  Type *objectType(const ir::ResourceAttributes &attributes);
  Type *contentType(const ir::Type *type, const ir::Layout *layout, const ir::Spelling &spelling = {});
  std::string nameOf(const ir::Type *type);
  std::string withHostPrefix(const ir::Type *type, const llvm::Twine &name);
  /// With no name, it has its own.
  Type *structType(const ir::Layout *layout, llvm::StringRef name = "");
  /// A struct whose one member is `type`.
  Type *wrapperType(const llvm::Twine &name, llvm::StringRef member, const ir::Type *type,
                    const ir::Layout *layout);

  Symbols &symbols;
  Module &output;
  std::vector<StructAnnotation> &annotations;
  const bool keepsMatrices;
  llvm::DenseMap<const ir::Type *, bool> hostLayouts;
  llvm::DenseSet<const Type *> annotated;
  llvm::DenseMap<const ir::Layout *, Type *> structs;
  llvm::DenseMap<const ir::ResourceAttributes *, Type *> objects;
  llvm::DenseMap<const ir::Type *, unsigned> unnamed;
};

} // namespace hlslc::dxil
