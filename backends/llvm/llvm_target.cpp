// -target llvm. Whatever depends on the machine becomes a call of a function named hlslc.*, which is only
// declared.
#include "backends/llvm/root_signature_metadata.h"
#include "backends/llvm/targets.h"
#include "backends/llvm/translator.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::native {

namespace {

class PortableTranslator final : public Translator {
public:
  using Translator::Translator;

  void run() {
    for (const ir::Function *function : source.functions)
      declare(*function);
    for (const ir::EntryPoint &entry : source.entryPoints)
      describe(entry);
    for (const ir::Subobject &subobject : source.subobjects)
      if (subobject.rootSignature)
        addRootSignature("hlslc.subobject.rootsignatures", text(subobject.name), *subobject.rootSignature);
    for (ir::Function *function : source.functions) {
      if (function->isExternal)
        continue;
      llvm::Function *definition = functions[function];
      beginFunction(definition, *function);
      emitBody(*function, Scalars(llvm::make_pointer_range(definition->args())));
    }
  }

private:
  llvm::MDString *text(llvm::StringRef string) { return llvm::MDString::get(output.getContext(), string); }
  llvm::Metadata *number(uint32_t value) { return llvm::ConstantAsMetadata::get(builder.getInt32(value)); }

  /// Several scalars are returned as a struct.
  llvm::Type *resultType(const ir::Type *type) {
    llvm::SmallVector<llvm::Type *, 4> leaves = leafTypes(type);
    if (leaves.size() > 1)
      return llvm::StructType::get(output.getContext(), leaves);
    return leaves.empty() ? builder.getVoidTy() : leaves[0];
  }

  void declare(const ir::Function &function) {
    llvm::SmallVector<llvm::Type *> parameters;
    for (const ir::Value *parameter : function.body.params)
      parameters.append(leafTypes(parameter->type));
    llvm::Function *declared =
        llvm::Function::Create(llvm::FunctionType::get(resultType(function.returnType), parameters, false),
                               llvm::GlobalValue::ExternalLinkage,
                               function.mangledName.empty() ? function.name : function.mangledName, output);
    declared->setConvergent();
    if (source.options.denormals == ir::DenormalMode::Flush)
      declared->addFnAttr("denormal-fp-math-f32", "preserve-sign");
    functions[&function] = declared;
  }

  void addRootSignature(llvm::StringRef list, llvm::Metadata *owner, uint32_t index) {
    output.getOrInsertNamedMetadata(list)->addOperand(
        rootSignatureMetadata(output.getContext(), owner, source.rootSignatures[index]));
  }

  /// With the attributes that Clang gives an entry point.
  void describe(const ir::EntryPoint &entry) {
    llvm::Function *function = functions[entry.function];
    function->setName(entry.name);
    function->addFnAttr("hlsl.shader", ir::enumName(entry.stage).lower());
    auto [x, y, z] = entry.threadGroupSize;
    if (x)
      function->addFnAttr("hlsl.numthreads", llvm::utostr(x) + "," + llvm::utostr(y) + "," + llvm::utostr(z));
    if (entry.rootSignature)
      addRootSignature("dx.rootsignatures", llvm::ValueAsMetadata::get(function), *entry.rootSignature);
  }

  llvm::Value *addressOfGlobal(const ir::Global &global) override {
    llvm::GlobalVariable *&variable = variables[&global];
    if (variable)
      return variable;
    llvm::Type *type = memoryType(global.valueType());
    bool isOwn = (global.space() == ir::Space::Private || global.space() == ir::Space::Workgroup) &&
                 !global.isExternal;
    llvm::Constant *initializer = global.initializer ? constantOf(global.initializer)
                                  : isOwn            ? llvm::Constant::getNullValue(type)
                                                     : nullptr;
    variable = new llvm::GlobalVariable(output, type, ir::isReadOnly(global.space()),
                                        isOwn ? llvm::GlobalValue::InternalLinkage
                                              : llvm::GlobalValue::ExternalLinkage,
                                        initializer, global.name);
    llvm::SmallVector<llvm::Metadata *> fields{text(ir::enumName(global.space()))};
    for (const ir::SignatureElement &element : global.interface.elements)
      fields.append(
          {text(element.semantic), number(element.semanticIndices.empty() ? 0 : element.semanticIndices[0])});
    variable->setMetadata("hlslc.variable", llvm::MDNode::get(output.getContext(), fields));
    return variable;
  }

