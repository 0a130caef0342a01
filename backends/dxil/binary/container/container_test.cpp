#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/program.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

using namespace hlslc::dxil;

namespace {

std::string sample() { return writeContainer({{{"AAAA", "12345678"}, {"BBBB", "abcd"}}}); }

std::string withWord(std::string bytes, size_t offset, uint32_t word) {
  llvm::support::endian::write32le(&bytes[offset], word);
  return bytes;
}

std::string faultOf(llvm::StringRef bytes) { return llvm::toString(readProgram(bytes).takeError()); }

std::string digestOfPartWith(size_t size) {
  return llvm::toHex(writeContainer({{{"PRIV", std::string(size, 'x')}}}).substr(4, 16), true);
}

} // namespace

TEST_CASE("parts are read back, replaced in place, and added before private data") {
  std::string bytes = sample();
  Container container = llvm::cantFail(parseContainer(bytes));
  CHECK(container.find("BBBB") == "abcd");
  container.set("PRIV", "p");
  container.set("CCCC", "cccc");
  container.set("AAAA", "new!");
  container.remove("BBBB");
  std::string order;
  for (const Part &part : container.parts)
    order += (part.name + part.bytes).str();
  CHECK(order == "AAAAnew!CCCCccccPRIVp");
}

TEST_CASE("the digest is the one that Microsoft's validator gives") {
  // The padding takes one block, or two.
  CHECK(digestOfPartWith(28) == "29cf79075237a321d320bc9458a82808");
  CHECK(digestOfPartWith(32) == "833980ca4c7556f828f1c94ee7e661e2");
  CHECK(digestOfPartWith(104) == "b82821f624edff74f1d741afcf69d946");
  CHECK(isSigned(sample()));
  CHECK(!isSigned(withWord(sample(), 48, 0)));
}

TEST_CASE("a damaged container's error says what is wrong") {
  CHECK(faultOf("float4 main();") == "neither a DXIL container nor a DXIL module");
  CHECK(faultOf(sample()) == "the container has no DXIL part");
  CHECK(faultOf(sample().substr(0, 20)) == "the container is truncated: its header is incomplete");
  CHECK(faultOf(sample().substr(0, 60)) ==
        "the container is truncated: its header says 68 bytes, but it has 60");
  CHECK(faultOf(withWord(sample(), 28, ~0U)) ==
        "the container's table of 4294967295 parts does not fit in it");
  CHECK(faultOf(withWord(sample(), 36, 9000)) == "part 1 of the container has a wrong offset, 9000");
  CHECK(faultOf(withWord(sample(), 60, ~0U)) ==
        "part BBBB has a wrong size: its 4294967295 bytes run past the end of the container");
  CHECK(faultOf(withWord(sample(), 44, 12)) ==
        "part BBBB of the container starts inside what comes before it: a size or an offset is wrong");
  CHECK(faultOf(writeContainer({{{"DXIL", "1234"}}})) ==
        "the DXIL part is damaged: it has no program header");
}
