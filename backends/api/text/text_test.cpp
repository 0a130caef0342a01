#include "backends/api/text/interface.h"
#include "backends/api/text/literals.h"
#include "backends/api/text/names.h"

#include <doctest/doctest.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cfloat>
#include <random>
#include <set>

using namespace hlslc;
using namespace hlslc::text;

TEST_CASE("names stay as they are unless they are reserved, taken or unspeakable") {
  const ReservedWords reserved("loop", "step", "gl_");
  Names module(reserved);
  CHECK(module.claim("color") == "color");
  CHECK(module.claim("color") == "color_1");
  CHECK(module.claim("color_1") == "color_1_1");
  CHECK(module.claim("loop") == "loop_1");
  CHECK(module.claim("step") == "step_1");
  CHECK(module.claim("gl_Position") == "xgl_Position");
  CHECK(module.claim("__a__b__") == "_a_b");
  CHECK(module.claim("math::Pair<int, 2>") == "math_Pair_int_2");
  CHECK(module.claim("2d") == "_2d");
  CHECK(module.claim("\xCF\x80") == "unnamed");

  Names function = Names::within(module), members = Names::ofMembers(reserved);
  CHECK(function.claim("color") == "color_2");
  CHECK(members.claim("step") == "step");
  CHECK(members.claim("loop") == "loop_1");
}

TEST_CASE("a float's digits are short, and read back through a double as the same bits") {
  ir::Module module;
  CHECK(floatDigits(module.float32(0.1f)) == "0.1");
  CHECK(floatDigits(module.float32(-0.0f)) == "-0.0");
  CHECK(floatDigits(module.float32(1e20f)) == "1e+20");
  CHECK(floatDigits(module.number(module.scalarType(ir::ScalarKind::F16), 0.1)) == "0.1");
  // 3.4028235e38, the shortest, is more than any float, which WGSL refuses.
  CHECK(std::stod(floatDigits(module.float32(FLT_MAX))) == FLT_MAX);
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const ir::Value *constant = module.constant(module.floatType(), random());
    if (isFiniteConstant(constant))
      CHECK(std::bit_cast<uint32_t>(static_cast<float>(std::stod(floatDigits(constant)))) == constant->bits);
  }
}

TEST_CASE("separated bindings never overlap, and the first in priority never moves") {
  std::mt19937 random(2);
  auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  for (int round = 0; round < 200; ++round) {
    std::vector<BindingWish> wishes(1 + below(12));
    for (BindingWish &wish : wishes)
      wish = {{below(8), below(2)}, 1 + below(3), 1 + below(3)};
    wishes.back().priority = 0;
    const std::vector<BindingWish> before = wishes;
    separateBindings(wishes);
    CHECK(wishes.back().binding.slot == before.back().binding.slot);
    std::set<std::pair<uint32_t, uint32_t>> taken;
    for (auto [wish, old] : llvm::zip_equal(wishes, before)) {
      CHECK(wish.binding.space == old.binding.space);
      for (uint32_t index = 0; index < wish.count; ++index)
        CHECK(taken.emplace(wish.binding.space, wish.binding.slot + index).second);
    }
  }
}
