#include "backends/wgsl/write/module_writer.h"

#include "backends/api/text/literals.h"
#include "backends/wgsl/textures.h"
#include "backends/wgsl/write/code_writer.h"
#include "backends/wgsl/write/reserved_words.h"
#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;
using text::Statement;

constexpr size_t MaxParameters = 255;
/// A longer header gets a line for each parameter, and a longer table several lines.
constexpr size_t MaxLineLength = 100;

std::string attributesOf(const StageVariable &variable) {
  return (variable.builtin.empty() ? fmt::format("@location({}) ", variable.location)
                                   : "@builtin(" + variable.builtin.str() + ") ") +
         variable.attributes;
}

std::string textureType(const Global &texture, const ResourceUse &use) {
  const ResourceAttributes &attributes = texture.attributes();
  std::string shape = (attributes.multisampled ? "multisampled_" : "") + viewDimension(attributes);
  std::replace(shape.begin(), shape.end(), '-', '_');
  if (attributes.isWritable())
    return fmt::format("texture_storage_{}<{}, {}>", shape, storageFormatOf(texture)->name.str(),
                       !use.isWritten ? "read"
                       : use.isRead   ? "read_write"
                                      : "write");
  return use.isDepth ? "texture_depth_" + shape
                     : fmt::format("texture_{}<{}>", shape, enumName(sampledKind(attributes)).lower());
}

std::string variableNameFor(llvm::StringRef block) {
  block.consume_front("$");
  const size_t capitals = block.take_while(llvm::isUpper).size();
  return capitals ? block.take_front(capitals).lower() + block.drop_front(capitals).str()
                  : block.str() + "_data";
}

class ModuleWriter final : CodeWriter {
public:
  explicit ModuleWriter(Compilation &compilation) : CodeWriter(compilation), entry(compilation.entry) {}

  std::string write() {
    compilation.entryName = claimGlobal(entry.name);
    for (const Global *global : module.globals)
      if (global->space() == Space::Resource && global->resource.used)
        writeResource(*global);
    endParagraph();
    for (const Global *global : module.globals)
      writeVariable(*global);
    endParagraph();
    for (const Function *function : module.functions)
      if (function != entry.function)
        nameOf(function);
    for (Function *function : module.functions)
      if (function != entry.function)
        writeFunction(*function);
    writeEntry(compilation.entryName);
    const std::string code = std::exchange(text, {});
    writeStructs();
    writeHelpers();
    return directives() + text + code;
  }

private:
  void endParagraph() {
    if (!text.empty() && !llvm::StringRef(text).ends_with("\n\n"))
      line("");
  }

  std::string directives() const {
    std::string lines;
    for (llvm::StringRef extension : compilation.extensions)
      lines += "enable " + extension.str() + ";\n";
    for (llvm::StringRef rule : compilation.silencedRules)
      lines += "diagnostic(off, " + rule.str() + ");\n";
    return lines.empty() ? lines : lines + "\n";
  }

  void writeStructs() {
    for (const Type *type : structs) {
      open("struct " + structName(type));
      for (auto [index, member] : llvm::enumerate(type->members()))
        line(memberName(type, index) + ": " +
             memoryTypeName(member.type, compilation.views.atomicMembers.contains({type, index})) + ",");
      if (type->count == 0)
        line("empty: u32,");
      close();
      endParagraph();
    }
  }

  void writeHelpers() {
    if (fromBitsName.empty())
      return;
    line("// WGSL has no constants for infinity and NaN.");
    open("fn " + fromBitsName + "(bits: u32) -> f32");
    line("return bitcast<f32>(bits);");
    close();
    endParagraph();
  }

  /// A variable for each element of the resource, at consecutive bindings.
  std::vector<std::string> writeBound(const Global &resource, llvm::StringRef wish, Binding binding,
                                      llvm::StringRef space, llvm::StringRef type) {
    std::vector<std::string> names;
    for (uint32_t index = 0; index < resource.descriptorCount(); ++index) {
      names.push_back(
          claimGlobal(resource.valueType()->isArray() ? fmt::format("{}_{}", wish.str(), index) : wish));
      line(fmt::format("@group({}) @binding({}) var{} {}: {};", binding.space, binding.slot + index,
                       space.str(), names.back(), type.str()));
    }
    return names;
  }

