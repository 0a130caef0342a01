// What a container says of its buffers, resources and functions, as plain data. It is read from hlslc's
// containers and DXC's alike, and has the shape and the order that Direct3D's reflection gives.
#pragma once

#include "backends/dxil/binary/program.h"

#include <llvm/ADT/StringMap.h>

namespace hlslc::dxil {

enum class TypeShape : uint8_t { Scalar, Vector, Matrix, Struct, Object, BitField };

/// A variable, a member or a bitfield, with its type. An array is its element, with `dimensions`.
struct ReflectedField {
  std::string name;
  std::string structName; ///< Of a Struct or an Object, as the source spells it.
  TypeShape shape = TypeShape::Scalar;
  ComponentType component = ComponentType::Invalid;
  MatrixOrientation orientation = MatrixOrientation::Undefined;
  uint32_t rows = 1, columns = 1;   ///< A BitField's width is its `columns`.
  std::vector<uint32_t> dimensions; ///< The outermost first.
  uint32_t offset = 0;              ///< Within its parent: in bits for a BitField, and otherwise in bytes.
  uint32_t elementSize = 0;         ///< Of one element, without the padding after it.
  uint32_t elementStride = 0;
  uint32_t lineStride = 0;             ///< From one row or column of a Matrix to the next.
  uint32_t alignment = 0;              ///< Of a Struct.
  bool isUsed = false;                 ///< Known only for a buffer's own variables.
  std::vector<ReflectedField> members; ///< Of a Struct, or the bitfields that an integer holds.

  uint32_t elementCount() const;
  uint32_t size() const { return (std::max(elementCount(), 1U) - 1) * elementStride + elementSize; }
};

/// The contents of a constant, texture or structured buffer.
struct ReflectedBuffer {
  uint32_t resource = 0; ///< An index into Reflection::resources.
  uint32_t size = 0;     ///< Of the whole block, or of one record.
  /// A structured buffer has one, its record. There are none if the container was stripped.
  std::vector<ReflectedField> variables;
};

struct ReflectedResource : Resource {
  ResourceClass resourceClass = ResourceClass::Srv;
  uint32_t id = 0;
  uint32_t arrayDepth = 0;      ///< How many pairs of brackets it was declared with.
  uint32_t texelComponents = 0; ///< Of a texture or a typed buffer.
};

/// A function that a library defines.
struct ReflectedFunction {
  llvm::StringRef symbol;
  ShaderKind kind = ShaderKind::Library;
  uint64_t features = 0;           ///< Direct3D's feature bits.
  std::vector<uint32_t> resources; ///< Indices into Reflection::resources.
};

struct Reflection {
  /// Owns the strings. Its `info` has the entry points, their signatures and the subobjects.
  Program program;
  llvm::StringRef producer;
  std::vector<ReflectedResource> resources; ///< Constant buffers, samplers, SRVs, then UAVs.
  std::vector<ReflectedBuffer> buffers;     ///< Those of constant buffers, of UAVs, then of SRVs.
  std::vector<ReflectedFunction> functions; ///< Sorted by symbol.
  llvm::StringMap<uint32_t> counters;       ///< Of kinds of instruction, by their names in !dx.counters.
};

/// Reads a container, the parts that -Fre writes, or the contents of a DXIL, ILDB or STAT part.
llvm::Expected<Reflection> readReflection(llvm::StringRef bytes);

} // namespace hlslc::dxil
