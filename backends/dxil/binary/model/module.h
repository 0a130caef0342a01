// A plain model of an LLVM 3.7 module, which is what a DXIL program is. Everything lives in the module's
// arena. There are no use lists: side tables are vectors indexed by `Value::id`.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <cstdint>
#include <deque>
#include <vector>

namespace hlslc::dxil {

enum class TypeKind : uint8_t {
  Void,
  Half,
  Float,
  Double,
  Label,
  Metadata,
  Integer,
  Pointer,
  Array,
  Vector,
  Struct,
  Function
};

enum AddressSpace : uint32_t {
  DefaultSpace = 0,
  DeviceSpace = 1,
  CBufferSpace = 2,
  GroupSharedSpace = 3,
  NodeRecordSpace = 6
};

/// Types are interned, and compare by address.
struct Type {
  TypeKind kind;
  bool isPacked = false;          // Struct
  bool isOpaque = false;          // Struct
  uint32_t id = 0;                // Below Module::typeCount().
  uint32_t bits = 0;              // Integer and floating-point types
  uint32_t addressSpace = 0;      // Pointer
  uint64_t count = 0;             // Array, Vector
  Type *element = nullptr;        // Pointer, Array, Vector; a Function's result
  llvm::ArrayRef<Type *> members; // Struct; a Function's parameters
  llvm::StringRef name;           // Struct; empty if literal

  bool isVoid() const { return kind == TypeKind::Void; }
  bool isInteger() const { return kind == TypeKind::Integer; }
  bool isInteger(unsigned width) const { return isInteger() && bits == width; }
  bool isFloat() const { return kind >= TypeKind::Half && kind <= TypeKind::Double; }
  bool isPointer() const { return kind == TypeKind::Pointer; }
  bool isStruct() const { return kind == TypeKind::Struct; }
  bool isSequence() const { return kind == TypeKind::Array || kind == TypeKind::Vector; }
  /// A vector's component, or else the type itself.
  const Type *scalarType() const { return kind == TypeKind::Vector ? element : this; }
};

/// Size and alignment in bytes under DXIL's data layout, where i1 and i8 take 4 bytes, and so do 16-bit types
/// unless they are native.
uint64_t allocationSize(const Type *type, bool native16Bit);
uint32_t alignmentOf(const Type *type, bool native16Bit);

enum class ValueKind : uint8_t {
  // Constant
  Undef,
  Null,
  Integer,
  Float,
  Aggregate,
  Expression,
  GlobalVariable,
  Function,
  Argument,
  Instruction
};

struct Value {
  ValueKind kind;
  uint32_t id = 0; // Below Module::valueCount().
  Type *type = nullptr;
  llvm::StringRef name; // Needed on globals and functions only.

