// Anything at the top level may be named before it is defined, so a listing is read in three rounds: where
// each definition is, then the symbols' types, then their contents.
#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/listing/body_parser.h"
#include "backends/dxil/binary/listing/listing.h"
#include "backends/dxil/binary/listing/spellings.h"

#include <llvm/ADT/FunctionExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::dxil {

namespace {

class ModuleParser {
public:
  ModuleParser(Tokens &tokens, Module &module) : tokens(tokens), module(module), values(tokens, module) {}

  void parse() {
    while (!tokens.atEnd())
      locateDefinition();
    tokens.check(hasDataLayout,
                 "this is neither a DXIL module nor its listing, which has a 'target datalayout'");
    for (size_t position : symbolPositions) {
      tokens.position = position;
      if (tokens.peek().kind == TokenKind::Global)
        declareVariable();
      else
        declareFunction();
    }
    for (auto &[position, read] : contents) {
      tokens.position = position;
      read();
      tokens.check(tokens.peek().startsLine, "this line goes on with '" + tokens.peek().text + "'");
    }
  }

private:
  void skipLine() {
    do
      ++tokens.position;
    while (!tokens.peek().startsLine);
  }

  void readLater(size_t ahead, llvm::unique_function<void()> read) {
    contents.emplace_back(tokens.position + ahead, std::move(read));
  }

  void locateDefinition() {
    const Token &first = tokens.peek();
    size_t start = tokens.position;
    if (first.kind == TokenKind::Local && tokens.is("type", 2)) {
      values.structs[first.text] = {start + 3};
    } else if (first.kind == TokenKind::Meta && llvm::all_of(first.text, llvm::isDigit)) {
      values.nodes[first.text] = {start + 2};
    } else if (first.kind == TokenKind::Meta) {
      readLater(1, [this, &first] { readNamedMetadata(first.text); });
    } else if (tokens.is("attributes")) {
      values.attributeGroups[tokens.peek(1).text] = start + 4;
    } else if (tokens.is("target")) {
      hasDataLayout |= tokens.is("datalayout", 1);
      module.native16Bit |= tokens.peek(3).text == dataLayout(/*native16Bit=*/true);
    } else if (first.kind == TokenKind::Global || tokens.is("declare") || tokens.is("define")) {
      symbolPositions.push_back(start);
      if (tokens.is("define"))
        while (!tokens.atEnd() && !tokens.is("}"))
          skipLine();
    } else {
      ++tokens.position;
      tokens.check(false, "this is neither a DXIL module nor its listing: no definition starts like this");
    }
    skipLine();
  }

  Linkage linkage() {
    for (Linkage known : {Linkage::Appending, Linkage::Internal, Linkage::Private, Linkage::LinkOnceOdr})
      if (tokens.accept(linkagePrefix(known).rtrim()))
        return known;
    return Linkage::External;
  }

  /// An unnamed symbol is given by a number.
  llvm::StringRef storedName(llvm::StringRef name) { return llvm::all_of(name, llvm::isDigit) ? "" : name; }

  void addSymbol(llvm::StringRef name, Value *symbol) {
    tokens.check(values.symbols.insert({name, symbol}).second, "@" + name + " is defined twice");
  }

  void declareVariable() {
    llvm::StringRef name = tokens.take(TokenKind::Global, "a name");
    tokens.expect("=");
    bool isExternal = tokens.accept("external");
    Linkage given = linkage();
    bool hasUnnamedAddress = tokens.accept("unnamed_addr");
    uint32_t space = values.addressSpace();
    bool isConstant = tokens.accept("constant");
    if (!isConstant)
      tokens.expect("global");
    GlobalVariable *variable = module.addGlobal(storedName(name), values.type(), space);
    variable->linkage = given;
    variable->hasUnnamedAddress = hasUnnamedAddress;
    variable->isConstantData = isConstant;
    addSymbol(name, variable);
    readLater(0, [this, variable, isExternal] {
      if (!isExternal)
        variable->initializer = values.constant(variable->type->element);
      if (tokens.accept(",")) {
        tokens.expect("align");
        variable->alignment = tokens.number();
      }
    });
  }

  void declareFunction() {
    bool hasBody = !tokens.accept("declare") && tokens.accept("define");
    Linkage given = linkage();
    std::vector<Attribute> attributes;
    values.attributes(Attribute::OnResult, attributes);
    Type *result = values.type();
    llvm::StringRef name = tokens.take(TokenKind::Global, "a function's name");
    std::vector<Type *> parameters;
    std::vector<llvm::StringRef> parameterNames;
    tokens.expect("(");
    tokens.list(")", [&] {
      parameters.push_back(values.type());
      values.attributes(parameters.size(), attributes);
      parameterNames.push_back(
          tokens.peek().kind == TokenKind::Local ? tokens.take(TokenKind::Local, "a name") : "");
    });
    values.attributes(Attribute::OnFunction, attributes);
    Function *function = module.addFunction(storedName(name), module.functionType(result, parameters));
    function->linkage = given;
    function->attributes = std::move(attributes);
    function->alignment = tokens.accept("align") ? tokens.number() : 0;
    addSymbol(name, function);
    readLater(0, [this, function, hasBody, parameterNames] {
      if (hasBody)
        parseBody(tokens, values, module, *function, parameterNames);
    });
  }

  void readNamedMetadata(llvm::StringRef name) {
    for (const char *word : {"=", "!", "{"})
      tokens.expect(word);
    std::vector<Metadata *> operands;
    tokens.list("}", [&] { operands.push_back(values.numberedNode()); });
    module.setNamedMetadata(name, operands);
  }

  Tokens &tokens;
  Module &module;
  ValueParser values;
  bool hasDataLayout = false;
  std::vector<size_t> symbolPositions;
  std::vector<std::pair<size_t, llvm::unique_function<void()>>> contents;
};

} // namespace

llvm::Expected<std::string> assembleListing(llvm::StringRef text) {
  Tokens tokens(text);
  Module module;
  ModuleParser(tokens, module).parse();
  if (!tokens.fault().empty())
    return llvm::createStringError(llvm::Twine(tokens.fault()));
  return writeBitcode(module);
}

} // namespace hlslc::dxil
