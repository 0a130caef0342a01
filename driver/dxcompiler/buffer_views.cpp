#include <llvm/Support/MathExtras.h>

#include "driver/dxcompiler/buffer_views.h"

namespace hlslc::dxc {

TypeView::TypeView(const dxil::ReflectedField &field, bool native16Bit, TypeView &missing)
    : description(describeType(field, native16Bit)), name(typeName(field, native16Bit)),
      memberName(field.name.c_str()), missing(&missing) {
  description->Name = name.c_str();
  for (const dxil::ReflectedField &member : field.members) {
    TypeView &added = *members.emplace_back(std::make_unique<TypeView>(member, native16Bit, missing));
    // A bitfield has the type of the integer that holds it.
    if (member.shape == dxil::TypeShape::BitField) {
      added.description->Type = description->Type;
      added.description->Name = description->Name;
    }
  }
}

ID3D12ShaderReflectionType *TypeView::GetMemberTypeByIndex(UINT index) {
  return index < members.size() ? members[index].get() : missing;
}

ID3D12ShaderReflectionType *TypeView::GetMemberTypeByName(LPCSTR wanted) {
  for (const std::unique_ptr<TypeView> &member : members)
    if (wanted && llvm::StringRef(wanted) == member->memberName)
      return member.get();
  return GetSubType(); // DXC gives null here, and its clients test for that.
}

LPCSTR TypeView::GetMemberTypeName(UINT index) {
  return !description ? "$Invalid" : index < members.size() ? members[index]->memberName : nullptr;
}

HRESULT TypeView::IsEqual(ID3D12ShaderReflectionType *other) {
  D3D12_SHADER_TYPE_DESC theirs;
  if (!description || !other || FAILED(other->GetDesc(&theirs)))
    return E_FAIL;
  auto key = [](const D3D12_SHADER_TYPE_DESC &type) {
    return std::tuple(type.Class, type.Type, type.Rows, type.Columns, type.Elements, type.Members,
                      llvm::StringRef(type.Name));
  };
  return key(*description) == key(theirs) ? S_OK : S_FALSE;
}

BufferView::BufferView(const dxil::Reflection &reflection, const dxil::ReflectedBuffer &buffer,
                       BufferView &missing)
    : missing(&missing) {
  const dxil::ReflectedResource &resource = reflection.resources[buffer.resource];
  bool hasRecords = resource.kind == dxil::ResourceKind::StructuredBuffer;
  bool isConstant = resource.resourceClass == dxil::ResourceClass::CBuffer;
  name = resource.name;
  for (uint32_t level = 0; hasRecords && level < resource.arrayDepth; ++level)
    name += "[0]";

  auto addVariable = [&](const char *variableName, UINT offset, UINT size, bool isUsed) -> VariableView & {
    VariableView &variable = variables.emplace_back(*this);
    variable.description = {.Name = variableName,
                            .StartOffset = offset,
                            .Size = size,
                            .uFlags = isUsed ? UINT(D3D_SVF_USED) : 0,
                            .StartTexture = isConstant ? 0 : ~0U,
                            .StartSampler = isConstant ? 0 : ~0U};
    return variable;
  };
  for (const dxil::ReflectedField &field : buffer.variables) {
    VariableView &variable = hasRecords
                                 ? addVariable("$Element", 0, buffer.size, true)
                                 : addVariable(field.name.c_str(), field.offset, field.size(), field.isUsed);
    variable.type = std::make_unique<TypeView>(field, reflection.program.module->native16Bit,
                                               *missing.missingVariable.type);
    variable.type->description->Offset = 0; // The variable has it.
    if (isConstant && resource.arrayDepth != 0)
      variable.type->description->Elements = 1;
  }
  if (hasRecords && variables.empty()) // The container was stripped.
    addVariable("$Element", 0, buffer.size, true).type->description.emplace();

  description = {.Name = name.c_str(),
                 .Type = hasRecords   ? D3D_CT_RESOURCE_BIND_INFO
                         : isConstant ? D3D_CT_CBUFFER
                                      : D3D_CT_TBUFFER,
                 .Variables = UINT(variables.size()),
                 .Size = hasRecords ? buffer.size : UINT(llvm::alignTo(buffer.size, 16))};
}

ID3D12ShaderReflectionVariable *BufferView::GetVariableByIndex(UINT index) {
  return index < variables.size() ? &variables[index] : &missing->missingVariable;
}

VariableView *BufferView::findVariable(LPCSTR wanted) {
  for (VariableView &variable : variables)
    if (wanted && llvm::StringRef(wanted) == variable.description->Name)
      return &variable;
  return nullptr;
}

ID3D12ShaderReflectionVariable *BufferView::GetVariableByName(LPCSTR wanted) {
  VariableView *found = findVariable(wanted);
  return found ? found : &missing->missingVariable;
}

} // namespace hlslc::dxc
