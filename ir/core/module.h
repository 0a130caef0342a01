#pragma once

#include "ir/core/debug_info.h"
#include "ir/core/entry_point.h"
#include "ir/core/globals.h"
#include "ir/core/op_set.h"
#include "ir/support/meter.h"

#include <memory>

namespace hlslc::ir {

/// What a declaration adds to the type of a parameter or a result, as a StructMember does to a member's.
struct ParameterForm {
  Orientation orientation = Orientation::ColumnMajor;
  Spelling spelling;
  bool operator==(const ParameterForm &) const = default;
};

struct Function {
  std::string name;        ///< Not always unique.
  std::string mangledName; ///< Of an exported or external function, as DXC would give it.
  const Type *returnType = nullptr;
  Region body; ///< Its parameters are the function's.
  /// For code of other compilers that calls it or that it calls: its result's form, and then those of its
  /// parameters. Any that are left out have the default.
  std::vector<ParameterForm> forms;
  SourceLoc loc;
  uint32_t id = 0;         ///< Below Module::functionCount(), for side tables.
  uint32_t sizeHint = 0;   ///< About how many instructions it has, or 0. Only tables' sizes depend on it.
  bool isExported = false; ///< A library offers it.
  bool isExternal = false; ///< Another library defines it, and its body is empty.
  bool noInline = false;   ///< [noinline]: a hint.
};

struct SourceFile {
  std::string name;
  std::string text; ///< Kept only for debug information.
};

HLSLC_NAMED_ENUM(DenormalMode, Any, Preserve, Flush)

/// What the command line said about the program as a whole.
struct ModuleOptions {
  Stage stage = Stage::Compute;  ///< The profile's.
  uint32_t shaderModelMinor = 0; ///< The x of shader model 6.x.
  uint32_t optimizationLevel = 3;
  bool native16BitTypes = false;  ///< -enable-16bit-types
  bool ieeeStrict = false;        ///< -Gis: every float op is precise.
  bool resourcesMayAlias = false; ///< -res-may-alias: a write to a UAV may change what an SRV reads.
  bool debugInfo = false;         ///< -Zi
  bool isForLinking = false;      ///< lib_6_x: no driver loads it, and its functions may pass resources.
  /// Resources or ray queries pass to or from other libraries. Those of such types may be stored and merged.
  bool passesHandles = false;
  DenormalMode denormals = DenormalMode::Any;
  std::string target;                     ///< The target that the front end ran for.
  std::string ruleSet;                    ///< The layout rules that it used, for reports alone.
  std::vector<std::string> targetOptions; ///< Command-line words for that target and its bindings.
};

/// A whole program. It owns its types, layouts, values, regions, globals and functions, which live as long as
/// it does; but `optimize` frees the instructions that it was given.
class Module {
  Meter ownMeter;

public:
  /// With no meter, it has one of its own.
  explicit Module(Meter *meter = nullptr);
  ~Module();
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  Meter &meter; ///< Its types and values are spent from this.
  ModuleOptions options;
  bool isOptimized = false;      ///< The guarantees of `optimize` hold.
  bool keepsFunctions = false;   ///< It left some calls in place, as the target asked.
  std::vector<SourceFile> files; ///< The main file is first. Under -Zi, every file that was read is here.
  DebugInfo debug;
  std::vector<Global *> globals; ///< Resources are in declaration order.
  std::vector<Function *> functions;
  std::vector<EntryPoint> entryPoints;
  std::vector<RootSignature> rootSignatures;
  std::vector<Subobject> subobjects;
  /// Set by assignBindings, under the Vulkan policy, if a HeapHandle needs them.
  std::optional<Binding> resourceHeapBinding, samplerHeapBinding, counterHeapBinding;
  /// What inline SPIR-V asks of the whole module.
  std::vector<uint32_t> spirvCapabilities;
  std::vector<std::string> spirvExtensions;

