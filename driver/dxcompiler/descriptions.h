// The reflection of a container as Direct3D's structs. Many values are odd, and are so in DXC. Those that
// hold a name leave it to the caller, who owns the string.
#pragma once

#include "backends/dxil/binary/reflection/reflection.h"

#include "driver/dxcompiler/direct3d.h"

namespace hlslc::dxc {

/// DXC takes a struct for a resource if its name starts as one's does, like `Texture2DHandle`, and leaves
/// such a member out. Engines are written for what it gives.
void hideResourceLookalikes(dxil::ReflectedField &variable);

D3D12_SHADER_TYPE_DESC describeType(const dxil::ReflectedField &field, bool native16Bit);
std::string typeName(const dxil::ReflectedField &field, bool native16Bit);

D3D12_SHADER_INPUT_BIND_DESC describeBinding(const dxil::ReflectedResource &resource);

/// Of the element's first row.
D3D12_SIGNATURE_PARAMETER_DESC describeParameter(const dxil::SignatureElement &element, bool isInput,
                                                 dxil::TessellatorDomain domain);
std::string parameterName(const dxil::SignatureElement &element);

/// Without the counts of buffers, resources and parameters.
D3D12_SHADER_DESC describeShader(const dxil::Reflection &reflection);

/// The D3D_SHADER_REQUIRES flags, from the feature bits that a container holds.
uint64_t requiredFlags(uint64_t features, bool forcesEarlyDepthStencil);

} // namespace hlslc::dxc
