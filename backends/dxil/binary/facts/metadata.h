// Between a ShaderInfo and the dx.* named metadata that encodes it.
#pragma once

#include "backends/dxil/binary/model/shader_info.h"

#include <llvm/Support/Error.h>

namespace hlslc::dxil {

/// A container holds a module more than once, each time with a different share of the metadata.
enum class MetadataView : uint8_t {
  Whole,      // A bare module: everything.
  Debug,      // ILDB: all but what RTS0 and RDAT hold.
  Reflection, // STAT: likewise, and for no validator in particular.
  Program,    // DXIL: only what a driver needs.
};

/// Replaces the module's dx.* named metadata.
void writeMetadata(Module &module, const ShaderInfo &info, MetadataView view);

/// Checks every field's type and range, so that code which uses the result need not.
llvm::Expected<ShaderInfo> readMetadata(llvm::ArrayRef<NamedMetadata> namedMetadata);

/// What !llvm.ident says in the modules that this compiler makes.
constexpr llvm::StringLiteral ProducerName = "hlslc";

/// "ps", "lib" and so on; empty for a kind that has no profile.
llvm::StringRef profileName(ShaderKind kind);

/// The name in the source of a library's function, whose symbol may be mangled as "\1?name@@...".
inline llvm::StringRef unmangledName(llvm::StringRef symbol) {
  return symbol.consume_front("\1?") ? symbol.split('@').first : symbol;
}

/// The validator whose rules apply. Version 0.0 means that none was asked for, and is read as the latest.
inline Version effectiveValidator(const ShaderInfo &info) {
  return info.validatorVersion.major == 0 ? DefaultValidatorVersion : info.validatorVersion;
}

// The tags of the lists in which a tag and a value alternate.
namespace EntryTag {
enum : uint32_t {
  Flags,
  Geometry,
  Domain,
  Hull,
  Threads,
  AutoBindingSpace,
  PayloadSize,
  AttributeSize,
  Kind,
  Mesh,
  Amplification,
  WaveSize,
  RootSignature,
  NodeLaunch,
  NodeIsProgramEntry,
  NodeId,
  NodeLocalRootIndex,
  NodeSharesInputOf,
  NodeDispatchGrid,
  NodeMaxRecursionDepth,
  NodeInputs,
  NodeOutputs,
  NodeMaxDispatchGrid,
  WaveSizeRange
};
}
namespace PortTag {
enum : uint32_t { Target, Flags, Record, MaxRecords, SharesMaxRecordsWith, ArraySize, AllowsSparseNodes };
}
namespace RecordTag {
enum : uint32_t { Size, DispatchGrid, Alignment };
}
namespace ElementTag {
enum : uint32_t { Stream, DynamicIndexMask = 2, UsageMask };
}
namespace ResourceTag {
enum : uint32_t { ElementType, Stride, FeedbackKind, Atomic64Use, ReorderCoherent, IsTBuffer = 0 };
}
namespace FieldTag {
enum : uint32_t {
  Matrix = 2,
  Offset,
  Semantic,
  Interpolation,
  Name,
  ComponentType,
  Precise,
  Used,
  ResourceProperties,
  BitFields,
  BitFieldWidth,
  VectorSize
};
}
namespace AnnotationTag {
enum : uint32_t { Structs, Functions };
}

} // namespace hlslc::dxil