  llvm::CallInst *call(const std::string &name, llvm::Type *result, const Scalars &arguments,
                       ir::Effect effect) {
    llvm::SmallVector<llvm::Type *> parameters;
    for (const llvm::Value *argument : arguments)
      parameters.push_back(argument->getType());
    llvm::FunctionCallee callee =
        output.getOrInsertFunction("hlslc." + name, llvm::FunctionType::get(result, parameters, false));
    auto *function = llvm::cast<llvm::Function>(callee.getCallee());
    function->setDoesNotThrow();
    if (ir::isStateless(effect))
      function->setDoesNotAccessMemory();
    else if (effect == ir::Effect::Read)
      function->setOnlyReadsMemory();
    else
      function->setConvergent();
    return builder.CreateCall(callee, arguments);
  }

  Buffer bufferOf(llvm::Value *handle) override {
    return {call("buffer_data", builder.getPtrTy(), {handle}, ir::Effect::Address),
            call("buffer_bytes", builder.getInt64Ty(), {handle}, ir::Effect::Address)};
  }

  /// A type's part in the name of an overload.
  static std::string suffix(const ir::Type *type) {
    if (!type->isNumeric())
      return type->isVoid() ? ".void" : ".ptr";
    return "." + ir::enumName(type->scalar).lower() +
           (type->leafCount > 1 ? "x" + llvm::utostr(type->leafCount) : "");
  }

  Scalars emitMachineOp(const ir::Value &value) override {
    if (value.is(ir::Op::Handle)) {
      const ir::Global &global = *value.operand(0)->asGlobal();
      return {call("handle", builder.getPtrTy(),
                   {builder.getInt32(uint32_t(global.attributes().resourceClass)),
                    builder.getInt32(global.resource.binding.value_or(ir::Binding()).space),
                    registerOf(value), builder.getInt1(value.has(ir::FlagNonUniform))},
                   ir::Effect::Address)};
    }
    if (value.is(ir::Op::Spirv) || value.is(ir::Op::Printf)) {
      diagnostics.error(value.loc, "inline SPIR-V and printf need the spirv target");
      return zeros(value.type);
    }
    Scalars arguments;
    bool polls = value.is(ir::Op::TexelLoad) && mayPoll(value);
    std::string name = (polls ? "volatile_" : "") + ir::opInfo(value.op).name.str() + suffix(value.type);
    if (!value.is(ir::Op::Call))
      arguments.push_back(builder.getInt32(value.imm));
    for (const ir::Value *operand : value.operands) {
      Scalars parts = get(operand);
      arguments.append(parts.begin(), operand->type->isRef() ? parts.begin() + 1 : parts.end());
      name += suffix(operand->type);
    }
    llvm::Value *result = value.is(ir::Op::Call) ? builder.CreateCall(functions[value.callee], arguments)
                                                 : call(name, resultType(value.type), arguments,
                                                        polls ? ir::Effect::Volatile : value.effect());
    if (!result->getType()->isStructTy())
      return result->getType()->isVoidTy() ? Scalars() : Scalars{result};
    Scalars parts;
    for (unsigned index = 0; index < result->getType()->getStructNumElements(); ++index)
      parts.push_back(builder.CreateExtractValue(result, index));
    return parts;
  }

  void emitReturn(const Scalars &result) override {
    if (result.size() > 1)
      builder.CreateAggregateRet(result.data(), result.size());
    else
      builder.CreateRet(result.empty() ? nullptr : result[0]);
  }

  llvm::DenseMap<const ir::Function *, llvm::Function *> functions;
  llvm::DenseMap<const ir::Global *, llvm::GlobalVariable *> variables;
};

class LlvmTarget final : public Target {
public:
  const TargetDescription &description() const override {
    static constexpr TargetDescription Description{"llvm", "LLVM IR as text, for any stage", "dx"};
    return Description;
  }

  TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) const override {
    llvm::LLVMContext context;
    llvm::Module output("hlslc", context);
    PortableTranslator translator(module, output, diagnostics);
    translator.run();
    TargetOutputs outputs;
    if (translator.finish()) {
      llvm::raw_string_ostream(outputs.binary) << output;
      outputs.listing = outputs.binary;
    }
    return outputs;
  }
};

} // namespace

const Target &llvmTarget() {
  static const LlvmTarget target;
  return target;
}

} // namespace hlslc::native
