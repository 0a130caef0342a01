#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/listing/listing.h"
#include "backends/dxil/binary/model/debug_info.h"
#include "backends/dxil/binary/model/operations.h"

#include <doctest/doctest.h>
#include <llvm/Bitcode/LLVMBitCodes.h>

#include <random>

using namespace hlslc::dxil;

namespace {

std::string listingOf(const Module &module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printModule(module, out);
  return text;
}

/// A function with every kind of instruction, a loop whose phi refers forward, and debug information.
class Sample {
public:
  Module module;

  Sample() {
    Function *main = module.addFunction("main", module.functionType(module.voidType, {}));
    main->attributes = {{AttributeKind::NoUnwind},
                        {AttributeKind::String, Attribute::OnFunction, 0, "fp32-denorm-mode", "ftz"}};
    Block *entry = module.createBlock(), *loop = module.createBlock(), *end = module.createBlock(),
          *never = module.createBlock();
    main->blocks = {entry, loop, end, never};
    loop->name = "loop";

    block = entry;
    Instruction *id = place(createOperation(module, Op::ThreadId, module.i32, {module.int32(0)}));
    addMemory(id);
    addVectors();
    add(Opcode::Br, module.voidType, {})->blocks = module.save<Block *>(loop);

    block = loop;
    Instruction *counter = add(Opcode::Phi, module.i32, {id, id});
    counter->blocks = module.save<Block *>({entry, loop});
    addDebugValue(counter);
    Instruction *next = add(Opcode::Add, module.i32, {counter, module.int32(-7)}, NoSignedWrap);
    counter->operands[1] = next;
    Instruction *again = add(Opcode::ICmp, module.i1, {next, module.int32(0x80000000)});
    again->immediate = uint32_t(Predicate::SignedLt);
    Instruction *branch = add(Opcode::Br, module.voidType, {again});
    branch->blocks = module.save<Block *>({loop, end});
    Metadata *hint = module.distinctNode(
        {nullptr, module.string("dx.controlflow.hints"), module.metadata(module.int32(1))});
    hint->operands[0] = hint;
    module.attach(branch, module.metadataKind("dx.controlflow.hints"), hint);

    block = end;
    Instruction *real = add(Opcode::SIToFP, module.floatType, {next});
    add(Opcode::Select, module.floatType,
        {again, add(Opcode::FDiv, module.floatType, {real, module.float32(0.1F)}, FastMath),
         module.float32(-0.0F)});
    add(Opcode::Switch, module.voidType, {next, module.int32(3)})->blocks =
        module.save<Block *>({never, loop});
    block = never;
    add(Opcode::Ret, module.voidType, {});
  }

private:
  Instruction *place(Instruction *instruction) { return block->instructions.emplace_back(instruction); }

  Instruction *add(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands, uint16_t flags = 0) {
    Instruction *instruction = place(module.createInstruction(opcode, type, operands));
    instruction->flags = flags;
    return instruction;
  }

  void addMemory(Value *index) {
    Type *row = module.arrayType(module.i64, 2);
    GlobalVariable *table = module.addGlobal("\1?table@@3", row);
    table->initializer =
        module.aggregate(row, {module.scalar(module.i64, 1ULL << 63), module.scalar(module.i64, 5)});
    table->linkage = Linkage::Internal;
    table->isConstantData = table->hasUnnamedAddress = true;
    GlobalVariable *shared = module.addGlobal("shared", module.arrayType(module.i32, 4), GroupSharedSpace);
    std::vector<Value *> path{shared, module.int32(0), module.int32(2)};
    Value *element =
        module.expression(Opcode::GetElementPtr, elementPointerType(module, path), path, InBounds);
    add(Opcode::AtomicRmw, module.i32, {element, index})->immediate = uint32_t(RmwOp::UMax);
    Instruction *pair = add(Opcode::CmpXchg, module.literalStructType({module.i32, module.i1}),
                            {element, index, module.int32(9)});
    add(Opcode::ExtractValue, module.i1, {pair})->indices = module.save<uint32_t>(1U);
    add(Opcode::InsertValue, pair->type, {pair, index})->indices = module.save<uint32_t>(0U);

    Instruction *variable = add(Opcode::Alloca, module.pointerType(module.i64), {module.int32(1)});
    variable->alignment = 8;
    path = {table, module.int32(0), index};
    Instruction *loaded =
        add(Opcode::Load, module.i64, {add(Opcode::GetElementPtr, elementPointerType(module, path), path)});
    add(Opcode::Store, module.voidType, {loaded, variable}, Volatile)->alignment = 8;
  }

