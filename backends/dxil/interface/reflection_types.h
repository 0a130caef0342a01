#pragma once

#include "backends/dxil/write/symbols.h"

namespace hlslc::dxil {

/// The types and annotations from which Direct3D's reflection learns what a resource holds. No code uses
/// them. They are spelled as DXC spells them, and every offset and size is copied from the IR's layouts.
class ReflectionTypes {
public:
  ReflectionTypes(Symbols &symbols, std::vector<StructAnnotation> &annotations)
      : symbols(symbols), output(symbols.output), annotations(annotations) {}

  /// The type of one descriptor of a resource global.
  Type *resourceType(const ir::Global &global);

private:
  Type *blockType(const ir::Global &global);
  Type *objectType(const ir::ResourceAttributes &attributes);
  Type *contentType(const ir::Type *type, const ir::Layout *layout);
  std::string unusedName(const ir::Type *type);
  Type *structType(const ir::Layout *layout, const llvm::Twine &name);
  /// A struct whose one member is `type`.
  Type *wrapperType(const llvm::Twine &name, llvm::StringRef member, const ir::Type *type,
                    const ir::Layout *layout);

  Symbols &symbols;
  Module &output;
  std::vector<StructAnnotation> &annotations;
  llvm::DenseMap<const ir::Layout *, Type *> structs;
  llvm::DenseMap<const ir::ResourceAttributes *, Type *> objects;
  llvm::DenseMap<const ir::Type *, unsigned> unnamed;
};

} // namespace hlslc::dxil
