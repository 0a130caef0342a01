// Reads the nodes of debug information, such as !DILocation(line: 4, scope: !7).
#include "backends/dxil/binary/listing/debug_words.h"
#include "backends/dxil/binary/listing/value_parser.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::dxil {

namespace {

/// What a field is if the text leaves it out.
uint64_t defaultOf(const Metadata &node, const DebugField &field) {
  if (field.name == "tag" && isDebugNode(&node, DebugKind::BasicType))
    return uint64_t(DebugTag::Base);
  if (field.name == "tag" && isDebugNode(&node, DebugKind::TemplateValue))
    return uint64_t(DebugTag::TemplateValue);
  return field.name == "isDefinition";
}

} // namespace

uint64_t ValueParser::debugNumber(const DebugField &field) {
  uint64_t number = 0;
  do {
    std::optional<uint64_t> named = debugWordValue(field, tokens.peek().text);
    tokens.position += named.has_value();
    number |= named ? *named : tokens.number();
  } while (tokens.accept("|"));
  return field.isSigned ? encodeDebugSigned(int64_t(number)) : number;
}

void ValueParser::debugFields(Metadata &node) {
  const DebugRecord &layout = *describeDebugRecord(node.debugCode);
  llvm::SmallVector<uint64_t, 20> numbers;
  for (const DebugField &field : layout.fields)
    numbers.push_back(defaultOf(node, field));
  tokens.expect("(");
  tokens.list(")", [&] {
    if (layout.fields.empty())
      return numbers.push_back(debugNumber(DebugOperation));
    llvm::StringRef name = tokens.take(TokenKind::Label, "the name of a field");
    const auto *field = llvm::find_if(layout.fields, [&](const DebugField &one) { return one.name == name; });
    if (!tokens.check(field != layout.fields.end(), "a " + layout.name + " has no field '" + name + "'"))
      return;
    size_t index = field - layout.fields.begin();
    if (!field->isReference)
      numbers[index] = debugNumber(*field);
    else if (tokens.peek().kind != TokenKind::String)
      node.operands[index] = metadata();
    else if (llvm::StringRef text = tokens.take(TokenKind::String, "a string"); !text.empty())
      node.operands[index] = module.string(text);
  });
  for (auto [field, operand] : llvm::zip(layout.fields, node.operands))
    tokens.check(operand || !field.isRequired, "a " + layout.name + " needs a " + field.name);
  node.debugFields = module.save(llvm::ArrayRef(numbers));
  if (layout.fields.empty())
    node.operands = module.save<Metadata *>(llvm::SmallVector<Metadata *>(numbers.size()));
}

Metadata *ValueParser::debugNode(Metadata *&made, bool isDistinct) {
  llvm::StringRef name = tokens.take(TokenKind::Meta, "a kind of node");
  uint32_t code = 0;
  while (code < DebugCodeCount && !(describeDebugRecord(code) && describeDebugRecord(code)->name == name))
    ++code;
  if (!tokens.check(code < DebugCodeCount, "!" + name + " is no kind of node that DXIL has"))
    return made = module.node({});
  made = createDebugNode(module, DebugKind(code), {});
  made->isDistinct = isDistinct;

  if (isInDebugNode) {
    unreadDebugNodes.emplace_back(made, tokens.position);
    for (unsigned open = 0; !tokens.atEnd();) {
      open += tokens.is("(") - tokens.is(")");
      ++tokens.position;
      if (open == 0)
        break;
    }
    return made;
  }
  llvm::SaveAndRestore inside(isInDebugNode, true);
  debugFields(*made);
  llvm::SaveAndRestore end(tokens.position);
  while (!unreadDebugNodes.empty()) {
    Metadata *next = unreadDebugNodes.back().first;
    tokens.position = unreadDebugNodes.back().second;
    unreadDebugNodes.pop_back();
    debugFields(*next);
  }
  return made;
}

} // namespace hlslc::dxil
