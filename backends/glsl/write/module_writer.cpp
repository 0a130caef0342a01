#include "backends/glsl/write/module_writer.h"

#include "backends/glsl/images.h"
#include "backends/glsl/write/code_writer.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

/// A longer table gets a line for each few elements.
constexpr size_t MaxLineLength = 110;

/// Blocks of one name must be alike in all the stages of a program, which HLSL's need not be.
llvm::StringRef stageSuffix(Stage stage) {
  switch (stage) {
  case Stage::Vertex: return "_vs";
  case Stage::Hull: return "_hs";
  case Stage::Domain: return "_ds";
  case Stage::Geometry: return "_gs";
  case Stage::Pixel: return "_ps";
  default: return "_cs";
  }
}

class ModuleWriter final : public CodeWriter {
public:
  using CodeWriter::CodeWriter;

  /// Each part is written after those that decide what it holds, and they are then put in order.
  std::string run() {
    findUses(*compilation.entry.function);
    nameGlobals();
    for (Function *function : functions)
      writeFunction(*function);
    const std::string code = std::exchange(text, "");
    writeResources();
    writeStageVariables();
    writeMemory();
    writeHelpers();
    const std::string declarations = std::exchange(text, "");
    writeHeading();
    writeStructs();
    return text + declarations + code;
  }

private:
  const Version &version() const { return compilation.version; }

  /// Lists each function after those that it calls.
  void findUses(Function &function) {
    if (!visited.insert(&function).second)
      return;
    forEachInstruction(function.body, [&](Value *instruction) {
      if (instruction->is(Op::Call))
        findUses(*instruction->callee);
      for (const Value *operand : instruction->operands)
        if (operand->is(Op::Global))
          used.insert(operand);
    });
    functions.push_back(&function);
  }

  /// Inputs and outputs choose first, as some are matched by name.
  void nameGlobals() {
    for (auto [variable, isArrayed] : compilation.builtins)
      setName(variable, variable->name);
    for (const StageVariable &variable : compilation.stageVariables)
      nameOf(variable.global);
    for (auto [own, array] : compilation.ownControlPoints)
      setName(own, compilation.builtins.contains(array) ? "gl_out[gl_InvocationID]." + array->name
                                                        : nameOf(array) + "[gl_InvocationID]");
    for (const Global *global : module.globals)
      if (used.contains(global))
        nameOf(global);
    for (const Global *resource : compilation.resources)
      if (used.contains(resource) && resource->resource.counterBinding)
        counterNames[resource] = globalNames.claim(nameOf(resource) + "_counter");
  }

  /// Starts a group of declarations, unless one has just been started.
  void paragraph() {
    if (!text.ends_with("\n\n"))
      line("");
  }

  void writeHeading() {
    line(fmt::format("#version {}{}", version().number, version().isEs ? " es" : ""));
    for (llvm::StringRef extension : compilation.extensions)
      line("#extension " + extension + " : require");
    if (version().isEs)
      text += "\nprecision highp float;\nprecision highp int;\n";
    if (!compilation.settings.empty())
      paragraph();
    for (const std::string &setting : compilation.settings)
      line(setting);
  }

  void writeMembers(const Type *type) {
    for (unsigned index = 0; index < type->count; ++index)
      line(declarator(type->part(index), memberName(type, index)) + ";");
    if (type->count == 0)
      line("int unused;");
  }

  /// A struct comes after those that it holds, so going backwards finds all that are needed.
  void writeStructs() {
    for (const Type *type : llvm::reverse(structs))
      for (const StructMember &member : type->members())
        if (namedStructs.contains(type) && member.type->withoutArrays()->isStruct())
          namedStructs.insert(member.type->withoutArrays());
    for (const Type *type : structs) {
      if (!namedStructs.contains(type))
        continue;
      paragraph();
      open("struct " + structName(type));
      writeMembers(type);
      close("};");
    }
  }

  // Resources.

