// ID3D12ShaderReflection and ID3D12LibraryReflection, as views of a dxil::Reflection.
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/shader_flags.h"
#include "driver/dxcompiler/classes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/StringSaver.h>

#include <bit>
#include <cstring>

#include "driver/dxcompiler/buffer_views.h"

namespace hlslc::dxc {

namespace {

// Direct3D 11's interfaces have the same methods. Their structs lack fields at the end.
constexpr Guid Direct3D11ReflectionId{0x8d536ca1, 0x0cca, 0x4956, 0xa837786963755584};
constexpr Guid OlderDirect3D11ReflectionId{0x0a233719, 0x3960, 0x4578, 0x9d7c203b8b1d9cc1};

template <typename Description>
HRESULT giveItem(const std::vector<Description> &items, UINT index, Description *result,
                 size_t size = sizeof(Description)) {
  if (!result || index >= items.size())
    return E_INVALIDARG;
  std::memcpy(result, &items[index], size);
  return S_OK;
}

/// What a shader and the functions of a library have alike.
struct ModuleViews {
  explicit ModuleViews(dxil::Reflection read) : reflection(std::move(read)) {
    for (dxil::ReflectedBuffer &buffer : reflection.buffers) {
      llvm::for_each(buffer.variables, hideResourceLookalikes);
      buffers.emplace_back(reflection, buffer, missingBuffer);
    }
    for (const dxil::ReflectedResource &resource : reflection.resources) {
      bindings.push_back(describeBinding(resource));
      bindings.back().Name = save(resource.name);
    }
  }

  const char *save(llvm::StringRef text) { return llvm::StringSaver(arena).save(text).data(); }

  BufferView *bufferAt(size_t index) { return index < buffers.size() ? &buffers[index] : &missingBuffer; }

  BufferView *bufferNamed(LPCSTR name) {
    auto isNamed = [&](BufferView &buffer) {
      return name && llvm::StringRef(name) == buffer.description->Name;
    };
    return bufferAt(llvm::find_if(buffers, isNamed) - buffers.begin());
  }

  ID3D12ShaderReflectionVariable *variableNamed(LPCSTR name) {
    for (BufferView &buffer : buffers)
      if (VariableView *variable = buffer.findVariable(name))
        return variable;
    return missingBuffer.GetVariableByIndex(0);
  }

  HRESULT bindingNamed(LPCSTR name, D3D12_SHADER_INPUT_BIND_DESC *result) const {
    if (!name)
      return E_INVALIDARG;
    for (auto [index, binding] : llvm::enumerate(bindings))
      if (llvm::StringRef(name) == binding.Name)
        return giveItem(bindings, index, result, bindingBytes);
    return HRESULT(Status::NotFound);
  }

  dxil::Reflection reflection;
  llvm::BumpPtrAllocator arena;
  BufferView missingBuffer;
  std::deque<BufferView> buffers;
  std::vector<D3D12_SHADER_INPUT_BIND_DESC> bindings;
  size_t bindingBytes = sizeof(D3D12_SHADER_INPUT_BIND_DESC);
};

/// Object's counterpart for Direct3D's declarations. It starts with one reference.
template <typename Interface>
class CountedView : public Interface {
public:
  explicit CountedView(const Guid &id) : id(id) {}
  virtual ~CountedView() = default;

  HRESULT QueryInterface(REFIID wanted, void **result) override {
    if (!result)
      return E_POINTER;
    if (std::bit_cast<Guid>(wanted) != id && std::bit_cast<Guid>(wanted) != dxc::IUnknown::Id)
      return HRESULT(refuse(result, Status::NoInterface));
    AddRef();
    *result = static_cast<Interface *>(this);
    return S_OK;
  }
  ULONG AddRef() override { return ++references; }
  ULONG Release() override {
    ULONG left = --references;
    if (left == 0)
      delete this;
    return left;
  }

private:
  Guid id;
  std::atomic<ULONG> references = 1;
};

class ShaderView final : public CountedView<ID3D12ShaderReflection> {
public:
  ShaderView(dxil::Reflection reflection, const Guid &id)
      : CountedView(id), views(std::move(reflection)), entry(views.reflection.program.info.entryPoints[0]),
        inputs(parametersOf(entry.inputs, true)), outputs(parametersOf(entry.outputs, false)),
        patchConstants(parametersOf(entry.patchConstants, false)),
        description(describeShader(views.reflection)) {
    description->Creator = views.save(views.reflection.producer);
    description->ConstantBuffers = views.buffers.size();
    description->BoundResources = views.bindings.size();
    description->InputParameters = inputs.size();
    description->OutputParameters = outputs.size();
    description->PatchConstantParameters = patchConstants.size();
    if (id != ShaderReflectionId)
      views.bindingBytes = offsetof(D3D12_SHADER_INPUT_BIND_DESC, Space);
    if (id == OlderDirect3D11ReflectionId)
      parameterBytes = offsetof(Parameter, MinPrecision);
  }

