#include "ir/text/fields.h"
#include "ir/text/scanner.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <charconv>

namespace hlslc::ir {
namespace {

using namespace text;
using llvm::StringRef;

template <class T>
using Names = llvm::DenseMap<StringRef, T *>;

/// A parameter or a result, before the value that it describes exists.
struct Definition {
  StringRef label;
  const Type *type = nullptr;
  uint8_t flags = 0;
  SourceLoc loc;
};
using Definitions = llvm::SmallVector<Definition, 1>;

class Parser {
public:
  Parser(StringRef text, Module &module, StructMaker makeStruct)
      : in(text), module(module), makeStruct(makeStruct), ops(OpCount) {
    constexpr OpSet NoInstructions = OpSet::of({OpFamily::Constant, OpFamily::Global, OpFamily::Received});
    for (unsigned op = 0; op < OpCount; ++op)
      if (!NoInstructions.contains(static_cast<Op>(op)))
        ops[OpTable[op].name] = static_cast<Op>(op);
  }

  std::optional<ParseError> run() {
    if (!in.acceptWord(Magic))
      in.fail(in.here(), "this is not hlslc's IR: it does not start with '" + Magic + "'");
    const StringRef at = in.here();
    if (uint64_t version = in.number(); version == 0 || version > TextVersion)
      in.fail(at, "this is version " + llvm::Twine(version) +
                      " of the IR, and this release reads up to version " + llvm::Twine(TextVersion));
    in.expectWord("module");
    parse(module);
    while (!in.failed() && !in.acceptWord("end"))
      parseDeclaration();
    if (!in.atEnd())
      in.failExpected("nothing after 'end'");

    for (auto [call, label] : calls)
      call->callee = find(functions, label);
    llvm::sort(earlyGlobals, llvm::less_first());
    for (auto [position, global] : earlyGlobals)
      module.globals.insert(module.globals.begin() + std::min(position, module.globals.size()), global);
    return in.error;
  }

private:
  // Names.

  template <class T>
  void define(Names<T> &names, StringRef label, T *entity) {
    if (!names.try_emplace(label, entity).second)
      in.fail(label, "'" + label + "' is defined twice");
  }

  template <class T>
  T *find(const Names<T> &names, StringRef label, T *fallback = nullptr) {
    if (T *entity = names.lookup(label))
      return entity;
    in.fail(label, "'" + label + "' is not defined here");
    return fallback;
  }

  /// Counts one more level of recursion while the result lives.
  llvm::SaveAndRestore<unsigned> nest() {
    // The text of the deepest module that can be compiled has a level for its function, and some for types.
    if (depth >= 2 * Meter::MaxDepth)
      in.fail(in.here(), Meter::tooDeep("regions, types and constants"));
    return {depth, depth + 1};
  }

  // Declarations.

  void parseDeclaration() {
    const StringRef keyword = in.word("a declaration or 'end'");
    if (keyword == "function")
      parseFunction();
    else if (keyword == "global")
      parseGlobal();
    else if (keyword == "layout")
      parseLayout();
    else if (keyword == "struct" || keyword == "resource" || keyword == "spirv_type")
      parseNamedType(keyword);
    else if (keyword == "root_signature")
      parse(module.rootSignatures.emplace_back());
    else if (keyword == "subobject")
      parse(module.subobjects.emplace_back());
    else if (keyword == "entry")
      parse(module.entryPoints.emplace_back());
    else if (keyword == "debug")
      parse(module.debug);
    else if (keyword == "constant")
      parseNamedConstant();
    else
      in.fail(keyword, "unknown declaration '" + keyword + "'");
  }

  void parseNamedConstant() {
    const StringRef label = in.label('&');
    define(globals, label, parseParts(parseType()));
  }

  void parseNamedType(StringRef keyword) {
    const StringRef label = in.label('$');
    if (keyword == "struct") {
      StructInfo info = parseAs<StructInfo>();
      if (llvm::any_of(info.members, [](const StructMember &member) { return !member.type; }))
        in.fail(label, "a member of '" + label + "' has no type");
      if (!in.failed())
        define(types, label, makeStruct ? makeStruct(std::move(info)) : module.structType(std::move(info)));
    } else if (keyword == "resource") {
      define(types, label, module.resourceType(parseAs<ResourceAttributes>()));
    } else {
      const Type description = parseAs<Type>();
      define(types, label, module.spirvType(description.count, description.spirvOperands));
    }
  }

