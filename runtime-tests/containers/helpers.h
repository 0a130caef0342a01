#pragma once

#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "driver/compile.h"

#include <doctest/doctest.h>

namespace hlslc::test {

/// Runs the compiler on bytes in memory, and gives its object.
inline std::string run(llvm::StringRef input, std::vector<std::string> arguments) {
  driver::Result result =
      driver::compile({.arguments = std::move(arguments), .source = input, .alwaysWantObject = true});
  REQUIRE_MESSAGE(result.succeeded, result.messages);
  return result.find(driver::OutputKind::Object)->bytes;
}

inline std::string succeed(llvm::Expected<std::string> result) {
  REQUIRE(llvm::toString(result.takeError()) == "");
  return *result;
}

inline std::string faultOf(llvm::Expected<std::string> result) { return llvm::toString(result.takeError()); }

/// Empty if there is no such part.
inline std::string partOf(llvm::StringRef container, llvm::StringRef name) {
  return llvm::cantFail(dxil::parseContainer(container)).find(name).value_or("").str();
}

inline void checkContains(llvm::StringRef text, std::initializer_list<llvm::StringRef> fragments) {
  for (llvm::StringRef fragment : fragments)
    CHECK_MESSAGE(text.contains(fragment), fragment.str(), "\nis not in\n", text.str());
}

} // namespace hlslc::test
