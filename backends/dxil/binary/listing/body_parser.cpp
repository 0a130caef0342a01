// Checks here only what the bitcode cannot say: the number of operands, and types that it leaves implicit.
#include "backends/dxil/binary/listing/body_parser.h"

#include "backends/dxil/binary/listing/spellings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::dxil {

namespace {

class BodyParser {
public:
  BodyParser(Tokens &tokens, ValueParser &values, Module &module, Function &function)
      : tokens(tokens), values(values), module(module), function(function) {}

  void parse(llvm::ArrayRef<llvm::StringRef> parameterNames) {
    for (auto [name, argument] : llvm::zip_equal(parameterNames, function.arguments))
      define(name, argument);
    tokens.expect("{");
    do
      parseBlock();
    while (!tokens.atEnd() && !tokens.is("}"));
    tokens.expect("}");
    tokens.check(blocks.size() == function.blocks.size(), "a branch of this function names no block of it");
    resolveForwardReferences();
  }

private:
  /// Unnamed values and blocks are counted together.
  std::string nameOrNumber(llvm::StringRef name) {
    if (name.empty())
      return std::to_string(nextNumber++);
    if (!name.getAsInteger(10, nextNumber))
      ++nextNumber;
    return name.str();
  }

  void define(llvm::StringRef name, Value *value) {
    tokens.check(locals.insert({nameOrNumber(name), value}).second, "%" + name + " is defined twice");
  }

  Value *resolved(Value *operand) {
    auto early = forwardReferences.find(operand);
    if (early == forwardReferences.end())
      return operand;
    Value *defined = locals.lookup(early->second);
    return tokens.check(defined && defined->type == operand->type,
                        "this function has no %" + early->second + " of the type that it is used with")
               ? defined
               : operand;
  }

  void resolveForwardReferences() {
    for (Block *block : function.blocks)
      for (Instruction *instruction : block->instructions)
        for (Value *&operand : instruction->operands)
          if (auto *wrapper = operand->as<Argument>();
              wrapper && wrapper->metadata && wrapper->metadata->value)
            wrapper->metadata = module.metadata(resolved(wrapper->metadata->value));
          else
            operand = resolved(operand);
  }

  Block *blockNamed(llvm::StringRef name) {
    Block *&block = blocks[name];
    return block ? block : block = module.createBlock();
  }

  Value *value(Type *type) {
    if (tokens.peek().kind != TokenKind::Local)
      return values.constant(type);
    llvm::StringRef name = tokens.take(TokenKind::Local, "a value");
    if (Value *known = locals.lookup(name))
      return tokens.check(known->type == type, "%" + name + " has another type") ? known : module.undef(type);
    Value *standIn = module.createArgument(type);
    forwardReferences[standIn] = name;
    return standIn;
  }

  Value *metadataOperand() {
    Argument *wrapper = module.createArgument(module.metadataType);
    bool isNode = tokens.peek().kind == TokenKind::Meta || tokens.is("!");
    wrapper->metadata = isNode ? values.metadata() : module.metadata(value(values.type()));
    return wrapper;
  }

  /// Reads `count` operands, each with its type, and commas between them.
  void typedOperands(unsigned count) {
    for (unsigned index = 0; index < count; ++index) {
      if (index != 0)
        tokens.expect(",");
      operands.push_back(value(values.type()));
    }
  }

  /// Takes a comma, unless what follows it is the alignment or an attachment.
  bool acceptMore() {
    return !tokens.is("align", 1) && tokens.peek(1).kind != TokenKind::Meta && tokens.accept(",");
  }

  void target() {
    tokens.expect("label");
    targets.push_back(blockNamed(tokens.take(TokenKind::Local, "a block")));
  }

  uint32_t oneOf(std::optional<uint32_t> index, const char *what) {
    tokens.check(index.has_value(), llvm::Twine(what) + " is needed");
    return index.value_or(0);
  }

