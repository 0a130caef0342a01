#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/pdb/debug_summary.h"
#include "backends/dxil/binary/pdb/pdb_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/DebugInfo/MSF/MSFCommon.h>

#include <doctest/doctest.h>

#include <random>

namespace hlslc::dxil {
namespace {

constexpr llvm::StringLiteral Digest = "0123456789abcdef";

Sources someSources() {
  return {{{"caf\xC3\xA9.hlsl", "#include \"a.h\"\r\n"}, {"./a.h", ""}, {"/b.h", std::string(3001, 'b')}},
          pairFlags({"/T", "ps_6_0", "-Eshade", "-I", "/usr/include", "-D", "A=-1", "-DB", "-Zi", "-HV",
                     "2018", "-Wno-conversion", "-opt-select", "a", "b"})};
}

std::string describe(const Sources &sources) {
  std::string text;
  for (const SourceText &file : sources.files)
    text += file.name + ": " + file.text + "\n";
  for (const SourceFlag &flag : sources.flags)
    text += "(" + flag.name + " " + flag.value + ")";
  return text;
}

TEST_CASE("a command line is paired into flags and their values") {
  CHECK(describe({.flags = someSources().flags}) ==
        "(T ps_6_0)(E shade)(I /usr/include)(D A=-1)(D B)(Zi )(HV 2018)"
        "(Wno-conversion )(opt-select a)( b)");
}

TEST_CASE("sources come back from a SRCI part and from metadata") {
  const Sources sources = someSources();
  for (bool compresses : {false, true})
    CHECK(describe(llvm::cantFail(readSourceInfo(sourceInfoPart(sources, compresses)))) == describe(sources));
  CHECK(sourceInfoPart(sources, true).size() < sourceInfoPart(sources, false).size() / 4);
  Module module;
  writeSourceMetadata(module, sources);
  CHECK(describe(readSourceMetadata(module)) == describe(sources));
  writeSourceMetadata(module, {});
  CHECK(describe(readSourceMetadata(module)).empty());
}

TEST_CASE("a PDB of any size has a sound header, and gives its container back") {
  std::mt19937 random(1);
  // The larger ones pass a block of the free map, a block of the directory, and the limit of small blocks.
  for (size_t size : {0, 467, 468, 469, 70'000, 300'000, 9'000'000}) {
    std::string bytes(size, 0);
    for (size_t index = 0; index < size; index += 101)
      bytes[index] = char(random());
    std::string container = writeContainer({{{"PRIV", bytes}}}), file = writePdb(Digest, container);
    const auto &header = *reinterpret_cast<const llvm::msf::SuperBlock *>(file.data());
    CHECK(llvm::toString(llvm::msf::validateSuperBlock(header)) == "");
    CHECK(size_t(header.NumBlocks) * header.BlockSize == file.size());
    PdbContents contents = llvm::cantFail(readPdb(file));
    CHECK(contents.digest == Digest);
    CHECK((contents.container == container));
  }
}

TEST_CASE("a PDB that is cut short or has a changed byte is read, or refused with a message") {
  std::mt19937 random(2);
  for (bool compresses : {false, true}) {
    const std::string file =
        writePdb(Digest, writeContainer({{{"SRCI", sourceInfoPart(someSources(), compresses)},
                                          {"ILDN", debugNamePart("a.pdb")}}}));
    CHECK(llvm::cantFail(readDebugSummary(file)).name == "a.pdb");
    CHECK(llvm::toString(readDebugSummary(file.substr(0, 2000)).takeError()) ==
          "the PDB is truncated or damaged");
    unsigned refused = 0;
    for (unsigned round = 0; round < 3000; ++round) {
      std::string changed = file;
      changed[random() % changed.size()] = char(random());
      refused += !llvm::toString(readDebugSummary(changed).takeError()).empty();
    }
    CHECK(refused > 30);
  }
}

} // namespace
} // namespace hlslc::dxil
