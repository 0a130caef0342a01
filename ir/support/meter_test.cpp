#include "ir/support/meter.h"

#include <doctest/doctest.h>

#include <deque>

namespace hlslc {
namespace {

TEST_CASE("the meter allows its limit and no more") {
  Meter meter;
  CHECK(meter.spend(Meter::MaxBytes - Meter::StepBytes));
  CHECK(meter.spendSteps(1));
  CHECK(meter.bytesLeft() == 0);
  CHECK(!meter.spend(1));
  CHECK(!meter.spend(0));
}

TEST_CASE("no amount wraps the meter round") {
  for (uint64_t amount : {UINT64_MAX, uint64_t(1) << 63, uint64_t(1) << 59}) {
    Meter bytes, steps;
    for (unsigned turn = 0; turn < 4; ++turn) {
      CHECK(!bytes.spend(amount));
      CHECK(!steps.spendSteps(amount));
    }
  }
}

TEST_CASE("an arena's memory is spent, and stays so once it is freed") {
  Meter meter;
  CHECK(meter.makeArena().Allocate<char>((1 << 20) + 1) != nullptr);
  CHECK(Meter::MaxBytes - meter.bytesLeft() > 1 << 20);
  CHECK(Meter::MaxBytes - meter.bytesLeft() < 2 << 20);
}

TEST_CASE("levels count while they live") {
  Meter meter;
  std::deque<Meter::Level> levels;
  while (!levels.emplace_back(meter).isTooDeep()) {
  }
  CHECK(levels.size() == Meter::MaxDepth + 1);
  levels.pop_back();
  CHECK(!levels.back().isTooDeep());
}

} // namespace
} // namespace hlslc