  Type *arithmetic(Instruction &made) {
    if (made.opcode == Opcode::FCmp)
      made.immediate = oneOf(tokens.acceptOneOf(FloatPredicates), "a comparison");
    else if (made.opcode == Opcode::ICmp)
      made.immediate = uint32_t(Predicate::Eq) + oneOf(tokens.acceptOneOf(IntegerPredicates), "a comparison");
    typedOperands(1);
    Type *type = operands[0]->type;
    tokens.expect(",");
    operands.push_back(value(type));
    if (isBinary(made.opcode)) {
      // Bitcode tells the two kinds apart by the type alone.
      tokens.check((made.opcode >= Opcode::FAdd) == (type->isSequence() ? type->element : type)->isFloat(),
                   "this operation is not for this type");
      return type;
    }
    return type->kind == TypeKind::Vector ? module.vectorType(module.i1, type->count) : module.i1;
  }

  Type *composite(Instruction &made) {
    Opcode opcode = made.opcode;
    typedOperands(opcode == Opcode::ExtractValue                                      ? 1
                  : opcode == Opcode::InsertValue || opcode == Opcode::ExtractElement ? 2
                                                                                      : 3);
    Type *whole = operands[0]->type;
    if (opcode == Opcode::Select)
      return operands[1]->type;
    if (opcode >= Opcode::ExtractElement) {
      if (!tokens.check(whole->kind == TypeKind::Vector, "a vector is needed") ||
          opcode == Opcode::InsertElement)
        return whole;
      return opcode == Opcode::ExtractElement ? whole->element
                                              : module.vectorType(whole->element, operands[2]->type->count);
    }
    llvm::SmallVector<uint32_t> indices;
    Type *part = whole;
    while (acceptMore()) {
      uint64_t index = indices.emplace_back(tokens.number());
      if (tokens.check(index < (part->isStruct() ? part->members.size() : part->count),
                       "the index is out of range"))
        part = part->isStruct() ? part->members[index] : part->element;
    }
    made.indices = module.save(llvm::ArrayRef(indices));
    return opcode == Opcode::ExtractValue ? part : whole;
  }

  Type *memory(Instruction &made) {
    Opcode opcode = made.opcode;
    if (opcode == Opcode::Store) {
      typedOperands(2);
      return module.voidType;
    }
    if (opcode >= Opcode::AtomicRmw) {
      if (opcode == Opcode::AtomicRmw)
        made.immediate = oneOf(tokens.acceptOneOf(AtomicNames), "an atomic operation");
      typedOperands(opcode == Opcode::AtomicRmw ? 2 : 3);
      while (tokens.accept("seq_cst"))
        continue;
      return opcode == Opcode::AtomicRmw ? operands[1]->type
                                         : module.literalStructType({operands[1]->type, module.i1});
    }
    Type *pointee = values.type();
    while (acceptMore())
      typedOperands(1);
    if (opcode == Opcode::GetElementPtr)
      return values.elementPointer(pointee, operands);
    if (opcode == Opcode::Alloca && operands.empty())
      operands.push_back(module.int32(1));
    tokens.check(operands.size() == 1, "one operand is needed");
    return opcode == Opcode::Load ? pointee : module.pointerType(pointee);
  }

  /// The attributes of a call are those of its function.
  Type *call(Instruction &made) {
    std::vector<Attribute> ignored;
    values.attributes(Attribute::OnResult, ignored);
    values.type();
    llvm::StringRef name = tokens.take(TokenKind::Global, "a function");
    tokens.expect("(");
    tokens.list(")", [&] {
      Type *type = values.type();
      values.attributes(Attribute::OnResult, ignored);
      operands.push_back(type == module.metadataType ? metadataOperand() : value(type));
    });
    values.attributes(Attribute::OnFunction, ignored);
    Value *symbol = values.symbols.lookup(name);
    made.callee = symbol ? symbol->as<Function>() : nullptr;
    auto hasType = [](const Value *operand, const Type *type) { return operand->type == type; };
    if (!tokens.check(made.callee && llvm::equal(operands, made.callee->signature->members, hasType),
                      "there is no @" + name + " that takes these arguments"))
      return module.voidType;
    return made.callee->signature->element;
  }

  Type *phi() {
    Type *type = values.type();
    do {
      tokens.expect("[");
      operands.push_back(value(type));
      tokens.expect(",");
      targets.push_back(blockNamed(tokens.take(TokenKind::Local, "a block")));
      tokens.expect("]");
    } while (acceptMore());
    return type;
  }

