// A target that turns a one-thread compute shader into C. docs/plugins.md builds it step by step.
#include "backends/api/plugin_sdk.h"
#include "c_writer.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"

using namespace hlslc;

namespace {

constexpr TargetOption Options[] = {
    {"c-function", OptionForm::Joined, "NAME", "The name of the C function (default: shader)"},
};

class CTarget final : public Target {
public:
  const TargetDescription &description() const override {
    static const TargetDescription about{.name = "c",
                                         .summary = "A one-thread compute shader as C",
                                         .defaultRuleSet = "dx",
                                         .options = Options};
    return about;
  }

  std::vector<std::string> macros(const TargetRequest &) const override { return {"__c_target__"}; }

  TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) const override {
    if (module.options.stage != ir::Stage::Compute) {
      diagnostics.error({}, "the c target takes only compute shaders");
      return {};
    }
    const ir::EntryPoint &entry = module.entryPoints.front();
    if (entry.threadGroupSize != std::array<uint32_t, 3>{1, 1, 1})
      diagnostics.error(entry.loc, "the c target needs [numthreads(1, 1, 1)]");

    // The shared passes rewrite what C lacks, such as dot products, in terms of what it has.
    ir::expandOps(module, *entry.function, [](const ir::Prototype &wanted) { return canWrite(wanted.op); });
    ir::simplify(module, *entry.function, canWrite);

    std::string code =
        writeC(module, *entry.function, request.last("c-function").value_or("shader"), diagnostics);
    return {.binary = code, .listing = code};
  }
};

const CTarget target;

} // namespace

HLSLC_PLUGIN(target)