  void addVectors() {
    Type *vector = module.vectorType(module.halfType, 2);
    Value *start =
        module.aggregate(vector, {module.scalar(module.halfType, 0x3C00), module.undef(module.halfType)});
    Instruction *first = add(Opcode::ExtractElement, module.halfType, {start, module.int32(0)});
    Instruction *both = add(Opcode::InsertElement, vector, {start, first, module.int32(1)});
    add(Opcode::ShuffleVector, module.vectorType(module.halfType, 3),
        {both, start, module.zero(module.vectorType(module.i32, 3))});
  }

  void addDebugValue(Instruction *value) {
    Metadata *file = module.distinctNode({module.string("a.hlsl"), nullptr});
    file->kind = MetadataKind::DebugInfo;
    file->debugCode = llvm::bitc::METADATA_FILE;
    file->debugFields = module.save<uint64_t>({1, 0});
    module.setNamedMetadata("llvm.dbg.cu", file);
    Argument *wrapper = module.createArgument(module.metadataType);
    wrapper->metadata = module.metadata(value);
    Instruction *call = add(Opcode::Call, module.voidType, {wrapper});
    call->callee =
        module.addFunction("llvm.dbg.value", module.functionType(module.voidType, module.metadataType));
    value->name = "counter";
    value->location = module.save(DebugLocation{3, 4, file, nullptr});
  }

  Block *block = nullptr;
};

std::string faultOf(llvm::StringRef bytes) {
  Module module;
  return llvm::toString(readBitcode(bytes, module));
}

} // namespace

TEST_CASE("the listing is LLVM 3.7's assembly language") {
  std::string text = listingOf(Sample().module);
  for (const char *line : {
           R"(@"\01?table@@3" = internal unnamed_addr constant [2 x i64] [i64 -9223372036854775808, i64 5])",
           "%1 = call i32 @dx.op.threadId.i32(i32 93, i32 0)  ; ThreadId",
           "%2 = atomicrmw umax i32 addrspace(3)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(3)* "
           "@shared, i32 0, i32 2), i32 %1 seq_cst",
           "store volatile i64 %8, i64* %6, align 8",
           "%counter = phi i32 [ %1, %0 ], [ %12, %loop ], !dbg !DILocation(line: 3, column: 4, scope: !0)",
           "call void @llvm.dbg.value(metadata i32 %counter)",
           "%12 = add nsw i32 %counter, -7",
           "br i1 %13, label %loop, label %14, !dx.controlflow.hints !1",
           "%16 = fdiv fast float %15, 0x3FB99999A0000000",
           "%17 = select i1 %13, float %16, float -0.000000e+00",
           R"(attributes #0 = { nounwind "fp32-denorm-mode"="ftz" })",
           R"(!1 = distinct !{!1, !"dx.controlflow.hints", i32 1})",
       })
    CHECK_MESSAGE(text.find(line) != std::string::npos, line, "\n", text);
}

TEST_CASE("a module is read back as it was written") {
  Sample sample;
  Module copy;
  REQUIRE(llvm::toString(readBitcode(writeBitcode(sample.module), copy)) == "");
  CHECK(listingOf(copy) == listingOf(sample.module));
}

TEST_CASE("stripping debug information leaves the code") {
  Sample sample;
  REQUIRE(hasDebugInfo(sample.module));
  stripDebugInfo(sample.module);
  std::string text = listingOf(sample.module);
  CHECK(text.find("call void @llvm.dbg") == std::string::npos);
  CHECK(text.find("!DI") == std::string::npos);
  CHECK(text.find("%13 = phi i32 [ %1, %0 ], [ %14, %12 ]\n") != std::string::npos);
}

TEST_CASE("truncated bitcode is refused") {
  std::string bytes = writeBitcode(Sample().module);
  for (size_t size = 0; size < bytes.size(); ++size)
    CHECK(llvm::StringRef(faultOf(bytes.substr(0, size))).starts_with("damaged bitcode: "));
}

TEST_CASE("bitcode with flipped bits is refused, or gives a module that can be written again") {
  const std::string original = writeBitcode(Sample().module);
  std::mt19937 random(1);
  unsigned refused = 0;
  for (unsigned round = 0; round < 2000; ++round) {
    std::string bytes = original;
    bytes[random() % bytes.size()] ^= char(1 << random() % 8);
    Module module;
    if (llvm::errorToBool(readBitcode(bytes, module)))
      ++refused;
    else
      CHECK(listingOf(module).size() + writeBitcode(module).size() > original.size());
  }
  CHECK(refused > 500);
}

TEST_CASE("a type that doubles many times is refused") {
  Module module;
  Type *type = module.i32;
  for (int level = 0; level < 40; ++level)
    type = module.literalStructType({type, type});
  module.addGlobal("huge", type);
  CHECK(faultOf(writeBitcode(module)) ==
        "damaged bitcode: a type or a constant is too large or too deeply nested");
}