  void parseLayout() {
    const StringRef label = in.label('#');
    const Layout description = parseAs<Layout>();
    if (description.structType && !description.structType->isStruct())
      in.fail(label, "the field 'struct' of '" + label + "' names no struct");
    if (!in.failed())
      define(layouts, label, module.layout(description));
  }

  void parseGlobal() {
    std::optional<size_t> position;
    if (in.accept('<')) {
      position = in.number();
      in.expect('>');
    }
    const StringRef label = in.label('@');
    in.expect(':');
    const Type *type = parseType();
    if (!type->isRef() || type->layout)
      in.fail(label, "the type of '" + label + "' must be a ref without a layout");
    if (in.failed())
      return;
    Global *global = module.createGlobal(nameOfLabel(label.drop_front()), type->element, type->space);
    if (position) {
      module.globals.pop_back();
      earlyGlobals.emplace_back(*position, global);
    }
    define<Value>(globals, label, global);
    parse(*global);
    parseAttributes(global->flags, global->loc);
  }

  // Field values.

  template <class T>
  T parseAs() {
    T value{};
    parse(value);
    return value;
  }

  void parse(bool &value) {
    value = in.acceptWord("true");
    if (!value && !in.acceptWord("false"))
      in.failExpected("'true' or 'false'");
  }

  void parse(uint8_t &number) { number = in.number(UINT8_MAX); }
  void parse(uint32_t &number) { number = in.number(); }
  void parse(uint64_t &number) { number = in.number(UINT64_MAX); }
  void parse(float &number) {
    number = llvm::bit_cast<float>(static_cast<uint32_t>(parseScalar(module.floatType())->bits));
  }
  void parse(std::string &string) { string = in.string(); }
  void parse(StringRef &string) { string = StringRef(in.string()).copy(scratch); }
  void parse(const Type *&type) { type = parseType(); }
  void parse(const Layout *&layout) { layout = find(layouts, in.label('#')); }
  void parse(Function *&function) { function = find(functions, in.label('@')); }
  void parse(Global *&global) { global = find(globals, in.label('@'), module.none())->asGlobal(); }
  void parse(Value *&value) { value = parseOperand(); }

  void parse(SourceLoc &loc) {
    const StringRef at = in.here();
    in.expect('!');
    uint64_t file = 0, line = in.number();
    in.expect(':');
    uint64_t column = in.number();
    if (in.accept(':'))
      file = std::exchange(line, std::exchange(column, in.number()));
    if (column > UINT16_MAX || file > UINT16_MAX || (file != 0 && file >= module.files.size()))
      in.fail(at, "the location's file or column is out of range");
    loc = {static_cast<uint32_t>(line), static_cast<uint16_t>(column), static_cast<uint16_t>(file)};
    if (in.acceptWord("in"))
      parse(loc.scope);
  }

  unsigned parseEnumerator(StringRef names, const llvm::Twine &what) {
    const StringRef name = in.word("a name");
    const std::optional<unsigned> position = listPosition(names, name);
    if (!position)
      in.fail(name, "unknown " + what + " '" + name + "'; expected one of: " + names);
    return position.value_or(0);
  }

  template <IsNamedEnum T>
  void parse(T &value) {
    value = static_cast<T>(parseEnumerator(enumeratorList(value), field));
  }

  /// Numbers are taken as they are, and left for the root signature's rules to judge.
  template <class T>
  void parse(T &value, RootSignatureNames names) {
    uint32_t number = 0;
    do {
      const StringRef name = llvm::isDigit(in.peek()) ? "" : in.word("a name or a number");
      const std::optional<uint32_t> named = name.empty() ? in.number() : valueOf(names, name);
      if (!named)
        in.fail(name, "unknown " + field + " '" + name + "'");
      number |= named.value_or(0);
    } while (!std::is_enum_v<T> && in.accept('|'));
    value = static_cast<T>(number);
  }

  template <class T>
  void parse(std::optional<T> &value) {
    parse(value.emplace());
  }

  template <class T>
  void parse(std::vector<T> &list) {
    in.expect('[');
    in.list(']', [&] { parse(list.emplace_back()); });
  }

  template <class T>
  void parse(llvm::ArrayRef<T> &list) {
    list = llvm::ArrayRef(parseAs<std::vector<T>>()).copy(scratch);
  }

