// The bitcode reader's state, shared by the files that read a module and a function's body.
#pragma once

#include "backends/dxil/binary/bitcode/bitcode.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Bitstream/BitstreamReader.h>

#include <map>

namespace hlslc::dxil {

/// The first fault is kept and ends the reading. Until the current record is done with, the accessors go on
/// giving harmless stand-ins, so only code that relies on a type's shape need ask whether one occurred.
class BitcodeReader {
public:
  BitcodeReader(llvm::StringRef bytes, Module &module, bool isCopy)
      : cursor(bytes), module(module), isCopy(isCopy) {}

  llvm::Expected<std::vector<NamedMetadata>> read();

private:
  /// A use of a value that comes later in the function.
  struct ForwardUse {
    uint64_t number;
    Type *type;
    Value **slot; // Null until the instruction that holds it is made.
    size_t operand;
  };
  struct PendingConstant {
    unsigned code;
    Type *type;
    std::vector<uint64_t> fields;
  };
  /// How big a type or a constant is when written out in full, and how deep it nests.
  struct Extent {
    uint64_t size = 1, depth = 1;
  };

  bool check(bool condition, const char *fault);
  bool succeeded(llvm::Error error);
  void readBlock(unsigned id, llvm::function_ref<void(unsigned code)> onRecord,
                 llvm::function_ref<bool(unsigned id)> onBlock = {});
  bool atEnd() const { return position >= record.size(); }
  uint64_t field();
  uint64_t optionalField() { return atEnd() ? 0 : field(); }
  std::string text();
  uint32_t alignment(uint64_t encoded);
  Type *typeAt(uint64_t number);
  Type *type() { return typeAt(field()); }
  void include(Extent &whole, const Extent &part);

  bool readModuleBlock(unsigned id);
  void readModuleRecord(unsigned code);
  void readAttributeGroup();
  void readAttributeList();
  void readType(unsigned code);
  Type *readCompositeType(unsigned code);
  void readGlobal();
  void readFunctionHeader();
  void readConstants();
  Value *constantAt(uint64_t number, unsigned depth);
  Value *makeConstant(const PendingConstant &pending, unsigned depth);
  Value *makeAggregate(const PendingConstant &pending, unsigned depth);
  Value *makeExpression(const PendingConstant &pending, unsigned depth);
  void readMetadataBlock();
  void readMetadata(unsigned code);
  void readMetadataNode(unsigned code);
  Metadata *metadataAt(uint64_t number);
  Metadata *nodeAt(uint64_t number);
  void readName(unsigned code);
  void finishSymbols();

  void readFunction();
  void readFunctionRecord(unsigned code);
  void readAttachments();
  Value *valueAt(uint64_t number, Type *expected);
  Value *operand(Type *expected);
  Value *typedOperand();
  Value *pointerOperand();
  Block *block();
  Instruction *make(Opcode opcode, Type *resultType);
  Instruction *readInstruction(unsigned code);
  Instruction *readArithmetic(unsigned code);
  Instruction *readAggregateInstruction(unsigned code);
  Instruction *readMemoryInstruction(unsigned code);
  Instruction *readControlInstruction(unsigned code);
  Instruction *readCall();
  void checkOperation(const Instruction &call);

  llvm::BitstreamCursor cursor;
  llvm::BitstreamBlockInfo blockInfo;
  Module &module;
  bool isCopy;
  std::string firstFault;
  llvm::SmallVector<uint64_t, 64> record;
  size_t position = 0;

  std::map<uint64_t, std::vector<Attribute>> attributeGroups;
  std::vector<std::vector<Attribute>> attributeLists;
  std::vector<Type *> types;
  std::string pendingName; // Of the struct or the named metadata that follows.
  llvm::DenseMap<const void *, Extent> extents;
  std::vector<Value *> values;
  size_t firstPendingConstant = 0;
  std::vector<PendingConstant> pendingConstants;
  std::vector<std::pair<GlobalVariable *, uint64_t>> initializers;
  std::vector<Metadata *> metadata;
  std::vector<std::pair<Metadata **, uint64_t>> metadataUses;
  std::vector<std::pair<std::string, std::vector<uint64_t>>> namedNodes;
  std::map<uint64_t, uint32_t> metadataKinds;
  std::vector<Function *> functionsWithBodies;
  size_t bodiesRead = 0;

  Function *function = nullptr;
  size_t currentBlock = 0;
  std::vector<Instruction *> instructions;
  llvm::SmallVector<Value *, 20> operands; // Of the instruction being read.
  std::vector<ForwardUse> forwardUses;
  size_t placedForwardUses = 0;
  const DebugLocation *lastLocation = nullptr;
};

} // namespace hlslc::dxil
