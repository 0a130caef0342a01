// What the tests share as clients of Direct3D's reflection.
#pragma once

#include "driver/dxcompiler/test_client.h"

#include "driver/dxcompiler/direct3d.h"

namespace hlslc::dxc {

template <typename Description, typename View>
Description describe(View &view) {
  Description description{};
  REQUIRE(view.GetDesc(&description) == S_OK);
  return description;
}

template <typename Interface = ID3D12ShaderReflection>
Ref<Interface> reflectionOf(IDxcBlob &data, const Guid &id = ShaderReflectionId) {
  Buffer buffer = binaryBuffer(data);
  Ref<Interface> reflection;
  REQUIRE(create<IDxcUtils>(UtilsClass)->CreateReflection(&buffer, id, Into(reflection)) == Status::Ok);
  return reflection;
}

/// Each as "name register space", in order.
template <typename View>
std::string bindingsOf(View &view) {
  std::string text;
  D3D12_SHADER_INPUT_BIND_DESC binding;
  for (UINT index = 0; view.GetResourceBindingDesc(index, &binding) == S_OK; ++index)
    text += (text.empty() ? "" : ", ") + std::string(binding.Name) + " " + std::to_string(binding.BindPoint) +
            " " + std::to_string(binding.Space);
  return text;
}

} // namespace hlslc::dxc
