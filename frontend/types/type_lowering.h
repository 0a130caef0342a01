// Gives each HLSL type its IR type, and its annotation under a rule set.
#pragma once

#include "frontend/ast/context.h"
#include "layout/rules.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <deque>

namespace hlslc::types {

ir::ScalarKind scalarKind(ast::ScalarKind kind);

/// The kinds of memory that have layouts of their own.
enum class Memory : uint8_t {
  Constants, ///< Constant buffers.
  Storage,   ///< Structured buffers and device memory.
  Raw,       ///< Byte-address buffers, which have scalar alignment under every rule set.
  Record,    ///< A work graph's records, which are as in Direct3D on every target.
};

/// A base class or a named field of a struct.
struct Part {
  const ast::Type *type = nullptr;
  const ast::FieldDecl *field = nullptr; ///< Null for the base class.
  uint32_t member = 0;                   ///< Of the IR's struct. Adjacent bitfields share one.
  uint32_t bitOffset = 0;
  uint32_t bitWidth = 0; ///< 0 unless it is a bitfield.

  bool isPrecise() const { return field && field->has(ast::Modifier::Precise); }
};

/// A member of a struct, or a variable of a constant buffer, that is to be laid out.
struct Declared {
  const ast::Decl *decl = nullptr;
  const ast::Type *type = nullptr; ///< Null for the storage unit of bitfields.
  std::optional<uint32_t> offset;
  bool followsEmptyStruct = false; ///< See layout::Member.
  std::optional<Memory> memory;    ///< If it is not that of what holds it.
};

class TypeLowering {
public:
  /// What only a whole compile can supply.
  class Client {
  public:
    virtual void error(ast::Loc loc, const std::string &message) {}
    virtual std::vector<ir::SpirvAnnotation> decorations(const ast::Decl &decl) { return {}; }
    virtual ~Client() = default;
  };

  TypeLowering(ast::Context &context, ir::Module &module, layout::RuleSet ruleSet, Client &client)
      : context(context), module(module), ruleSet(ruleSet), client(client) {}

  /// Matrices in byte-address buffers are row-major, whatever their declarations say.
  bool rowMajorRawMatrices = false;
  /// The declaration that an error about a type is reported at.
  ast::Loc loc;

  const ir::Type *lower(const ast::Type *type);
  bool hasLoweredObject(const ast::Type *type) const { return loweredObjects.contains(type->canonical); }
  /// What a buffer holds of `type`: all but its resources. Null if that is nothing.
  const ir::Type *lowerData(const ast::Type *type);
  /// The annotation of `lowerData(type)`. After an error it has the right shape, and meaningless offsets.
  const ir::Layout *layoutOf(const ast::Type *type, Memory memory);
  /// The annotation of the IR struct `type`, whose members are `members`.
  const ir::Layout *layoutOf(const ir::Type *type, llvm::ArrayRef<Declared> members, Memory memory,
                             layout::Placement placement);
  Memory textureBufferMemory() const { return memoryFor(layout::textureBufferUsage(ruleSet)); }
  /// Of push constants and shader records.
  Memory pushConstantMemory() const { return memoryFor(layout::pushConstantUsage(ruleSet)); }
  /// Which vectors of a matrix are the rows of a signature.
  ir::Orientation signatureOrientation(const ast::Type *matrix, bool isVertexInput);
  /// The vk::offset of a member or a variable, unless the bytes are to be where Direct3D has them.
  const ast::Attr *vulkanOffset(const ast::Decl &decl) const;

  llvm::ArrayRef<Part> parts(const ast::StructDecl *decl) { return shapeOf(decl).parts; }
  /// At any depth.
  bool hasPreciseMembers(const ast::Type *type) {
    type = type->innermost();
    return type->isStruct() && shapeOf(type->structDecl).hasPreciseMembers;
  }
  const Part &partOf(const ast::StructDecl *decl, const ast::FieldDecl *field);
  /// What `lower` loses of the numbers in `type`.
  ir::ParameterForm formOf(const ast::Type *type) const;
  /// What a struct says about a member or a variable of type `type`.
  ir::StructMember memberFor(const ast::Decl &decl, const ast::Type *type);

  /// Gives `vk::ext_type<id>` its meaning.
  void defineSpirvType(int64_t id, const ir::Type *type) { spirvTypes[id] = type; }

private:
  struct Shape {
    const ir::Type *type = nullptr;
    const ir::Type *data = nullptr;
    std::vector<Part> parts;
    std::vector<uint32_t> partOfField;
    const ir::Layout *layouts[4] = {};
    bool hasPreciseMembers = false;
  };

  static Memory memoryFor(layout::Usage usage) {
    return usage == layout::Usage::Constants ? Memory::Constants : Memory::Storage;
  }
  Shape &shapeOf(const ast::StructDecl *decl);
  void addFields(const ast::StructDecl *decl, Shape &shape, ir::StructInfo &info);
  const ir::Type *withoutHandles(const Shape &shape);
  const ir::Type *lowerObject(const ast::Type *type);
  const ir::Type *lowerResource(const ast::Type *type);
  const ir::Type *lowerSpirvType(const ast::Type *type, unsigned firstOperand);
  const ir::Layout *structLayout(const ast::StructDecl *decl, Memory memory);
  const ir::Layout *arrayLayout(const ir::Layout *element, uint32_t count, Memory memory);
  layout::Rules rules(Memory memory) const;

  ast::Context &context;
  ir::Module &module;
  layout::RuleSet ruleSet;
  Client &client;
  llvm::DenseMap<const ast::Type *, const ir::Type *> lowered;
  llvm::SmallPtrSet<const ast::Type *, 16> loweredObjects;
  llvm::DenseMap<const ast::StructDecl *, Shape *> shapeByDecl;
  std::deque<Shape> shapes;
  llvm::DenseMap<int64_t, const ir::Type *> spirvTypes;
};

/// Answers `sizeof`, before there is a module. It lays each struct out once.
class Sizer final : TypeLowering::Client {
public:
  explicit Sizer(ast::Context &context) : types(context, scratch, layout::RuleSet::Dx, *this) {}

  /// The bytes that `Load<T>` reads. Nothing if the type holds a resource, or is too large; a fault is found
  /// only once, so the Sizer is then of no more use.
  std::optional<uint32_t> sizeOf(const ast::Type *type);

private:
  void error(ast::Loc, const std::string &) override { failed = true; }

  ir::Module scratch;
  TypeLowering types;
  bool failed = false;
};

} // namespace hlslc::types