  /// ESSL 3.00 leaves bindings to the application.
  std::string layoutOf(std::string first, const std::optional<Binding> &binding) const {
    if (!version().isEsBefore(310))
      first += fmt::format("{}binding = {}", first.empty() ? "" : ", ", binding->slot);
    return first.empty() ? "" : "layout(" + first + ") ";
  }

  static std::string lengthOf(const Global &resource) {
    return resource.valueType()->isArray() ? fmt::format("[{}]", resource.descriptorCount()) : "";
  }

  /// A device barrier orders only coherent memory. A loop may be waiting for another group's write.
  std::string coherenceOf(const Global &resource) const {
    const ResourceUse use = compilation.uses.lookup(&resource);
    if (resource.resource.coherent && resource.attributes().isWritable())
      return use.isRead && module.mayHave({Op::Loop}) ? "coherent volatile " : "coherent ";
    const bool isShared = use.isRead && use.isWritten && (compilation.hasDeviceBarrier || use.writtenAlias);
    return isShared || resource.attributes().rasterizerOrdered ? "coherent " : "";
  }

  std::string blockName(llvm::StringRef variable) {
    return globalNames.claim((variable + stageSuffix(compilation.entry.stage)).str());
  }

  void writeBlock(const Global &resource, const text::BufferView &view) {
    const std::string name = compilation.uses[&resource].declaredName = blockName(nameOf(&resource));
    const char *keyword = view.isUniform                       ? "uniform "
                          : resource.attributes().isWritable() ? "buffer "
                                                               : "readonly buffer ";
    paragraph();
    open(layoutOf(view.isUniform ? "std140" : "std430", resource.resource.binding) + coherenceOf(resource) +
         keyword + name);
    if (view.type->isStruct())
      writeMembers(view.type);
    else
      line(declarator(view.type, view.isWords ? "words" : "data") + ";");
    close("} " + nameOf(&resource) + lengthOf(resource) + ";");
    if (const auto counter = counterNames.find(&resource); counter != counterNames.end()) {
      paragraph();
      open(layoutOf("std430", resource.resource.counterBinding) + "buffer " + blockName(counter->second));
      line("uint count;");
      close("} " + counter->second + lengthOf(resource) + ";");
    }
  }

  std::string uniformOf(const Global &variable) {
    return std::string(version().isEs ? "uniform highp " : "uniform ") +
           typeName(variable.valueType()->withoutArrays()) + " " + nameOf(&variable) + lengthOf(variable) +
           ";";
  }

  void writeImage(const Global &image) {
    const ResourceUse use = compilation.uses.lookup(&image);
    const std::string start =
        layoutOf(formatQualifier(image.resource.imageFormat), image.resource.binding) + coherenceOf(image);
    line(start +
         (!use.isWritten || use.writtenAlias ? "readonly "
          : !use.isRead                      ? "writeonly "
                                             : "") +
         uniformOf(image));
    if (use.writtenAlias)
      line(start + "writeonly " + uniformOf(*use.writtenAlias));
    compilation.uses[&image].declaredName = nameOf(&image);
  }

  void writeResources() {
    for (const Global *resource : compilation.resources)
      if (const text::BufferView *view = compilation.views.find(resource); view && used.contains(resource))
        writeBlock(*resource, *view);
    bool isFirst = true;
    for (const Global *resource : compilation.resources) {
      if (!resource->resource.used || !resource->attributes().hasTexels())
        continue;
      if (std::exchange(isFirst, false))
        paragraph();
      if (bindingKindOf(*resource) == BindingKind::Image)
        writeImage(*resource);
      for (CombinedSampler &combined : compilation.combinedSamplers) {
        if (combined.texture != resource)
          continue;
        combined.declaredName = nameOf(combined.variable);
        line(layoutOf("", combined.variable->resource.binding) + uniformOf(*combined.variable));
      }
    }
  }

  // Other variables.