  void parse(DebugRecords &list) { llvm::append_range(list, parseAs<std::vector<DebugRecord>>()); }

  template <class T, size_t N>
  void parse(std::array<T, N> &array) {
    const StringRef at = in.here();
    if (const auto list = parseAs<std::vector<T>>(); list.size() == N)
      llvm::copy(list, array.begin());
    else
      in.fail(at, "'" + field + "' takes " + llvm::Twine(N) + " values");
  }

  void parse(decltype(RootParameter::contents) &contents) {
    const unsigned kind = parseEnumerator(RootParameterKinds, field);
    if (kind == 0)
      parse(contents.emplace<0>());
    else if (kind == 1)
      parse(contents.emplace<1>());
    else
      parse(contents.emplace<2>());
  }

  template <IsRecord T>
  void parse(T &record) {
    llvm::SmallVector<StringRef, 16> seen;
    in.expect('{');
    in.list('}', [&] {
      const StringRef name = field = in.word("a field's name");
      if (llvm::is_contained(seen, name))
        in.fail(name, "the field '" + name + "' is given twice");
      in.expect('=');
      bool known = false;
      Record<T>::fields([&](StringRef candidate, auto member, auto... names) {
        if (candidate == name) {
          known = true;
          parse(record.*member, names...);
        }
      });
      if (!known)
        in.fail(name, "unknown field '" + name + "'; a later release may have written this text");
      seen.push_back(name);
    });
  }

  // Types and constants.

  const Type *numericType(StringRef name) {
    // No scalar's name holds an x.
    auto [scalar, shape] = name.split('x');
    const auto *found = llvm::find(ScalarNames, scalar);
    const auto kind = static_cast<ScalarKind>(found - ScalarNames);
    const auto isSize = [](char c) { return c >= '1' && c <= '4'; };
    if (found != std::end(ScalarNames)) {
      if (scalar == name)
        return module.scalarType(kind);
      if (unsigned width = 0; !shape.getAsInteger(10, width) && width >= 1 && width <= MaxVectorWidth)
        return module.vectorType(kind, width);
      if (shape.size() == 3 && isSize(shape[0]) && shape[1] == 'x' && isSize(shape[2]))
        return module.matrixType(kind, shape[0] - '0', shape[2] - '0');
    }
    in.fail(name, "unknown type '" + name + "'");
    return module.floatType();
  }

  const Type *parseType() {
    if (in.peek() == '$')
      return find(types, in.label('$'), module.floatType());
    const StringRef name = in.word("a type");
    if (name == "void")
      return module.voidType();
    if (name == "hit_object")
      return module.hitObjectType();
    if (name != "array" && name != "ref" && name != "ray_query" && name != "node")
      return numericType(name);

    auto nested = nest();
    in.expect('<');
    const Type *type = nullptr;
    if (name == "ray_query") {
      const uint32_t rayFlags = in.number();
      type = module.rayQueryType(rayFlags, in.accept(',') && in.number() != 0);
    } else if (name == "node") {
      const auto kind = static_cast<NodeKind>(parseEnumerator(enumeratorList(NodeKind{}), "node object"));
      const Type *record = in.accept(',') ? parseType() : nullptr;
      type = module.nodeType(kind, record, record && in.accept(',') ? parseAs<const Layout *>() : nullptr);
    } else if (const Type *element = parseType(); name == "array") {
      in.expect(',');
      type = module.arrayType(element, in.number());
    } else {
      in.expect(',');
      const auto space = static_cast<Space>(parseEnumerator(enumeratorList(Space{}), "space"));
      type = module.refType(element, space, in.accept(',') ? parseAs<const Layout *>() : nullptr);
    }
    in.expect('>');
    return type;
  }

  template <class T>
  T parseNumber() {
    const StringRef token = in.numberText();
    T number = 0;
    if (auto [end, error] = std::from_chars(token.begin(), token.end(), number);
        end != token.end() || error != std::errc())
      in.fail(token, "'" + token + "' is not a number that its type can hold");
    return number;
  }

