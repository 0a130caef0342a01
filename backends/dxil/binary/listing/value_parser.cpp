#include "backends/dxil/binary/listing/value_parser.h"

#include "backends/dxil/binary/listing/spellings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace hlslc::dxil {

using llvm::SaveAndRestore;

bool ValueParser::isTooDeep() {
  constexpr unsigned MaxDepth = 1024;
  return !tokens.check(depth <= MaxDepth, "this contains itself, or is nested too deeply");
}

llvm::SmallVector<Type *> ValueParser::memberTypes(llvm::StringRef close) {
  llvm::SmallVector<Type *> members;
  tokens.list(close, [&] { members.push_back(type()); });
  return members;
}

Type *ValueParser::namedStruct() {
  llvm::StringRef name = tokens.take(TokenKind::Local, "a type");
  auto found = structs.find(name);
  if (!tokens.check(found != structs.end(), "the type %" + name + " is not defined"))
    return module.i32;
  Definition<Type> &definition = found->second;
  if (!definition.made) {
    SaveAndRestore place(tokens.position, definition.position);
    bool isOpaque = tokens.accept("opaque");
    Type *body = isOpaque ? module.literalStructType({}) : type();
    tokens.check(body->isStruct(), "only a struct can be given a name");
    definition.made = module.createStructType(name, body->members);
    definition.made->isPacked = body->isPacked;
    definition.made->isOpaque = isOpaque;
  }
  return definition.made;
}

Type *ValueParser::simpleType() {
  if (tokens.peek().kind == TokenKind::Local)
    return namedStruct();
  if (tokens.accept("{"))
    return module.literalStructType(memberTypes("}"));
  if (bool isArray = tokens.accept("["); isArray || tokens.accept("<")) {
    Type *result = nullptr;
    if (!isArray && tokens.accept("{")) {
      result = module.literalStructType(memberTypes("}"), /*isPacked=*/true);
    } else {
      uint64_t count = tokens.number();
      tokens.expect("x");
      result = isArray ? module.arrayType(type(), count) : module.vectorType(type(), count);
    }
    tokens.expect(isArray ? "]" : ">");
    return result;
  }
  constexpr const char *Names[] = {"void", "half", "float", "double", "i1", "i8", "i16", "i32", "i64"};
  if (std::optional<uint32_t> index = tokens.acceptOneOf(Names))
    return std::array{module.voidType, module.halfType, module.floatType, module.doubleType, module.i1,
                      module.i8,       module.i16,      module.i32,       module.i64}[*index];
  llvm::StringRef word = tokens.take(TokenKind::Word, "a type");
  unsigned bits = 0;
  if (word == "metadata")
    return module.metadataType;
  bool isInteger = word.starts_with("i") && !word.drop_front().getAsInteger(10, bits) && bits - 1 < 64;
  return tokens.check(isInteger, "'" + word + "' is no type of DXIL") ? module.integerType(bits) : module.i32;
}

uint32_t ValueParser::addressSpace() {
  if (!tokens.accept("addrspace"))
    return DefaultSpace;
  tokens.expect("(");
  uint32_t space = tokens.number();
  tokens.expect(")");
  return space;
}

Type *ValueParser::type() {
  SaveAndRestore deeper(depth, depth + 1);
  Type *result = isTooDeep() ? module.i32 : simpleType();
  for (; !isTooDeep(); ++depth) {
    uint32_t space = addressSpace();
    if (tokens.accept("*"))
      result = module.pointerType(result, space);
    else if (tokens.accept("("))
      result = module.functionType(result, memberTypes(")"));
    else
      break;
  }
  return result;
}

Value *ValueParser::scalar(Type *type) {
  if (type->isInteger()) {
    std::optional<uint32_t> truth = tokens.acceptOneOf(std::array{"false", "true"});
    return module.scalar(type, truth ? *truth : tokens.number());
  }
  llvm::StringRef text = tokens.take(TokenKind::Word, "a number");
  // In hex, a float is given by the bits that it has as a double.
  uint64_t bits = 0;
  double value = 0;
  bool isHex = text.consume_front(type->kind == TypeKind::Half ? "0xH" : "0x");
  bool isNumber =
      isHex ? !text.getAsInteger(16, bits) : type->kind != TypeKind::Half && !text.getAsDouble(value);
  tokens.check(isNumber, "'" + text + "' is no constant of its type");
  if (type->kind == TypeKind::Half)
    return module.scalar(type, bits);
  value = isHex ? std::bit_cast<double>(bits) : value;
  return type->kind == TypeKind::Float ? module.float32(float(value))
                                       : module.scalar(type, std::bit_cast<uint64_t>(value));
}

Value *ValueParser::aggregate(Type *type) {
  llvm::SmallVector<Value *> elements;
  if (tokens.accept("c")) {
    for (char byte : tokens.take(TokenKind::String, "a string"))
      elements.push_back(module.int8(byte));
  } else {
    llvm::StringRef brackets = type->isStruct() ? "{}" : type->kind == TypeKind::Array ? "[]" : "<>";
    if (type->isPacked)
      tokens.expect("<");
    tokens.expect(brackets.take_front());
    tokens.list(brackets.take_back(), [&] { elements.push_back(typedConstant()); });
    if (type->isPacked)
      tokens.expect(">");
  }
  bool fits = elements.size() == (type->isStruct() ? type->members.size() : type->count);
  for (auto [index, element] : llvm::enumerate(elements))
    fits = fits && element->type == (type->isStruct() ? type->members[index] : type->element);
  return tokens.check(fits, "these elements do not fit the constant's type")
             ? module.aggregate(type, elements)
             : module.undef(type);
}