  HRESULT GetDesc(D3D12_SHADER_DESC *result) override { return giveDescription(description, result); }
  ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByIndex(UINT index) override {
    return views.bufferAt(index);
  }
  ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByName(LPCSTR name) override {
    return views.bufferNamed(name);
  }
  ID3D12ShaderReflectionVariable *GetVariableByName(LPCSTR name) override {
    return views.variableNamed(name);
  }
  HRESULT GetResourceBindingDesc(UINT index, D3D12_SHADER_INPUT_BIND_DESC *result) override {
    return giveItem(views.bindings, index, result, views.bindingBytes);
  }
  HRESULT GetResourceBindingDescByName(LPCSTR name, D3D12_SHADER_INPUT_BIND_DESC *result) override {
    return views.bindingNamed(name, result);
  }
  HRESULT GetInputParameterDesc(UINT index, D3D12_SIGNATURE_PARAMETER_DESC *result) override {
    return giveItem(inputs, index, result, parameterBytes);
  }
  HRESULT GetOutputParameterDesc(UINT index, D3D12_SIGNATURE_PARAMETER_DESC *result) override {
    return giveItem(outputs, index, result, parameterBytes);
  }
  HRESULT GetPatchConstantParameterDesc(UINT index, D3D12_SIGNATURE_PARAMETER_DESC *result) override {
    return giveItem(patchConstants, index, result, parameterBytes);
  }
  D3D_PRIMITIVE GetGSInputPrimitive() override { return D3D_PRIMITIVE(entry.inputPrimitive); }
  BOOL IsSampleFrequencyShader() override { return dxil::runsPerSample(entry); }
  HRESULT GetMinFeatureLevel(D3D_FEATURE_LEVEL *level) override {
    return giveDescription(std::optional(D3D_FEATURE_LEVEL_12_0), level);
  }
  UINT GetThreadGroupSize(UINT *x, UINT *y, UINT *z) override {
    for (auto [result, size] : llvm::zip(std::array{x, y, z}, entry.threads))
      if (result)
        *result = size;
    return entry.threads[0] * entry.threads[1] * entry.threads[2];
  }
  UINT64 GetRequiresFlags() override {
    return requiredFlags(dxil::featureBits(views.reflection.program.info.shaderFlags),
                         entry.forcesEarlyDepthStencil);
  }
  // These count what only shader model 5 has.
  UINT GetMovInstructionCount() override { return 0; }
  UINT GetMovcInstructionCount() override { return 0; }
  UINT GetConversionInstructionCount() override { return 0; }
  UINT GetBitwiseInstructionCount() override { return 0; }
  UINT GetNumInterfaceSlots() override { return 0; }

private:
  using Parameter = D3D12_SIGNATURE_PARAMETER_DESC;

  /// One for each row. DXC takes patch constants for outputs, even in a domain shader.
  std::vector<Parameter> parametersOf(const dxil::Signature &signature, bool isInput) {
    std::vector<Parameter> parameters;
    for (const dxil::SignatureElement &element : signature) {
      Parameter row = describeParameter(element, isInput, entry.domain);
      row.SemanticName = views.save(parameterName(element));
      for (uint32_t index : element.semanticIndices) {
        row.SemanticIndex = index;
        parameters.push_back(row);
        ++row.Register;
      }
    }
    return parameters;
  }

  ModuleViews views;
  const dxil::EntryPoint &entry;
  std::vector<Parameter> inputs, outputs, patchConstants;
  std::optional<D3D12_SHADER_DESC> description;
  size_t parameterBytes = sizeof(Parameter);
};

/// DXIL does not describe a function's parameters.
struct MissingParameter final : ID3D12FunctionParameterReflection {
  HRESULT GetDesc(D3D12_PARAMETER_DESC *) override { return E_FAIL; }
};

class FunctionView final : public ID3D12FunctionReflection {
public:
  explicit FunctionView(ModuleViews &views) : views(views) {}
  FunctionView(ModuleViews &views, const dxil::ReflectedFunction &function, bool forcesEarlyDepthStencil,
               llvm::ArrayRef<BufferView *> bufferOfResource)
      : views(views) {
    for (uint32_t resource : function.resources) {
      bindings.push_back(views.bindings[resource]);
      if (bufferOfResource[resource])
        buffers.push_back(bufferOfResource[resource]);
    }
    description = {.Version = dxil::encodeTarget(function.kind, views.reflection.program.info.shaderModel),
                   .ConstantBuffers = UINT(buffers.size()),
                   .BoundResources = UINT(bindings.size()),
                   .RequiredFeatureFlags = requiredFlags(function.features, forcesEarlyDepthStencil),
                   .Name = views.save(function.symbol)};
  }