  Value *parseScalar(const Type *type) {
    const StringRef at = in.here();
    const unsigned width = bitWidth(type->scalar);
    if (type->isBool())
      return module.boolean(parseAs<bool>());
    if (at.starts_with("0x") || (type->isInteger() && !type->isSigned()))
      return module.constant(type, in.number(llvm::maxUIntN(width)));
    if (type->isFloat())
      return module.number(type, width == 64 ? parseNumber<double>() : parseNumber<float>());
    const auto number = parseNumber<int64_t>();
    if (!llvm::isIntN(width, number))
      in.fail(at, "'" + llvm::Twine(number) + "' is not a number that its type can hold");
    return module.constant(type, number);
  }

  Value *parsePart(const Type *type) {
    if (in.acceptWord("undef"))
      return module.undef(type);
    if (in.peek() != '&')
      return type->isScalar() ? parseScalar(type) : parseParts(type);
    const StringRef label = in.label('&');
    Value *part = find(globals, label, module.none());
    if (part->type != type)
      in.fail(label, "'" + label + "' does not have the type of this part");
    return part;
  }

  /// A constant of `type`, in parentheses.
  Value *parseParts(const Type *type) {
    auto nested = nest();
    const StringRef at = in.here();
    if (!type->isScalar() && !type->isComposite())
      in.fail(at, "there are no constants of this type");
    in.expect('(');
    const size_t count = type->isScalar() ? 1 : type->count;
    llvm::SmallVector<Value *, 4> parts;
    in.list(')', [&] {
      if (parts.size() == count)
        in.fail(at, "the constant has more parts than its type");
      if (!in.failed())
        parts.push_back(type->isScalar() ? parseScalar(type) : parsePart(type->part(parts.size())));
    });
    if (parts.size() != count)
      in.fail(at, "the constant has fewer parts than its type");
    if (in.failed())
      return module.none();
    return type->isScalar() ? parts[0] : module.constantComposite(type, parts);
  }

  Value *parseOperand() {
    const char first = in.peek();
    if (first == '%' || first == '@' || first == '&')
      return find(first == '%' ? locals : globals, in.label(first), module.none());
    if (in.acceptWord("none"))
      return module.none();
    if (in.acceptWord("true"))
      return module.boolean(true);
    if (in.acceptWord("false"))
      return module.boolean(false);
    if (!in.acceptWord("undef"))
      return parseParts(parseType());
    in.expect('(');
    const Type *type = parseType();
    in.expect(')');
    return module.undef(type);
  }

  // Functions.

  /// Reads `[flag, ...] !line:column`, where each is optional. Only an instruction has more than flags.
  void parseAttributes(uint8_t &flags, SourceLoc &loc, Value *inst = nullptr) {
    if (in.accept('['))
      in.list(']', [&] {
        const StringRef name = field = in.word("an attribute");
        const auto *flag = llvm::find_if(FlagNames, [&](const FlagName &f) { return f.name == name; });
        const auto takes = [&](Op op, StringRef key) {
          return inst && inst->is(op) && name == key && in.accept('=');
        };
        if (flag != std::end(FlagNames))
          flags |= flag->flag;
        else if (takes(Op::Target, "effect"))
          parse(inst->targetEffect);
        else if (takes(Op::Target, "bits"))
          parse(inst->bits);
        else
          in.fail(name, "unknown attribute '" + name + "'");
      });
    if (in.peek() == '!')
      parse(loc);
  }

  Definition parseDefinition() {
    Definition definition{in.label('%')};
    in.expect(':');
    definition.type = parseType();
    parseAttributes(definition.flags, definition.loc);
    return definition;
  }

  void bind(const Definition &definition, Value *value) {
    value->flags = definition.flags;
    value->loc = definition.loc;
    define(locals, definition.label, value);
  }

  void parseParams(Region &region) {
    in.expect('(');
    in.list(')', [&] {
      const Definition param = parseDefinition();
      bind(param, module.addParam(region, param.type));
    });
  }

  void parseOperands(Value *inst) {
    llvm::SmallVector<Value *, 8> operands;
    in.expect('(');
    in.list(')', [&] { operands.push_back(parseOperand()); });
    module.setOperands(inst, operands);
    parseAttributes(inst->flags, inst->loc, inst);
  }

  uint32_t parseImmediate(Op op) {
    if (!in.accept('<'))
      return 0;
    const StringRef names = opInfo(op).immediates;
    const uint32_t imm =
        names.empty() ? in.number() : parseEnumerator(names, "variant of " + opInfo(op).name);
    in.expect('>');
    return imm;
  }