  void writeResource(const Global &resource) {
    const ResourceAttributes &attributes = resource.attributes();
    const ResourceInfo &info = resource.resource;
    std::string space, type, wish = resource.name;
    if (const text::BufferView *view = compilation.views.find(&resource)) {
      space = view->isUniform                           ? "<uniform>"
              : isWritableBuffer(compilation, resource) ? "<storage, read_write>"
                                                        : "<storage, read>";
      type = memoryTypeName(view->type, view->isAtomic);
      // A cbuffer gives its one name to both its struct and its variable.
      if (view->type->isStruct() && view->type->structure->name == wish)
        wish = variableNameFor(wish);
    } else {
      type = attributes.hasTexels()  ? textureType(resource, compilation.uses.lookup(&resource))
             : attributes.comparison ? "sampler_comparison"
                                     : "sampler";
    }
    resourceNames[&resource] = writeBound(resource, wish, *info.binding, space, type);
    if (info.counterBinding)
      counterNames[&resource] = writeBound(resource, wish + "_counter", *info.counterBinding,
                                           "<storage, read_write>", "atomic<u32>");
  }

  /// A constant, on several lines if it is a long array.
  std::string initializer(Value *constant) {
    const std::string whole = literal(constant).text;
    if (whole.size() <= MaxLineLength || !constant->type->isArray() || !constant->is(Op::ConstantComposite))
      return whole;
    std::string rows = typeName(constant->type) + "(", row;
    for (Value *part : constant->operands) {
      const std::string item = " " + literal(part).text + ",";
      if (!row.empty() && row.size() + item.size() > MaxLineLength)
        rows += "\n " + std::exchange(row, {});
      row += item;
    }
    return rows + "\n " + row + "\n)";
  }

  void writeVariable(const Global &global) {
    const Space space = global.space();
    if (space != Space::SpecConstant && space != Space::Workgroup && space != Space::Private)
      return;
    checkSize(global.valueType(), global.loc);
    const std::string name = nameOf(&global),
                      type =
                          memoryTypeName(global.valueType(), compilation.atomicVariables.contains(&global));
    Value *initial =
        global.initializer || !global.isConstant ? global.initializer : module.zero(global.valueType());
    if (initial && !text::isFiniteConstant(initial)) {
      if (space == Space::SpecConstant)
        compilation.refuse(global.loc, "has no constants for infinity and NaN");
      prologue.push_back(name + " = " + literal(std::exchange(initial, nullptr)).text + ";");
    }
    const std::string value = initial ? " = " + initializer(initial) : "";
    if (space == Space::SpecConstant)
      line(fmt::format("@id({}) override {}: {}{};", global.specId, name, type, value));
    else if (global.isConstant)
      line("const " + name + value + ";");
    else
      line(fmt::format("var<{}> {}: {}{};", space == Space::Workgroup ? "workgroup" : "private", name, type,
                       value));
  }

  void openFunction(const std::string &name, llvm::ArrayRef<std::string> parameters,
                    const std::string &result, SourceLoc loc) {
    if (parameters.size() > MaxParameters)
      compilation.refuse(loc, "allows a function at most " + llvm::Twine(MaxParameters) + " parameters");
    const std::string end = result.empty() ? ")" : ") -> " + result;
    const std::string header = "fn " + name + "(" + llvm::join(parameters, ", ") + end;
    open(header.size() <= MaxLineLength || parameters.empty()
             ? header
             : "fn " + name + "(\n  " + llvm::join(parameters, ",\n  ") + ",\n" + end);
  }

  void writeFunction(Function &function) {
    beginFunction(function);
    std::vector<std::string> parameters;
    for (const Value *parameter : function.body.params) {
      const Type *type = parameter->type;
      parameters.push_back(
          nameOf(parameter) + ": " +
          (type->isRef() ? "ptr<function, " + typeName(type->element) + ">" : typeName(type)));
      if (type->isRef())
        setName(parameter, "*" + nameOf(parameter));
    }
    openFunction(nameOf(&function), parameters,
                 function.returnType->isVoid() ? "" : typeName(function.returnType), function.loc);
    writeBody(function);
    close();
    endParagraph();
  }