  void writeStageVariables() {
    if (!compilation.stageVariables.empty())
      paragraph();
    const EntryPoint &entry = compilation.entry;
    for (const StageVariable &variable : compilation.stageVariables) {
      const SignatureElement &element = variable.source->interface.elements.front();
      const bool isInput = variable.global->space() == Space::Input;
      std::string layout = fmt::format("layout(location = {}", variable.location);
      if (element.component)
        layout += fmt::format(", component = {}", *element.component);
      if (element.blendIndex)
        layout += fmt::format(", index = {}", *element.blendIndex);
      if (entry.streamCount > 1 && !isInput)
        layout += fmt::format(", stream = {}", variable.source->interface.stream);
      const Type *type = variable.global->valueType();
      line((variable.goesByName ? "" : layout + ") ") + variable.qualifiers + (isInput ? "in " : "out ") +
           (variable.isPerVertex ? declarator(type->element, nameOf(variable.global) + "[]")
                                 : declarator(type, nameOf(variable.global))) +
           ";");
    }
  }

  void writeTable(const std::string &start, Value *table) {
    open(start + typeName(table->type));
    text.replace(text.size() - 3, 2, "(");
    std::string row;
    for (auto [index, element] : llvm::enumerate(table->operands)) {
      const std::string item = literal(element).text + (index + 1 < table->operands.size() ? "," : "");
      if (!row.empty() && row.size() + item.size() > MaxLineLength)
        line(std::exchange(row, ""));
      row += row.empty() ? item : " " + item;
    }
    line(row);
    close(");");
  }

  void writeGlobal(const Global &global) {
    const char *keyword = global.space() == Space::Workgroup        ? "shared "
                          : global.isConstant && global.initializer ? "const "
                                                                    : "";
    const std::string declared = keyword + declarator(global.valueType(), nameOf(&global));
    if (!global.initializer || global.space() == Space::Workgroup)
      return line(declared + ";");
    const std::string value = literal(global.initializer).text;
    if (declared.size() + value.size() > MaxLineLength && global.initializer->is(Op::ConstantComposite) &&
        !global.valueType()->isVector())
      return writeTable(declared + " = ", global.initializer);
    line(declared + " = " + value + ";");
  }

  /// The application sets one by defining its macro after the version.
  void writeSpecConstant(const Global &constant) {
    const std::string macro = fmt::format("SPEC_CONSTANT_{}", constant.specId),
                      type = typeName(constant.valueType());
    paragraph();
    line("#ifndef " + macro);
    line("#define " + macro + " " +
         literal(constant.initializer ? constant.initializer : module.zero(constant.valueType())).text);
    line("#endif");
    line("const " + declarator(constant.valueType(), nameOf(&constant)) + " = " + type + "(" + macro + ");");
  }

  void writeMemory() {
    for (const Global *global : module.globals)
      if (global->space() == Space::SpecConstant && used.contains(global))
        writeSpecConstant(*global);
    bool isFirst = true;
    for (const Global *global : module.globals) {
      if (!used.contains(global) ||
          (global->space() != Space::Private && global->space() != Space::Workgroup))
        continue;
      if (std::exchange(isFirst, false))
        paragraph();
      writeGlobal(*global);
    }
  }

  void writeHelpers() {
    for (auto [helper, type] : compilation.helpers) {
      paragraph();
      for (llvm::StringRef rest = helper->text; !rest.empty();) {
        const auto [plain, after] = rest.split('$');
        text += plain;
        if (!after.empty())
          text += typeName(after[0] == 'U' ? module.withScalar(type, ScalarKind::U32) : type);
        rest = after.substr(1);
      }
      line("");
    }
  }

  llvm::DenseSet<const Function *> visited;
  std::vector<Function *> functions;
  llvm::DenseSet<const Value *> used;
};

} // namespace

std::string writeModule(Compilation &compilation) { return ModuleWriter(compilation).run(); }

} // namespace hlslc::glsl