  bool isConstant() const { return kind <= ValueKind::Expression; }
  bool isUndef() const { return kind == ValueKind::Undef; }
  /// This value as a T, or null.
  template <typename T>
  T *as() {
    return T::is(kind) ? static_cast<T *>(this) : nullptr;
  }
  template <typename T>
  const T *as() const {
    return T::is(kind) ? static_cast<const T *>(this) : nullptr;
  }
};

/// Operands are given in brackets.
enum class Opcode : uint8_t {
  // [left, right]
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,
  // [value]
  Trunc,
  ZExt,
  SExt,
  FPToUI,
  FPToSI,
  UIToFP,
  SIToFP,
  FPTrunc,
  FPExt,
  PtrToInt,
  IntToPtr,
  BitCast,
  AddrSpaceCast,
  ICmp,           // [left, right]; `immediate` is a Predicate
  FCmp,           // likewise
  Select,         // [condition, ifTrue, ifFalse]
  ExtractValue,   // [aggregate]; `indices`
  InsertValue,    // [aggregate, value]; `indices`
  ExtractElement, // [vector, index]
  InsertElement,  // [vector, value, index]
  ShuffleVector,  // [first, second, mask]
  Alloca,         // [count]; `alignment`
  Load,           // [pointer]; `alignment`
  Store,          // [value, pointer]; `alignment`
  GetElementPtr,  // [pointer, indices...]
  AtomicRmw,      // [pointer, value]; `immediate` is an RmwOp; sequentially consistent
  CmpXchg,        // [pointer, expected, replacement], giving {T, i1}; sequentially consistent
  Call,           // [arguments...]; `callee`
  Phi,            // [values...]; `blocks` are the predecessors they come from
  Br,             // [] with one block, or [condition] with `blocks` = {ifTrue, ifFalse}
  Switch,         // [selector, cases...]; `blocks` = {default, targets...}
  Ret,            // [] or [value]
  Unreachable,
};

inline bool isBinary(Opcode opcode) { return opcode <= Opcode::FRem; }
inline bool isCast(Opcode opcode) { return opcode >= Opcode::Trunc && opcode <= Opcode::AddrSpaceCast; }
inline bool isTerminator(Opcode opcode) { return opcode >= Opcode::Br; }

enum class Predicate : uint8_t {
  False,
  Oeq,
  Ogt,
  Oge,
  Olt,
  Ole,
  One,
  Ord,
  Uno,
  Ueq,
  Ugt,
  Uge,
  Ult,
  Ule,
  Une,
  True,
  Eq = 32,
  Ne,
  UnsignedGt,
  UnsignedGe,
  UnsignedLt,
  UnsignedLe,
  SignedGt,
  SignedGe,
  SignedLt,
  SignedLe
};

enum class RmwOp : uint8_t { Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin };

enum InstructionFlags : uint16_t {
  FastMath = 1,
  NoNans = 2,
  NoInfs = 4,
  NoSignedZeros = 8,
  AllowReciprocal = 16, // FastMath implies these four.
  NoUnsignedWrap = 32,
  NoSignedWrap = 64,
  Exact = 128,
  InBounds = 256,
  Volatile = 512,
  TailCall = 1024
};

/// Constants are interned. A zero scalar is an Integer or a Float; Null is for aggregates and pointers.
struct Constant : Value {
  uint64_t bits = 0;                // Integer (zero-extended) and Float (its encoding)
  llvm::ArrayRef<Value *> operands; // Aggregate, Expression
  Opcode opcode = Opcode::BitCast;  // Expression: a cast or GetElementPtr
  uint16_t flags = 0;               // Expression

  int64_t signedValue() const { return int64_t(bits << (64 - type->bits)) >> (64 - type->bits); }
  static bool is(ValueKind kind) { return kind <= ValueKind::Expression; }
};

enum class MetadataKind : uint8_t { String, Value, Node, DebugInfo };

/// Strings, values and nodes that are not distinct are interned.
struct Metadata {
  MetadataKind kind;
  bool isDistinct = false;
  uint32_t id = 0;                            // Below Module::metadataCount().
  uint32_t debugCode = 0;                     // DebugInfo: the bitcode record's code
  llvm::StringRef string;                     // String
  Value *value = nullptr;                     // Value
  llvm::MutableArrayRef<Metadata *> operands; // Node; DebugInfo, beside `debugFields`. May hold nulls.
  llvm::ArrayRef<uint64_t> debugFields;       // DebugInfo: the record's fields
};

/// Metadata on an instruction, such as !dx.precise. `kind` comes from Module::metadataKind().
struct Attachment {
  uint32_t kind;
  Metadata *node;
  Attachment *next;
};

struct DebugLocation {
  uint32_t line, column;
  Metadata *scope, *inlinedAt;
};

struct Block;
struct Function;

struct Instruction : Value {
  Opcode opcode;
  uint16_t flags = 0;     // InstructionFlags
  uint32_t immediate = 0; // See Opcode.
  uint32_t alignment = 0; // In bytes; 0 if not given.
  llvm::MutableArrayRef<Value *> operands;
  llvm::MutableArrayRef<Block *> blocks;
  llvm::ArrayRef<uint32_t> indices;
  Function *callee = nullptr;
  Attachment *attachments = nullptr;
  const DebugLocation *location = nullptr;