  /// If the entry point has one output, and touches it only to store it last of all: that Store.
  const Value *findReturnedStore() const {
    const Value *store = entry.function->body.last->previous;
    if (compilation.outputs.size() != 1 || !store || !store->is(Op::Store) ||
        store->operand(0) != compilation.outputs[0].global)
      return nullptr;
    unsigned mentions = 0;
    forEachInstruction(entry.function->body, [&](const Value *instruction) {
      mentions += instruction->is(Op::Return) + llvm::count(instruction->operands, store->operand(0));
    });
    return mentions == 2 ? store : nullptr;
  }

  /// Declares the struct of the entry point's outputs, and gives its name.
  std::string writeOutputs() {
    const std::string type = claimGlobal(entry.stage == Stage::Vertex ? "VertexOutput" : "FragmentOutput");
    outputName = localNames->claim("output");
    text::Names members = text::Names::ofMembers(reservedWords());
    open("struct " + type);
    for (const StageVariable &output : compilation.outputs) {
      const SignatureElement &element = output.global->interface.elements.front();
      // The return value has the function's name.
      const std::string name = members.claim(element.name != entry.name ? element.name
                                             : output.builtin.empty()   ? "color"
                                                                        : output.builtin.str());
      setName(output.global, outputName + "." + name);
      line(attributesOf(output) + name + ": " + typeName(output.global->valueType()) + ",");
    }
    close();
    endParagraph();
    return type;
  }

  void writeEntry(const std::string &name) {
    beginFunction(*entry.function);
    std::vector<std::string> parameters;
    for (const StageVariable &input : compilation.inputs) {
      setName(input.global, localNames->claim(input.global->interface.elements.front().name));
      parameters.push_back(attributesOf(input) + nameOf(input.global) + ": " +
                           typeName(input.global->valueType()));
    }
    returnedStore = findReturnedStore();
    const std::string result =
        returnedStore ? attributesOf(compilation.outputs[0]) + typeName(returnedStore->operand(1)->type)
        : compilation.outputs.empty() ? ""
                                      : writeOutputs();
    const auto [x, y, z] = entry.threadGroupSize;
    line(entry.stage == Stage::Compute  ? fmt::format("@compute @workgroup_size({}, {}, {})", x, y, z)
         : entry.stage == Stage::Vertex ? "@vertex"
                                        : "@fragment");
    openFunction(name, parameters, result, entry.loc);
    if (!outputName.empty())
      line("var " + outputName + ": " + result + ";");
    for (const std::string &assignment : prologue)
      line(assignment);
    writeBody(*entry.function);
    if (!outputName.empty())
      line("return " + outputName + ";");
    close();
  }

  void writeStatement(const Statement &statement) override {
    if (statement.kind == Statement::Kind::Return && !outputName.empty())
      line("return " + outputName + ";");
    else if (returnedStore && statement.value == returnedStore)
      line("return " + expression(returnedStore->operand(1)).text + ";");
    else
      CodeWriter::writeStatement(statement);
  }

  const EntryPoint &entry;
  std::vector<std::string> prologue; ///< Gives private variables the values that no constant can.
  std::string outputName;
  const Value *returnedStore = nullptr;
};

} // namespace

std::string writeModule(Compilation &compilation) { return ModuleWriter(compilation).write(); }

std::string declarationsText(const Compilation &compilation) {
  std::string text;
  for (const Global *global : compilation.module.globals)
    if (auto use = compilation.uses.find(global); use != compilation.uses.end())
      text += fmt::format("; use of {}:{}{}{}\n", global->name, use->second.isRead ? " read" : "",
                          use->second.isWritten ? " written" : "", use->second.isDepth ? " depth" : "");
  for (const std::vector<StageVariable> *variables : {&compilation.inputs, &compilation.outputs})
    for (const StageVariable &variable : *variables)
      text += "; " + attributesOf(variable) + variable.global->name + "\n";
  for (llvm::StringRef rule : compilation.silencedRules)
    text += "; silences " + rule.str() + "\n";
  return text;
}

} // namespace hlslc::wgsl
