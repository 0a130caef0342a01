cmake_minimum_required(VERSION 3.25)
project(shaders NONE)

find_package(hlslc REQUIRED)

hlslc_add_shaders(game
  TARGETS dxil spirv
  INCLUDE_DIRECTORIES include
  FLAGS -WX
  SHADER sprite.hlsl PROFILE vs_6_0 ENTRY vertex FLAGS -fvk-invert-y
  SHADER sprite.hlsl PROFILE ps_6_0 ENTRY pixel PERMUTATIONS TONE_MAP={,1}
  SHADER exposure.hlsl PROFILE cs_6_0 TARGETS dxil)
