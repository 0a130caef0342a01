#pragma once

#include "backends/spirv/compilation.h"
#include "backends/spirv/images.h"
#include "backends/spirv/write/module_writer.h"

namespace hlslc::spirv {

/// Declares the IR's types and constants on first use, with the capabilities that they need.
class TypeTable {
public:
  TypeTable(Compilation &compilation, ModuleWriter &writer) : compilation(compilation), writer(writer) {}

  /// Where a missing capability is reported.
  ir::SourceLoc loc;

  /// The undecorated type of a value. A matrix that SPIR-V lacks is a vector, or an array of rows.
  Id value(const ir::Type *type);
  /// With the offsets and strides of `layout`, if that is not null.
  Id laidOut(const ir::Type *type, const ir::Layout *layout);
  /// The pointee of a buffer view, as a type of its own that is decorated Block or BufferBlock.
  Id block(const ir::Type *view, spv::Decoration kind, bool isReadOnly, llvm::StringRef name);
  /// The type of a descriptor that is no buffer.
  Id descriptor(const ir::ResourceAttributes &attributes, const ImageFormat &format);
  /// Requires what it takes to keep a `type` in `storage`.
  void requireStorage(const ir::Type *type, spv::StorageClass storage, bool isUniformBlock = false);

  /// Of a constant, an Undef, or a specialisation constant's Global.
  Id constant(const ir::Value *value);
  /// A constant's scalars as literal words.
  static void appendLiteral(WordList &words, const ir::Value *constant);

  void decorate(Id target, llvm::ArrayRef<ir::SpirvAnnotation> decorations);
  /// Writes an annotation's kind and operands after `head`, with whichever of the three opcodes suits them.
  void annotate(Section &section, Words head, const ir::SpirvAnnotation &annotation, spv::Op withLiterals,
                spv::Op withIds, spv::Op withStrings);

private:
  Id declare(const ir::Type *type);
  Id scalar(ir::ScalarKind kind);
  Id structure(const ir::Type *type, const ir::Layout *layout, llvm::StringRef name);
  Id inlineType(const ir::Type *type);
  Id image(const ir::ResourceAttributes &attributes, const ImageFormat &format);
  Id declareConstant(const ir::Value *value);
  Id declareSpecConstant(const ir::Global &global);
  bool has16BitScalar(const ir::Type *type);

  Compilation &compilation;
  ModuleWriter &writer;
  std::vector<Id> valueTypes;
  llvm::DenseMap<const ir::Value *, Id> constants;
  llvm::DenseMap<const ir::Layout *, Id> laidOutStructs;
  llvm::SmallDenseMap<std::pair<const ir::Type *, uint32_t>, Id> blocks;
  llvm::SmallDenseMap<const ir::Type *, bool> structsWith16Bits;
  llvm::SmallDenseMap<const ir::Type *, unsigned> structDepths;
};

/// Whether values of the type may be kept at less than their full precision.
inline bool isRelaxed(const ir::Type *type) {
  type = type->withoutArrays();
  return type->isNumeric() && ir::isMinPrecision(type->scalar);
}

} // namespace hlslc::spirv
