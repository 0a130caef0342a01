#include "runtime-tests/harness/isolation.h"

#include <doctest/doctest.h>

#include <csignal>
#include <vector>

TEST_CASE("a test that dies fails alone") {
  std::vector<std::string> results;
  hlslc::runtime::runIsolated(
      4,
      [](size_t index) {
        if (index == 1)
          std::raise(SIGKILL);
        return std::string(index == 3 ? "wrong" : "");
      },
      [&](size_t, const std::string &result) { results.push_back(result); });
  CHECK(results == std::vector<std::string>{"", "crashed: Killed", "", "wrong"});
}