  HRESULT GetDesc(D3D12_FUNCTION_DESC *result) override { return giveDescription(description, result); }
  ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByIndex(UINT index) override {
    return index < buffers.size() ? buffers[index] : &views.missingBuffer;
  }
  HRESULT GetResourceBindingDesc(UINT index, D3D12_SHADER_INPUT_BIND_DESC *result) override {
    return giveItem(bindings, index, result);
  }
  // By name, all that the library has is found.
  ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByName(LPCSTR name) override {
    return views.bufferNamed(name);
  }
  ID3D12ShaderReflectionVariable *GetVariableByName(LPCSTR name) override {
    return views.variableNamed(name);
  }
  HRESULT GetResourceBindingDescByName(LPCSTR name, D3D12_SHADER_INPUT_BIND_DESC *result) override {
    return views.bindingNamed(name, result);
  }
  ID3D12FunctionParameterReflection *GetFunctionParameter(INT) override { return &missingParameter; }

private:
  ModuleViews &views;
  std::optional<D3D12_FUNCTION_DESC> description;
  std::vector<BufferView *> buffers;
  std::vector<D3D12_SHADER_INPUT_BIND_DESC> bindings;
  MissingParameter missingParameter;
};

class LibraryView final : public CountedView<ID3D12LibraryReflection> {
public:
  explicit LibraryView(dxil::Reflection read) : CountedView(LibraryReflectionId), views(std::move(read)) {
    const dxil::Reflection &reflection = views.reflection;
    std::vector<BufferView *> bufferOfResource(reflection.resources.size());
    for (auto [buffer, view] : llvm::zip_equal(reflection.buffers, views.buffers))
      // DXC finds a function's buffers by name, and so misses those whose names end in [0].
      if (reflection.resources[buffer.resource].name == view.description->Name)
        bufferOfResource[buffer.resource] = &view;
    llvm::StringMap<bool> forcesEarlyDepthStencil;
    for (const dxil::EntryPoint &entry : reflection.program.info.entryPoints)
      forcesEarlyDepthStencil[entry.function->name] = entry.forcesEarlyDepthStencil;
    for (const dxil::ReflectedFunction &function : reflection.functions)
      functions.emplace_back(views, function, forcesEarlyDepthStencil.lookup(function.symbol),
                             bufferOfResource);
  }

  HRESULT GetDesc(D3D12_LIBRARY_DESC *result) override {
    return giveDescription(std::optional(D3D12_LIBRARY_DESC{.FunctionCount = UINT(functions.size())}),
                           result);
  }
  ID3D12FunctionReflection *GetFunctionByIndex(INT index) override {
    return UINT(index) < functions.size() ? &functions[index] : &missingFunction;
  }

private:
  ModuleViews views;
  std::deque<FunctionView> functions;
  FunctionView missingFunction{views};
};

} // namespace

Status reflect(llvm::StringRef bytes, const Guid &wanted, void **result) {
  *result = nullptr;
  return runApart([&] {
    std::optional<dxil::Reflection> reflection = llvm::expectedToStdOptional(dxil::readReflection(bytes));
    if (!reflection)
      return Status::InvalidArgument;
    if (reflection->program.info.isLibrary()) {
      if (wanted != LibraryReflectionId && wanted != IUnknown::Id)
        return Status::NoInterface;
      *result = static_cast<ID3D12LibraryReflection *>(new LibraryView(std::move(*reflection)));
      return Status::Ok;
    }
    const Guid &id = wanted == IUnknown::Id ? ShaderReflectionId : wanted;
    if (!llvm::is_contained({ShaderReflectionId, Direct3D11ReflectionId, OlderDirect3D11ReflectionId}, id))
      return Status::NoInterface;
    *result = static_cast<ID3D12ShaderReflection *>(new ShaderView(std::move(*reflection), id));
    return Status::Ok;
  });
}

} // namespace hlslc::dxc
