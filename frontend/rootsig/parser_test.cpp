#include "frontend/rootsig/parser.h"

#include <doctest/doctest.h>

using namespace hlslc;
using ir::RootSignatureVersion;

namespace {

ir::RootSignature parseValid(std::string_view text, rootsig::Scope scope = rootsig::Scope::Global) {
  std::vector<rootsig::Error> errors;
  std::optional<ir::RootSignature> signature =
      rootsig::parse(text, RootSignatureVersion::V1_1, scope, errors);
  INFO((errors.empty() ? std::string() : errors[0].message));
  CHECK(errors.empty());
  return signature.value_or(ir::RootSignature{});
}

/// `marked` has a `^` before the token that the first error must point at.
void checkRefused(std::string marked, std::string_view message,
                  RootSignatureVersion version = RootSignatureVersion::V1_1) {
  INFO(marked);
  size_t offset = marked.find('^');
  marked.erase(offset, 1);
  std::vector<rootsig::Error> errors;
  CHECK_FALSE(rootsig::parse(marked, version, rootsig::Scope::Global, errors));
  REQUIRE_FALSE(errors.empty());
  INFO(errors[0].message);
  CHECK(errors[0].offset == offset);
  CHECK(errors[0].message.find(message) != std::string::npos);
}

} // namespace

TEST_CASE("every field reaches the tree") {
  ir::RootSignature signature = parseValid(
      "RootFlags(ALLOW_STREAM_OUTPUT | DENY_MESH_SHADER_ROOT_ACCESS),"
      "RootConstants(b1, space = 2, num32BitConstants = 3, visibility = SHADER_VISIBILITY_HULL),"
      "UAV(u4, flags = DATA_STATIC, space = 5),"
      "DescriptorTable(CBV(b6, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE),"
      "  visibility = SHADER_VISIBILITY_MESH, SRV(t7, offset = 8, numDescriptors = 9, space = 10)),"
      "StaticSampler(s11, filter = FILTER_MAXIMUM_MIN_MAG_LINEAR_MIP_POINT, addressU = "
      "TEXTURE_ADDRESS_MIRROR,"
      "  addressV = TEXTURE_ADDRESS_CLAMP, addressW = TEXTURE_ADDRESS_MIRROR_ONCE, mipLODBias = -1.5e+0f,"
      "  maxAnisotropy = 12, comparisonFunc = COMPARISON_ALWAYS, minLOD = .25, maxLOD = 13, space = 14,"
      "  borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK, visibility = SHADER_VISIBILITY_PIXEL)");
  using ir::DescriptorKind, ir::ShaderVisibility, ir::TextureAddressMode;
  ir::RootSignature expected{
      RootSignatureVersion::V1_1,
      0x240,
      {{ir::RootConstants{1, 2, 3}, ShaderVisibility::Hull},
       {ir::RootDescriptor{DescriptorKind::UAV, 4, 5, 8}},
       {ir::DescriptorTable{
            {{DescriptorKind::CBV, 0xFFFFFFFF, 6, 0, 3, 0xFFFFFFFF}, {DescriptorKind::SRV, 9, 7, 10, 0, 8}}},
        ShaderVisibility::Mesh}},
      {{ir::SamplerFilter(0x194), TextureAddressMode(2), TextureAddressMode(3), TextureAddressMode(5), -1.5F,
        12, ir::ComparisonFunc(8), ir::StaticBorderColor(1), 0.25F, 13, 11, 14, ShaderVisibility(5)}}};
  CHECK(signature == expected);
  CHECK(ir::costInDwords(signature) == 3 + 2 + 1);
}

TEST_CASE("letter case, white space and a last comma do not matter") {
  CHECK(parseValid("\tcbv ( b0 ,\r\n SPACE=+1 ) , ") == parseValid("CBV(b0, space = 1)"));
  CHECK(parseValid("") == parseValid("RootFlags(0)"));
  CHECK(parseValid("StaticSampler(s0, maxLOD = 3.402823466e+38f)") == parseValid("StaticSampler(s0)"));
}

TEST_CASE("only a local signature has the local flag") {
  CHECK(parseValid("CBV(b0)", rootsig::Scope::Local).flags == ir::RootFlags::LocalRootSignature);
  checkRefused("RootFlags(^LOCAL_ROOT_SIGNATURE)", "global");
}

TEST_CASE("only a signature with no shader may name the last register") {
  CHECK(parseValid("CBV(b4294967295)", rootsig::Scope::Standalone).parameters.size() == 1);
  checkRefused("CBV(^b4294967295)", "register 0xffffffff");
}

TEST_CASE("a syntax error points at its token") {
  checkRefused("CBV(b0) ^CBV(b1)", "expected ','");
  checkRefused("CBV(b0^", "expected ',' or ')'");
  checkRefused("CBV(^t0)", "b0");
  checkRefused("CBV(b0, ^b1)", "more than once");
  checkRefused("CBV(b0, space = 1, ^space = 1)", "more than once");
  checkRefused("CBV(b0, space = ^0x10)", "decimal");
  checkRefused("CBV(b0, space = ^4294967296)", "decimal");
  checkRefused("CBV(b0, ^offset = 1)", "field of CBV");
  checkRefused("^CBV(space = 1)", "needs a register");
  checkRefused("^RootConstants(b0)", "num32BitConstants");
  checkRefused("^Sampler(s0)", "StaticSampler");
  checkRefused("RootFlags(0), ^RootFlags(0)", "a RootFlags already");
  checkRefused("RootFlags(^1)", "a name");
  checkRefused("StaticSampler(s0, minLOD = ^1e39)", "fits a float");
  checkRefused("StaticSampler(s0, minLOD = ^nan)", "a number");
  checkRefused("SRV(t0, ^flags = 0)", "1.1", RootSignatureVersion::V1_0);
}