  static bool is(ValueKind kind) { return kind == ValueKind::Instruction; }
};

struct Block {
  uint32_t id = 0; // Below Module::blockCount().
  llvm::StringRef name;
  std::vector<Instruction *> instructions;

  Instruction *terminator() const { return instructions.back(); }
};

/// A parameter. The reader also uses one, with `metadata` set, for a metadata operand of a debug intrinsic.
struct Argument : Value {
  uint32_t index = 0;
  Metadata *metadata = nullptr;

  static bool is(ValueKind kind) { return kind == ValueKind::Argument; }
};

/// The numbers are those of the bitcode.
enum class Linkage : uint8_t { External = 0, Appending = 2, Internal = 3, Private = 9, LinkOnceOdr = 19 };
enum class AttributeKind : uint8_t {
  String = 0,
  Alignment = 1,
  AlwaysInline = 2,
  NoAlias = 9,
  NoCapture = 11,
  NoDuplicate = 12,
  NoInline = 14,
  NoReturn = 17,
  NoUnwind = 18,
  ReadNone = 20,
  ReadOnly = 21,
  SignExtend = 24,
  StructReturn = 29,
  ZeroExtend = 34,
  Dereferenceable = 41,
  Convergent = 43,
  ArgMemOnly = 45
};

struct Attribute {
  static constexpr uint32_t OnFunction = ~0U, OnResult = 0; // Parameters count from 1.
  AttributeKind kind;
  uint32_t slot = OnFunction;
  uint64_t number = 0;        // Alignment, Dereferenceable
  llvm::StringRef key, value; // String

  bool operator==(const Attribute &) const = default;
};

/// `type` is a pointer to the variable.
struct GlobalVariable : Value {
  Value *initializer = nullptr; // Null for an external.
  Linkage linkage = Linkage::External;
  bool isConstantData = false;
  bool hasUnnamedAddress = false;
  uint32_t alignment = 0;

  static bool is(ValueKind kind) { return kind == ValueKind::GlobalVariable; }
};

/// `type` is a pointer to `signature`.
struct Function : Value {
  Type *signature = nullptr;
  Linkage linkage = Linkage::External;
  uint32_t alignment = 0;
  bool isOperation = false;          // Named dx.op.*: the first argument of a call is the Op.
  std::vector<Attribute> attributes; // Those of one slot stand together.
  std::vector<Argument *> arguments;
  std::vector<Block *> blocks; // Empty for a declaration. Add blocks in the order they are to be written.

  bool isDeclaration() const { return blocks.empty(); }
  static bool is(ValueKind kind) { return kind == ValueKind::Function; }
};

struct NamedMetadata {
  llvm::StringRef name;
  std::vector<Metadata *> operands;
};

/// Owns a module's objects. Every string and array passed in is copied. Only the types, constants and
/// metadata that the lists below reach are written.
class Module {
public:
  Module();
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  /// -enable-16bit-types. It chooses the data layout and the shape of a constant buffer's row, so set it
  /// first.
  bool native16Bit = false;
  std::vector<GlobalVariable *> globals;
  std::vector<Function *> functions;
  std::vector<NamedMetadata> namedMetadata;
  std::vector<llvm::StringRef> metadataKinds;

  Type *voidType, *halfType, *floatType, *doubleType, *labelType, *metadataType, *i1, *i8, *i16, *i32, *i64;
  Type *integerType(unsigned bits);
  Type *pointerType(Type *pointee, uint32_t addressSpace = DefaultSpace);
  Type *arrayType(Type *element, uint64_t count);
  Type *vectorType(Type *element, uint64_t count);
  Type *functionType(Type *result, llvm::ArrayRef<Type *> parameters);
  Type *literalStructType(llvm::ArrayRef<Type *> members, bool isPacked = false);
  /// Always makes a new type; a name that is taken gets a suffix.
  Type *createStructType(llvm::StringRef name, llvm::ArrayRef<Type *> members);
  Type *findStructType(llvm::StringRef name) const { return structTypes.lookup(name); }