Type *ValueParser::elementPointer(const Type *pointee, llvm::ArrayRef<Value *> operands) {
  Type *result = elementPointerType(module, operands);
  return tokens.check(result && operands[0]->type->element == pointee,
                      "the indices do not fit the pointer's type")
             ? result
             : module.i32;
}

Value *ValueParser::expression(Opcode opcode, Type *stated) {
  uint16_t given = flags();
  tokens.expect("(");
  llvm::SmallVector<Value *> operands;
  Type *result = nullptr;
  if (opcode == Opcode::GetElementPtr) {
    Type *pointee = type();
    tokens.expect(",");
    tokens.list(")", [&] { operands.push_back(typedConstant()); });
    result = elementPointer(pointee, operands);
  } else if (tokens.check(isCast(opcode), "only a cast or a getelementptr can be a constant")) {
    operands.push_back(typedConstant());
    tokens.expect("to");
    result = type();
    tokens.expect(")");
  }
  return tokens.check(result == stated, "the constant has another type than is stated")
             ? module.expression(opcode, stated, operands, given)
             : module.undef(stated);
}

Value *ValueParser::constant(Type *type) {
  SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep() || tokens.accept("undef"))
    return module.undef(type);
  if (tokens.accept("zeroinitializer") || tokens.accept("null"))
    return module.zero(type);
  if (tokens.peek().kind == TokenKind::Global) {
    llvm::StringRef name = tokens.take(TokenKind::Global, "a symbol");
    Value *symbol = symbols.lookup(name);
    return tokens.check(symbol && symbol->type == type, "there is no @" + name + " of this type")
               ? symbol
               : module.undef(type);
  }
  if (std::optional<uint32_t> opcode = tokens.acceptOneOf(OpcodeNames))
    return expression(Opcode(*opcode), type);
  if (type->isInteger() || type->isFloat())
    return scalar(type);
  return tokens.check(type->isStruct() || type->isSequence(), "a constant is needed") ? aggregate(type)
                                                                                      : module.undef(type);
}

uint16_t ValueParser::flags() {
  uint16_t bits = 0;
  while (std::optional<uint32_t> bit = tokens.acceptOneOf(FlagNames))
    bits |= 1 << *bit;
  return bits;
}

void ValueParser::attributes(uint32_t slot, std::vector<Attribute> &into) {
  for (;;) {
    Attribute attribute{AttributeKind::String, slot};
    if (tokens.peek().kind == TokenKind::Group) {
      auto group = attributeGroups.find(tokens.take(TokenKind::Group, "a group of attributes"));
      SaveAndRestore deeper(depth, depth + 1);
      if (!tokens.check(group != attributeGroups.end(), "this group of attributes is not defined") ||
          isTooDeep())
        return;
      SaveAndRestore place(tokens.position, group->second);
      attributes(slot, into);
      tokens.expect("}");
      continue;
    }
    if (tokens.peek().kind == TokenKind::String) {
      attribute.key = module.save(tokens.take(TokenKind::String, "a string"));
      if (tokens.accept("="))
        attribute.value = module.save(tokens.take(TokenKind::String, "a string"));
    } else {
      // What follows a function's `align` is its own alignment.
      uint8_t kind =
          uint8_t(slot == Attribute::OnFunction ? AttributeKind::AlwaysInline : AttributeKind::Alignment);
      while (kind <= uint8_t(AttributeKind::ArgMemOnly) && !tokens.accept(attributeName(AttributeKind(kind))))
        ++kind;
      if (kind > uint8_t(AttributeKind::ArgMemOnly))
        return;
      attribute.kind = AttributeKind(kind);
    }
    if (bool hasParentheses = attribute.kind == AttributeKind::Dereferenceable && tokens.accept("(");
        hasParentheses || attribute.kind == AttributeKind::Alignment) {
      attribute.number = tokens.number();
      if (hasParentheses)
        tokens.expect(")");
    }
    into.push_back(attribute);
  }
}

Metadata *ValueParser::node(Metadata *&made) {
  // A distinct node may name itself, so it exists before its operands.
  bool isDistinct = tokens.accept("distinct");
  if (tokens.peek().kind == TokenKind::Meta)
    return debugNode(made, isDistinct);
  if (isDistinct)
    made = module.distinctNode({});
  tokens.expect("!");
  tokens.expect("{");
  llvm::SmallVector<Metadata *> operands;
  tokens.list("}", [&] { operands.push_back(metadata()); });
  if (!made)
    return made = module.node(operands);
  if (made->isDistinct)
    made->operands = module.save(llvm::ArrayRef(operands));
  return made;
}

Metadata *ValueParser::numberedNode() {
  llvm::StringRef name = tokens.take(TokenKind::Meta, "a node of metadata");
  auto found = nodes.find(name);
  SaveAndRestore deeper(depth, depth + 1);
  if (!tokens.check(found != nodes.end(), "!" + name + " is not defined") || isTooDeep())
    return module.node({});
  if (found->second.made)
    return found->second.made;
  SaveAndRestore place(tokens.position, found->second.position);
  return node(found->second.made);
}

Metadata *ValueParser::anyNode() {
  if (tokens.peek().kind == TokenKind::Meta && !tokens.is("(", 1))
    return numberedNode();
  SaveAndRestore deeper(depth, depth + 1);
  Metadata *made = nullptr;
  return isTooDeep() ? module.node({}) : node(made);
}

Metadata *ValueParser::metadata() {
  if (tokens.accept("null"))
    return nullptr;
  if (tokens.peek().kind == TokenKind::Meta || (tokens.is("!") && tokens.is("{", 1)))
    return anyNode();
  if (tokens.accept("!"))
    return module.string(tokens.take(TokenKind::String, "a string"));
  return module.metadata(typedConstant());
}

} // namespace hlslc::dxil