TEST_CASE("a broken rule points at its field") {
  checkRefused("CBV(b0, space = ^4294967280)", "space 0xfffffff0");
  checkRefused("CBV(b0, flags = ^DATA_STATIC | DATA_VOLATILE)", "at most one");
  checkRefused("CBV(b0, flags = ^DESCRIPTORS_VOLATILE)", "root descriptor cannot have DESCRIPTORS_VOLATILE");
  checkRefused("DescriptorTable(SRV(t0), ^Sampler(s0))", "a heap of their own");
  checkRefused("DescriptorTable(Sampler(s0, flags = ^DATA_STATIC))", "Sampler range cannot have DATA_STATIC");
  checkRefused("DescriptorTable(SRV(t0, flags = ^DATA_STATIC | DESCRIPTORS_VOLATILE))",
               "volatile descriptors");
  checkRefused("DescriptorTable(SRV(t0, numDescriptors = ^0))", "cannot be 0");
  checkRefused("DescriptorTable(SRV(t4294967290, numDescriptors = ^9))", "overflows");
  checkRefused("DescriptorTable(SRV(t0, offset = 4294967290, numDescriptors = ^9))", "overflows the table");
  checkRefused("DescriptorTable(SRV(t0, numDescriptors = unbounded), ^UAV(u0))", "has no end to follow");
  checkRefused("StaticSampler(s0, mipLODBias = ^16)", "15.99");
  checkRefused("StaticSampler(s0, maxAnisotropy = ^17)", "more than 16");
  checkRefused("StaticSampler(s0, filter = FILTER_COMPARISON_ANISOTROPIC, comparisonFunc = ^COMPARISON_NONE)",
               "comparison filter");
}

TEST_CASE("ranges overlap only within a class, a space and a visibility") {
  checkRefused("DescriptorTable(UAV(u0, numDescriptors = 4)), UAV(^u3, visibility = SHADER_VISIBILITY_PIXEL)",
               "root parameter 1 (u3, space 0, SHADER_VISIBILITY_PIXEL) overlaps range 0 of root parameter 0 "
               "(u0 to u3, space 0, SHADER_VISIBILITY_ALL)");
  checkRefused("StaticSampler(^s9), DescriptorTable(Sampler(s1, numDescriptors = unbounded))", "s1 and up");
  checkRefused("RootConstants(num32BitConstants = 1, b0), CBV(^b0)", "overlaps");
  parseValid("DescriptorTable(UAV(u0, numDescriptors = 4)), UAV(u4), SRV(t0), UAV(u0, space = 1)");
  parseValid("CBV(b0, visibility = SHADER_VISIBILITY_PIXEL), CBV(b0, visibility = SHADER_VISIBILITY_VERTEX)");
}

TEST_CASE("the rules refuse values that no text can spell") {
  auto firstFault = [](const ir::RootSignature &signature) {
    std::vector<ir::RootSignatureFault> faults = ir::validate(signature);
    return faults.empty() ? "" : faults[0].message;
  };
  CHECK(firstFault({RootSignatureVersion(7)}) == "root signature: unknown version 7");
  CHECK(firstFault({RootSignatureVersion::V1_1, 0x1001}) == "root signature: unknown RootFlags 0x1000");
  CHECK(firstFault({RootSignatureVersion::V1_1, 0, {{ir::RootDescriptor{ir::DescriptorKind(9)}}}}) ==
        "root parameter 0: unknown kind 9");
  CHECK(firstFault({RootSignatureVersion::V1_1, 0, {{ir::RootConstants{}, ir::ShaderVisibility(8)}}}) ==
        "root parameter 0: unknown visibility 8");
  CHECK(
      firstFault({RootSignatureVersion::V1_0, 0, {{ir::RootDescriptor{ir::DescriptorKind::CBV, 0, 0, 8}}}}) ==
      "root parameter 0: flags = DATA_STATIC: version 1.0 has no flags");
}

TEST_CASE("appending keeps indices, and a clash changes nothing") {
  ir::RootSignature signature = parseValid("CBV(b0), StaticSampler(s0)");
  std::vector<rootsig::Error> errors;
  CHECK(rootsig::appendParameter("UAV(u0, space=9)", signature, errors));
  CHECK_FALSE(rootsig::appendParameter("DescriptorTable(UAV(u0, space=9))", signature, errors));
  CHECK_FALSE(rootsig::appendParameter("SRV(t0), SRV(t1)", signature, errors));
  CHECK(errors.size() == 2);
  CHECK(ir::printRootSignature(signature) == "CBV(b0), UAV(u0, space = 9), StaticSampler(s0)");
}