  /// An integer, truncated to the type's width, or the encoding of a floating-point value.
  Constant *scalar(Type *type, uint64_t bits);
  Constant *int1(bool value) { return scalar(i1, value); }
  Constant *int8(uint8_t value) { return scalar(i8, value); }
  Constant *int32(uint32_t value) { return scalar(i32, value); }
  Constant *float32(float value);
  Constant *zero(Type *type);
  Constant *undef(Type *type);
  /// Gives Null or Undef if all the elements are.
  Constant *aggregate(Type *type, llvm::ArrayRef<Value *> elements);
  Constant *expression(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands, uint16_t flags = 0);

  /// These two append to `globals` and `functions`.
  GlobalVariable *addGlobal(llvm::StringRef name, Type *valueType, uint32_t addressSpace = DefaultSpace);
  Function *addFunction(llvm::StringRef name, Type *signature);
  Function *findFunction(llvm::StringRef name) const;
  /// The caller places these two in a function and in a block.
  Block *createBlock();
  Instruction *createInstruction(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands);
  Argument *createArgument(Type *type);

  Metadata *string(llvm::StringRef text);
  Metadata *metadata(Value *value);
  Metadata *node(llvm::ArrayRef<Metadata *> operands);
  /// A node that is not interned, so its operands may be changed, for instance to itself.
  Metadata *distinctNode(llvm::ArrayRef<Metadata *> operands);
  uint32_t metadataKind(llvm::StringRef name);
  void attach(Instruction *instruction, uint32_t kind, Metadata *node);
  const NamedMetadata *findNamedMetadata(llvm::StringRef name) const;
  /// Replaces the entry, or removes it if there are no operands.
  void setNamedMetadata(llvm::StringRef name, llvm::ArrayRef<Metadata *> operands);

  llvm::StringRef save(llvm::StringRef text) { return text.copy(arena); }
  template <typename T>
  llvm::MutableArrayRef<T> save(llvm::ArrayRef<T> items) {
    return items.copy(arena);
  }
  DebugLocation *save(const DebugLocation &location) { return new (arena) DebugLocation(location); }

  uint32_t typeCount() const { return nextType; }
  uint32_t valueCount() const { return nextValue; }
  uint32_t blockCount() const { return blockStorage.size(); }
  uint32_t metadataCount() const { return nextMetadata; }

  /// The dx.op declarations made so far, by operation and overload. For operationFunction().
  llvm::DenseMap<std::pair<unsigned, Type *>, Function *> operationFunctions;

private:
  Type *createType(const Type &shape);
  Type *internType(const Type &shape);
  Constant *internConstant(const Constant &shape);
  template <typename T>
  T *initialize(T *value, ValueKind kind, Type *type);
  Metadata *createMetadata(MetadataKind kind);

  llvm::BumpPtrAllocator arena;
  std::deque<Function> functionStorage;
  std::deque<Block> blockStorage;
  uint32_t nextType = 0, nextValue = 0, nextMetadata = 0;
  // Composite objects are keyed by a hash of their contents; a collision moves to the next key.
  llvm::DenseMap<uint64_t, Type *> types;
  llvm::DenseMap<uint64_t, Constant *> composites;
  llvm::DenseMap<uint64_t, Metadata *> nodes;
  llvm::DenseMap<llvm::StringRef, Type *> structTypes;
  llvm::DenseMap<std::pair<Type *, uint64_t>, Constant *> scalars;
  llvm::DenseMap<Type *, Constant *> undefs;
  llvm::DenseMap<llvm::StringRef, Metadata *> strings;
  llvm::DenseMap<Value *, Metadata *> valueMetadata;
};

/// The type that GetElementPtr gives for these operands, or null if they do not fit the pointer's type.
Type *elementPointerType(Module &module, llvm::ArrayRef<Value *> operands);

} // namespace hlslc::dxil
