#include "runtime-tests/conformance/junit.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace hlslc::runtime::conformance {
namespace {

std::string escaped(llvm::StringRef text) {
  // XML cannot hold control characters at all, nor bytes that are not UTF-8.
  std::string printable, result;
  for (char c : text)
    printable += llvm::isPrint(c) || c == '\n' ? c : '?';
  llvm::raw_string_ostream stream(result);
  llvm::printHTMLEscaped(printable, stream);
  return result;
}

} // namespace

std::string junitReport(llvm::ArrayRef<Outcome> outcomes) {
  const size_t failures =
      llvm::count_if(outcomes, [](const Outcome &outcome) { return outcome.hasFailed(); });
  std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                "<testsuite name=\"layout\" tests=\"{}\" failures=\"{}\">\n",
                                outcomes.size(), failures);
  for (const Outcome &outcome : outcomes) {
    xml += fmt::format("  <testcase classname=\"{}\" name=\"{}\">", escaped(outcome.group),
                       escaped(outcome.name));
    if (outcome.isSkipped)
      xml += fmt::format("<skipped message=\"{}\"/>", escaped(outcome.failure));
    if (outcome.hasFailed())
      xml +=
          fmt::format("<failure message=\"{}\">{}</failure>",
                      escaped(llvm::StringRef(outcome.failure).split('\n').first), escaped(outcome.failure));
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n";
}

} // namespace hlslc::runtime::conformance
