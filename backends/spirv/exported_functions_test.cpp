// An exported function may be called from any stage. Case files cannot show this, as they run on Vulkan.

#include "backends/spirv/target.h"
#include "ir/core/builder.h"

#include <doctest/doctest.h>

using namespace hlslc;
using namespace hlslc::ir;

namespace {

/// The validated listing of a library whose one function runs `op`, and returns its result.
std::string exportedListing(Op op, uint32_t imm = 0) {
  Module module;
  module.options.stage = Stage::Library;
  Function *function = module.createFunction("exported", module.voidType(), {});
  function->isExported = true;
  Builder builder(module);
  builder.appendTo(function->body);
  Value *result = builder.op(op, {}, imm);
  function->returnType = result->type;
  builder.terminate(Op::Return, result->type->isVoid() ? Values() : Values{result});

  Diagnostics diagnostics;
  TargetRequest request{
      .options = {{"fspv-target-env", "universal1.5"}}, .wantListing = true, .validate = true};
  std::string listing = spirv::target().compile(module, request, diagnostics).listing;
  CHECK_FALSE(diagnostics.hasErrors());
  return listing;
}

bool contains(llvm::StringRef listing, llvm::StringRef text) { return listing.contains(text); }

} // namespace

TEST_CASE("an exported function's barrier orders groupshared memory") {
  CHECK(contains(exportedListing(Op::Barrier, BarrierSyncGroup | BarrierWorkgroupMemory),
                 "OpControlBarrier %uint_2 %uint_2 %uint_264"));
}

TEST_CASE("an exported function may run on a helper lane") {
  CHECK(contains(exportedListing(Op::IsHelperLane), "BuiltIn HelperInvocation"));
}

TEST_CASE("an exported function declares the ray tracing that it uses") {
  CHECK(contains(exportedListing(Op::RayTCurrent), "OpCapability RayTracingKHR"));
}
