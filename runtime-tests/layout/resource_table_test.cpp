// Keeps the table in docs/resources.md true. Each row comes from compiling a shader that uses one resource
// type.
#include "frontend/intrinsics/lookup.h"
#include "runtime-tests/layout/support.h"

#include <fmt/core.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace hlslc;
using namespace hlslc::runtime;
using llvm::StringRef;

namespace {

std::string declarationOf(StringRef type) {
  if (type.starts_with("Subpass"))
    return fmt::format("[[vk::input_attachment_index(0)]] {} R;", type.str());
  if (type.starts_with("Sampler") || type.contains("ByteAddress") || type.contains("Acceleration"))
    return type.str() + " R;";
  bool holdsStruct = type.contains("Structured") || type == "ConstantBuffer" || type == "TextureBuffer";
  return fmt::format("{}<{}> R;", type.str(),
                     holdsStruct                    ? "S"
                     : type.starts_with("Feedback") ? "SAMPLER_FEEDBACK_MIN_MIP"
                                                    : "float4");
}

/// Statements that use `R`, and set `x`.
std::string useOf(StringRef type) {
  const std::pair<StringRef, StringRef> special[] = {
      {"SubpassInputMS", "x = R.SubpassLoad(0).x;"},
      {"Subpass", "x = R.SubpassLoad().x;"},
      {"SamplerComparison", "x = Other.SampleCmp(R, 0, 0);"},
      {"SamplerState", "x = Other.Sample(R, 0).x;"},
      {"Acceleration", "RayQuery<0> q; q.TraceRayInline(R, 0, 1, (RayDesc)0); x = q.Proceed();"},
      {"FeedbackTexture2DArray",
       "Texture2DArray t = ResourceDescriptorHeap[0]; R.WriteSamplerFeedback(t, Point, 0);"},
      {"Feedback", "R.WriteSamplerFeedback(Other, Point, 0);"},
      {"Structured", "uint stride; R.GetDimensions(x, stride);"},
      {"ConstantBuffer", "x = R.v.x;"},
      {"TextureBuffer", "x = R.v.x;"},
      {"Buffer", "R.GetDimensions(x);"}};
  for (auto [part, use] : special)
    if (type.contains(part))
      return use.str();
  unsigned sizes =
      2 - type.contains("1D") + type.contains("3D") + type.contains("Array") + type.contains("MS");
  return fmt::format("R.GetDimensions({});", llvm::join(std::vector<StringRef>(sizes, "x"), ", "));
}

std::string attributesIn(StringRef reflection) {
  llvm::json::Value json = llvm::cantFail(llvm::json::parse(reflection));
  const llvm::json::Object &resource = *json.getAsObject()->getArray("resources")->front().getAsObject();
  std::vector<StringRef> attributes = {*resource.getString("class"), *resource.getString("dimension")};
  for (StringRef flag : {"arrayed", "multisampled", "rasterizerOrdered", "comparison", "combinedSampler",
                         "counter", "feedback"})
    if (resource.get(flag))
      attributes.push_back(flag);
  std::erase(attributes, "None");
  return llvm::join(attributes, ", ");
}

/// The words of the first line in which `key` is word number `position`.
std::vector<std::string> lineWith(StringRef listing, StringRef key, size_t position) {
  for (StringRef line : llvm::split(listing, '\n'))
    if (std::vector<std::string> found = words(line); found.size() > position && found[position] == key)
      return found;
  return {};
}

/// The type, format and dimension in the listing's table of bindings.
std::string dxilFormIn(StringRef listing) {
  std::vector<std::string> row = lineWith(listing, "R", 1);
  if (row.size() < 5)
    return "?";
  row = {row.begin() + 2, row.begin() + 5};
  std::erase(row, "NA");
  return "`" + llvm::join(row, " ") + "`";
}

/// The storage class of the variable, and the definition of its type.
std::string spirvFormIn(StringRef listing) {
  std::vector<std::string> variable = lineWith(listing, "%R", 0);
  if (variable.size() < 5)
    return "?";
  std::vector<std::string> type = lineWith(listing, lineWith(listing, variable[3], 0).back(), 0);
  std::string wrapper;
  if (type[2] == "OpTypeSampledImage") {
    wrapper = "`OpTypeSampledImage` of ";
    type = lineWith(listing, type[3], 0);
  }
  if (type[2] == "OpTypeStruct")
    return fmt::format("`{}` block{}", variable[4], listing.contains("NonWritable") ? ", `NonWritable`" : "");
  return fmt::format("{}`{}`", wrapper, llvm::join(llvm::drop_begin(type, 2), " "));
}

std::string rowFor(StringRef type) {
  std::string source = fmt::format("struct S {{ float4 v; }};\n{}\nTexture2D Other; SamplerState Point;\n"
                                   "float4 main() : SV_Target {{ uint x = 0; {} return x; }}",
                                   declarationOf(type), useOf(type));
  std::string dxil = "none", spirv = "none", flags = "test.hlsl -T ps_6_7 -reflect-json out.json -Fc out.txt";
  if (!type.starts_with("vk::") && !type.starts_with("Subpass"))
    dxil = dxilFormIn(compile(source, flags, driver::OutputKind::Listing));
  if (!type.starts_with("Feedback")) {
    flags += " -spirv -fspv-target-env=vulkan1.2";
    spirv = spirvFormIn(compile(source, flags, driver::OutputKind::Listing));
  }
  std::string reflection = compile(source, flags, driver::OutputKind::ReflectionJson);
  return fmt::format("| `{}` | {} | {} | {} |\n", type.str(),
                     reflection.empty() ? "?" : attributesIn(reflection), dxil, spirv);
}

} // namespace

TEST_CASE("the table of resource types in the docs is what the compiler does") {
  std::string table = "\n| HLSL | attributes | DXIL | SPIR-V |\n|---|---|---|---|\n";
  for (StringRef type : intrinsics::resourceTypeNames())
    table += rowFor(type);
  CHECK(table.find('?') == std::string::npos);

  StringRef path = HLSLC_DOCS "/resources.md", marker = "to rewrite this. -->\n";
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) {
    FAIL_CHECK("cannot read ", path.str());
    return;
  }
  auto [prose, documented] = (*file)->getBuffer().split(marker);
  if (!std::getenv("HLSLC_UPDATE_DOCS")) {
    CHECK(documented.str() == table);
    return;
  }
  CHECK(llvm::toString(llvm::writeToOutput(path, [&](llvm::raw_ostream &page) {
          page << prose << marker << table;
          return llvm::Error::success();
        })) == "");
}
