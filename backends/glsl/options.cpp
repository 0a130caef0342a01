#include "backends/glsl/options.h"

#include "backends/api/text/interface.h"

#include <fmt/core.h>
#include <llvm/ADT/StringSwitch.h>

namespace hlslc::glsl {
namespace {

constexpr TargetOption OptionTable[] = {
    {"glsl-version", OptionForm::Separate, "VERSION", "450 (the default), 460, 300es, 310es or 320es"},
    {"glsl-binding", OptionForm::Separate, "NAME=N",
     "The binding of a resource, of BUFFER+counter, or of the combined sampler TEXTURE+SAMPLER"},
    text::ImageFormatOption,
    {"glsl-flip-y", OptionForm::Flag, "", "Negate the position's y, so that row 0 of a target is its top"},
    {"glsl-remap-z", OptionForm::Flag, "", "Move the position's z from [0, w] to OpenGL's [-w, w]"},
    {"glsl-dx-position-w", OptionForm::Flag, "", "A pixel shader's SV_Position.w is w, and not 1 / w"},
    {"fvk-invert-y", OptionForm::Flag, "", "Negate SV_Position.y in vertex, domain and geometry shaders"},
    {"fvk-use-dx-position-w", OptionForm::Flag, "", "The same as -glsl-dx-position-w"},
    {"fvk-support-nonzero-base-vertex", OptionForm::Flag, "", "Subtract the base vertex from SV_VertexID"},
    text::LocationOrderOption,
    {"glsl-partitioning", OptionForm::Separate, "NAME",
     "For a domain shader, its hull shader's [partitioning]"},
    {"glsl-output-topology", OptionForm::Separate, "NAME",
     "For a domain shader, its hull shader's [outputtopology]"},
    {"glsl-views", OptionForm::Separate, "COUNT", "The views that SV_ViewID counts (default: 2)"},
};

constexpr uint32_t MaxBinding = 65535, MaxViews = 32;

} // namespace

std::string Version::name() const {
  return fmt::format("{} {}.{:02}", isEs ? "ESSL" : "GLSL", number / 100, number % 100);
}

llvm::ArrayRef<TargetOption> optionTable() { return OptionTable; }

std::optional<Version> findVersion(const TargetRequest &request) {
  return llvm::StringSwitch<std::optional<Version>>(request.last("glsl-version").value_or("450"))
      .Case("450", Version{450})
      .Case("460", Version{460})
      .Case("300es", Version{300, true})
      .Case("310es", Version{310, true})
      .Case("320es", Version{320, true})
      .Default(std::nullopt);
}

std::optional<Options> parseOptions(const TargetRequest &request, ir::Diagnostics &diagnostics) {
  Options options{.version = findVersion(request).value_or(Version()),
                  .flipsY = request.has("glsl-flip-y"),
                  .invertsY = request.has("fvk-invert-y"),
                  .remapsZ = request.has("glsl-remap-z"),
                  .dxPositionW = request.has("glsl-dx-position-w") || request.has("fvk-use-dx-position-w"),
                  .subtractsBaseVertex = request.has("fvk-support-nonzero-base-vertex")};
  for (const OptionValue &option : request.options) {
    const llvm::StringRef value = option.value;
    auto expect = [&](bool holds, llvm::StringRef wanted) {
      if (!holds)
        diagnostics.error({}, fmt::format("-{} takes {}, not '{}'", option.name, wanted.str(), option.value));
    };
    // The position, from 1, among the comma-separated `choices`.
    auto choice = [&](llvm::StringRef choices) {
      const auto position = ir::listPosition(choices, value);
      expect(position.has_value(), "one of " + choices.str());
      return position ? *position + 1 : 0;
    };
    if (option.name == "glsl-version") {
      choice("450, 460, 300es, 310es, 320es");
    } else if (option.name == "glsl-partitioning") {
      options.partitioning =
          static_cast<ir::TessPartitioning>(choice("integer, pow2, fractional_odd, fractional_even"));
    } else if (option.name == "glsl-output-topology") {
      options.tessOutput = static_cast<ir::TessOutput>(choice("point, line, triangle_cw, triangle_ccw"));
    } else if (option.name == "glsl-views") {
      expect(!value.getAsInteger(10, options.views) && options.views >= 1 && options.views <= MaxViews,
             fmt::format("a count from 1 to {}", MaxViews));
    } else if (option.name == "glsl-binding") {
      const auto [name, number] = value.rsplit('=');
      uint32_t slot = 0;
      expect(!name.empty() && !number.getAsInteger(10, slot) && slot <= MaxBinding,
             fmt::format("NAME=N, with N at most {}", MaxBinding));
      options.bindings.push_back({name.str(), slot});
    }
  }
  return diagnostics.hasErrors() ? std::nullopt : std::optional(std::move(options));
}

} // namespace hlslc::glsl