  void terminator(Opcode opcode) {
    if (opcode == Opcode::Unreachable || (opcode == Opcode::Ret && tokens.accept("void")))
      return;
    if (opcode == Opcode::Br && tokens.is("label"))
      return target();
    typedOperands(1);
    for (int count = opcode == Opcode::Br ? 2 : opcode == Opcode::Switch; count != 0; --count) {
      tokens.expect(",");
      target();
    }
    if (opcode != Opcode::Switch)
      return;
    tokens.expect("[");
    while (!tokens.atEnd() && !tokens.is("]")) {
      operands.push_back(values.typedConstant());
      tokens.expect(",");
      target();
    }
    tokens.expect("]");
  }

  /// Reads the operands, and gives the result's type.
  Type *operation(Instruction &made) {
    Opcode opcode = made.opcode;
    if (isBinary(opcode) || opcode == Opcode::ICmp || opcode == Opcode::FCmp)
      return arithmetic(made);
    if (isCast(opcode)) {
      typedOperands(1);
      tokens.expect("to");
      return values.type();
    }
    if (opcode < Opcode::Alloca)
      return composite(made);
    if (opcode < Opcode::Call)
      return memory(made);
    if (!isTerminator(opcode))
      return opcode == Opcode::Call ? call(made) : phi();
    terminator(opcode);
    return module.voidType;
  }

  const DebugLocation *location() {
    const Metadata *node = values.anyNode();
    tokens.check(isDebugNode(node, DebugKind::Location), "!dbg needs a DILocation");
    return module.save(
        DebugLocation{uint32_t(debugField(node, "line").number), uint32_t(debugField(node, "column").number),
                      debugField(node, "scope").reference, debugField(node, "inlinedAt").reference});
  }

  Instruction *instruction() {
    llvm::StringRef name;
    if (tokens.peek().kind == TokenKind::Local) {
      name = tokens.take(TokenKind::Local, "a name");
      tokens.expect("=");
    }
    uint16_t tail = tokens.accept("tail") ? TailCall : 0;
    std::optional<uint32_t> opcode = tokens.acceptOneOf(OpcodeNames);
    if (!opcode)
      tokens.check(false,
                   "'" + tokens.take(TokenKind::Word, "an instruction") + "' is no instruction of DXIL");
    Instruction *made = module.createInstruction(Opcode(opcode.value_or(0)), module.voidType, {});
    made->flags = tail | values.flags();
    operands.clear();
    targets.clear();
    made->type = operation(*made);
    made->operands = module.save(llvm::ArrayRef(operands));
    made->blocks = module.save(llvm::ArrayRef(targets));
    while (tokens.accept(",")) {
      if (tokens.accept("align")) {
        made->alignment = tokens.number();
        tokens.check(llvm::isPowerOf2_32(made->alignment), "an alignment must be a power of two");
        continue;
      }
      llvm::StringRef kind = tokens.take(TokenKind::Meta, "an attachment");
      if (kind == "dbg")
        made->location = location();
      else
        module.attach(made, module.metadataKind(kind), values.anyNode());
    }
    if (!made->type->isVoid())
      define(name, made);
    return made;
  }

  void parseBlock() {
    bool hasLabel = tokens.peek().kind == TokenKind::Label;
    Block *block = blockNamed(nameOrNumber(hasLabel ? tokens.take(TokenKind::Label, "a label") : ""));
    tokens.check(block->instructions.empty(), "this block is defined twice");
    function.blocks.push_back(block);
    do
      block->instructions.push_back(instruction());
    while (tokens.fault().empty() && !isTerminator(block->terminator()->opcode));
  }

  Tokens &tokens;
  ValueParser &values;
  Module &module;
  Function &function;
  llvm::StringMap<Value *> locals;
  llvm::StringMap<Block *> blocks;
  llvm::DenseMap<Value *, llvm::StringRef> forwardReferences;
  uint32_t nextNumber = 0;
  // Of the instruction that is being read.
  std::vector<Value *> operands;
  std::vector<Block *> targets;
};

} // namespace

void parseBody(Tokens &tokens, ValueParser &values, Module &module, Function &function,
               llvm::ArrayRef<llvm::StringRef> parameterNames) {
  BodyParser(tokens, values, module, function).parse(parameterNames);
}

} // namespace hlslc::dxil
