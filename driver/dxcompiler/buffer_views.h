// Direct3D's views of buffers, their variables and their types. None is counted: all live as long as the
// reflection that gave them. A look-up that fails gives a view whose GetDesc fails, so calls can be chained.
#pragma once

#include <deque>

#include "driver/dxcompiler/descriptions.h"

namespace hlslc::dxc {

/// Copies a description out, or fails as a view of nothing does.
template <typename Description>
HRESULT giveDescription(const std::optional<Description> &description, Description *result) {
  if (!description)
    return E_FAIL;
  if (!result)
    return E_POINTER;
  *result = *description;
  return S_OK;
}

class TypeView final : public ID3D12ShaderReflectionType {
public:
  TypeView() = default;
  TypeView(const dxil::ReflectedField &field, bool native16Bit, TypeView &missing);

  HRESULT GetDesc(D3D12_SHADER_TYPE_DESC *result) override { return giveDescription(description, result); }
  ID3D12ShaderReflectionType *GetMemberTypeByIndex(UINT index) override;
  ID3D12ShaderReflectionType *GetMemberTypeByName(LPCSTR wanted) override;
  LPCSTR GetMemberTypeName(UINT index) override;
  HRESULT IsEqual(ID3D12ShaderReflectionType *other) override;
  // These are for the classes and interfaces of shader model 5.
  ID3D12ShaderReflectionType *GetSubType() override { return description ? nullptr : this; }
  ID3D12ShaderReflectionType *GetBaseClass() override { return GetSubType(); }
  UINT GetNumInterfaces() override { return 0; }
  ID3D12ShaderReflectionType *GetInterfaceByIndex(UINT) override { return GetSubType(); }
  HRESULT IsOfType(ID3D12ShaderReflectionType *other) override { return IsEqual(other); }
  HRESULT ImplementsInterface(ID3D12ShaderReflectionType *) override {
    return description ? S_FALSE : E_FAIL;
  }

  std::optional<D3D12_SHADER_TYPE_DESC> description;

private:
  std::string name;
  const char *memberName = nullptr;
  std::vector<std::unique_ptr<TypeView>> members;
  TypeView *missing = this;
};

class VariableView final : public ID3D12ShaderReflectionVariable {
public:
  explicit VariableView(ID3D12ShaderReflectionConstantBuffer &buffer)
      : type(std::make_unique<TypeView>()), buffer(buffer) {}

  HRESULT GetDesc(D3D12_SHADER_VARIABLE_DESC *result) override {
    return giveDescription(description, result);
  }
  ID3D12ShaderReflectionType *GetType() override { return type.get(); }
  ID3D12ShaderReflectionConstantBuffer *GetBuffer() override { return &buffer; }
  UINT GetInterfaceSlot(UINT) override { return ~0U; }

  std::optional<D3D12_SHADER_VARIABLE_DESC> description;
  std::unique_ptr<TypeView> type;

private:
  ID3D12ShaderReflectionConstantBuffer &buffer;
};

class BufferView final : public ID3D12ShaderReflectionConstantBuffer {
public:
  BufferView() = default;
  BufferView(const dxil::Reflection &reflection, const dxil::ReflectedBuffer &buffer, BufferView &missing);

  HRESULT GetDesc(D3D12_SHADER_BUFFER_DESC *result) override { return giveDescription(description, result); }
  ID3D12ShaderReflectionVariable *GetVariableByIndex(UINT index) override;
  ID3D12ShaderReflectionVariable *GetVariableByName(LPCSTR wanted) override;

  /// Null if there is none.
  VariableView *findVariable(LPCSTR wanted);

  std::optional<D3D12_SHADER_BUFFER_DESC> description;

private:
  std::string name;
  std::deque<VariableView> variables;
  VariableView missingVariable{*this};
  BufferView *missing = this;
};

} // namespace hlslc::dxc