  // Types.
  const Type *voidType() const { return theVoid; }
  const Type *scalarType(ScalarKind kind) { return vectorType(kind, 1); }
  const Type *boolType() { return scalarType(ScalarKind::Bool); }
  const Type *intType() { return scalarType(ScalarKind::I32); }
  const Type *uintType() { return scalarType(ScalarKind::U32); }
  const Type *floatType() { return scalarType(ScalarKind::F32); }
  /// A width of 1 gives the scalar.
  const Type *vectorType(ScalarKind kind, unsigned width) {
    const Type *known = width <= MaxShortWidth ? vectors[static_cast<unsigned>(kind)][width - 1] : nullptr;
    return known ? known : createVectorType(kind, width);
  }
  const Type *matrixType(ScalarKind kind, unsigned rows, unsigned columns);
  /// The scalar, vector or matrix that has the shape of `shape`.
  const Type *withScalar(const Type *shape, ScalarKind kind);
  const Type *arrayType(const Type *element, uint32_t count);
  const Type *structType(StructInfo info);
  const Type *resourceType(const ResourceAttributes &attributes);
  const Type *rayQueryType(uint32_t rayFlags, bool allowsMicromaps = false);
  const Type *hitObjectType();
  /// `record` and `layout` are null for an empty kind.
  const Type *nodeType(NodeKind kind, const Type *record, const Layout *layout);
  const Type *refType(const Type *pointee, Space space, const Layout *layout = nullptr);
  /// What a Base op gives for a ref of type `ref`; null if its struct has too few bases.
  const Type *baseRefType(const Type *ref, uint32_t steps);
  const Type *spirvType(uint32_t opcode, llvm::ArrayRef<SpirvTypeOperand> operands);
  uint32_t typeCount() const;
  /// False only if no type is a long vector.
  bool mayHaveLongVectors() const { return madeLongVector; }

  // Layouts.
  /// Interns a copy of `description`, with its members and rule set name. Its id is ignored.
  const Layout *layout(const Layout &description);
  /// The layout of part `index` (member, element, row or component) of `type`, which `whole` describes.
  const Layout *partLayout(const Type *type, const Layout *whole, unsigned index);
  uint32_t layoutCount() const;

  // Values that belong to no region. Constants are interned.
  Value *none() const { return theNone; }
  Value *undef(const Type *type);
  /// A scalar with these bits, cut to its width; for a vector or matrix, that in every component.
  Value *constant(const Type *type, uint64_t bits);
  /// `number`, rounded to the scalar kind of `type`, in every component.
  Value *number(const Type *type, double number);
  Value *boolean(bool value) { return constant(boolType(), value); }
  Value *uint32(uint32_t value) { return constant(uintType(), value); }
  Value *int32(int32_t value) { return constant(intType(), static_cast<uint32_t>(value)); }
  Value *float32(float value) { return number(floatType(), value); }
  /// Gives Undef if every part is.
  Value *constantComposite(const Type *type, llvm::ArrayRef<Value *> parts);
  /// Zero in every scalar, and undef in every handle.
  Value *zero(const Type *type);

  /// Appends to `globals`.
  Global *createGlobal(llvm::StringRef name, const Type *valueType, Space space, SourceLoc loc = {});
  /// Appends to `functions`. The body has its parameters and no instructions.
  Function *createFunction(llvm::StringRef name, const Type *returnType,
                           llvm::ArrayRef<const Type *> paramTypes, SourceLoc loc = {});
  uint32_t functionCount() const;

  // The raw material of Builder, parsers and passes. Nothing here is put in a region.
  Value *createValue(Op op, const Type *type, llvm::ArrayRef<Value *> operands);
  Construct *createConstruct(Op op, llvm::ArrayRef<Value *> operands, unsigned regionCount);
  Value *addResult(Construct *construct, const Type *type);
  Value *addParam(Region &region, const Type *type);
  void setOperands(Value *value, llvm::ArrayRef<Value *> operands);
  void appendOperands(Value *value, llvm::ArrayRef<Value *> operands);
  void setCases(Region &arm, llvm::ArrayRef<uint64_t> cases);
  const char *save(llvm::StringRef text);
  const SpirvInstruction *save(SpirvInstruction instruction);
  /// Frees every instruction that there is, once `recreate` has given each listed function a new body.
  void recreateCode(llvm::function_ref<void()> recreate);
  /// For a walk that keeps its own numbers in Value::scratch. No value has this one or a higher, until the
  /// walk gives it and raises this. It spends a byte from the meter for each, so they cannot run out.
  uint32_t freeScratch = 1U << 31;
  uint32_t valueCount() const { return nextValueId; }

  // The ops in use. A walk of a large function is mostly cache misses, so passes ask before they look.
  /// False only if no instruction has any of these ops.
  bool mayHave(const OpSet &ops) const { return madeOps.overlaps(ops); }
  /// The only way to give an instruction another op.
  void changeOp(Value *instruction, Op op) {
    instruction->op = op;
    madeOps.add(op);
  }
  /// Says that the instructions made so far, unless they are gone, have no ops but these.
  void narrowOps(const OpSet &ops) { madeOps = ops; }

private:
  const Type *createVectorType(ScalarKind kind, unsigned width);

  struct Storage;
  std::unique_ptr<Storage> storage;
  const Type *vectors[ScalarKindCount][MaxShortWidth] = {};
  bool madeLongVector = false;
  const Type *theVoid = nullptr;
  Value *theNone = nullptr;
  uint32_t nextValueId = 0;
  OpSet madeOps;
};

} // namespace hlslc::ir