  void parseArms(Construct *construct) {
    llvm::SmallVector<Region *, 8> arms;
    for (bool isCase = true; isCase;) {
      isCase = in.acceptWord("case");
      // A construct's regions are made with it, and a switch's arms are not counted in advance.
      Region *arm = arms.emplace_back(module.createConstruct(Op::Block, {}, 1)->regions[0]);
      arm->owner = construct;
      if (!isCase)
        in.expectWord("default");
      else if (in.peek() == '[')
        module.setCases(*arm, parseAs<std::vector<uint64_t>>());
      parseRegion(*arm);
    }
    construct->regions = module.createConstruct(Op::Switch, {}, arms.size())->regions;
    llvm::copy(arms, construct->regions.begin());
  }

  Construct *parseConstruct(Op op, const Definitions &results) {
    const unsigned regionCount = op == Op::If || op == Op::Loop ? 2 : 1;
    Construct *construct = module.createConstruct(op, {}, regionCount);
    construct->imm = parseImmediate(op);
    const StringRef label = in.label('^');
    define(constructs, label, construct);
    parseOperands(construct);
    if (op == Op::Switch) {
      parseArms(construct);
    } else {
      for (auto [index, region] : llvm::enumerate(construct->regions)) {
        in.expectWord(regionKeyword(op, index, regionCount));
        if (in.peek() == '(')
          parseParams(*region);
        parseRegion(*region);
      }
    }
    constructs.erase(label);
    for (const Definition &result : results)
      bind(result, module.addResult(construct, result.type));
    return construct;
  }

  Value *parsePlainInstruction(Op op, const Definitions &results) {
    if (results.size() > 1)
      in.fail(results[1].label, "only a construct may have several results");
    Value *inst = module.createValue(op, results.empty() ? module.voidType() : results[0].type, {});
    inst->imm = parseImmediate(op);
    if (hasTarget(op))
      inst->target = find(constructs, in.label('^'));
    else if (op == Op::Call)
      calls.emplace_back(inst, in.label('@'));
    else if (hasText(op) && in.peek() == '"')
      inst->text = module.save(StringRef(in.string()));
    else if (op == Op::Spirv)
      inst->spirv = module.save(parseAs<SpirvInstruction>());
    parseOperands(inst);
    if (!results.empty())
      define(locals, results[0].label, inst);
    return inst;
  }

  void parseRegion(Region &region) {
    auto nested = nest();
    in.expect('{');
    while (!in.failed() && !in.accept('}')) {
      DebugId records = 0;
      while (in.acceptWord("record")) {
        const auto record = parseAs<DebugRecord>();
        module.debug.edit(records).push_back(record);
      }
      Definitions results;
      if (in.peek() == '%')
        in.list('=', [&] { results.push_back(parseDefinition()); });
      const StringRef name = in.word("an instruction or '}'");
      const Op op = ops.lookup(name);
      if (op == Op::None)
        return in.fail(name, "unknown op '" + name + "'");
      const bool isConstruct = opInfo(op).effect == Effect::Structure;
      region.insert(isConstruct ? parseConstruct(op, results) : parsePlainInstruction(op, results), nullptr);
      region.last->records = records;
    }
  }

  void parseFunction() {
    const StringRef label = in.label('@');
    Function *function = module.createFunction(nameOfLabel(label.substr(1)), module.voidType(), {});
    define(functions, label, function);
    parseParams(function->body);
    in.expect(':');
    function->returnType = parseType();
    parse(*function);
    in.expectWord("body");
    parseRegion(function->body);
    locals.clear();
  }

  Scanner in;
  Module &module;
  const StructMaker makeStruct;
  unsigned depth = 0;
  /// The field whose value is being read, for messages.
  StringRef field;
  /// Holds the lists and strings of descriptions until the module has copied them.
  llvm::BumpPtrAllocator scratch;

  llvm::DenseMap<StringRef, Op> ops;
  Names<const Type> types;
  Names<const Layout> layouts;
  Names<Value> globals; ///< And named constants.
  Names<Value> locals;
  Names<Construct> constructs; ///< The enclosing ones.
  Names<Function> functions;
  std::vector<std::pair<Value *, StringRef>> calls;
  std::vector<std::pair<size_t, Global *>> earlyGlobals;
};

} // namespace

std::optional<ParseError> parseModule(StringRef text, Module &module, StructMaker makeStruct) {
  return Parser(text, module, makeStruct).run();
}

} // namespace hlslc::ir
