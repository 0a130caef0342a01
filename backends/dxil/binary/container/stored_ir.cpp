// Microsoft's validator refuses a part or named metadata that it does not know, and drivers read the DXIL
// part. But every reader of STAT and ILDB stops at the size in the program's header, so the IR follows that.
#include "backends/dxil/binary/container/stored_ir.h"

#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/container/parts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace hlslc::dxil {
namespace {

constexpr llvm::StringLiteral Magic = "HLIR";
constexpr uint32_t FormatVersion = 1;

uint32_t checksum(llvm::StringRef bytes) {
  return uint32_t(llvm::xxh3_64bits(llvm::arrayRefFromStringRef(bytes)));
}

uint32_t profileOf(const Container &container) {
  return ByteReader(container.find("DXIL").value_or("")).word();
}

/// The checksums of the code and the subobjects show whether a tool has changed them since.
std::string encode(const Container &container, llvm::StringRef before, llvm::StringRef text) {
  ByteWriter out;
  out.text(before);
  out.text(Magic);
  out.words({FormatVersion, checksum(container.find("DXIL").value_or("")),
             checksum(container.find("RDAT").value_or("")), checksum(text), uint32_t(text.size())});
  out.text(text);
  out.alignToWord();
  return std::move(out.bytes);
}

llvm::Expected<std::string> decode(const Container &container, llvm::StringRef bytes) {
  ByteReader reader(bytes.drop_front(Magic.size()));
  if (uint32_t version = reader.word(); version > FormatVersion)
    return llvm::createStringError(
        "a later release of hlslc made it; link it with that one, or compile it again");
  const uint32_t code = reader.word(), data = reader.word(), sum = reader.word();
  llvm::StringRef text = reader.text(reader.word());
  if (reader.overran() || checksum(text) != sum)
    return llvm::createStringError("the IR in it is damaged; compile it again");
  if (code != checksum(container.find("DXIL").value_or("")) ||
      data != checksum(container.find("RDAT").value_or("")))
    return llvm::createStringError(
        "a tool has changed it since it was compiled; link first, and change the result");
  return text.str();
}

} // namespace

llvm::StringRef withoutStoredIr(llvm::StringRef part) {
  ByteReader header(part);
  header.word();
  llvm::StringRef program = part.take_front(uint64_t{header.word()} * 4);
  return part.drop_front(program.size()).starts_with(Magic) ? program : part;
}

std::string withStoredIr(llvm::StringRef library, const StoredIr &ir) {
  Container container = llvm::cantFail(parseContainer(library));
  std::string plain, debug;
  if (profileOf(container) == encodeTarget(ShaderKind::Library, LinkingModel))
    container.set(Magic, plain = encode(container, "", ir.plain));
  else if (std::optional<llvm::StringRef> reflection = container.find("STAT"))
    container.set("STAT", plain = encode(container, *reflection, ir.plain));
  if (std::optional<llvm::StringRef> program = container.find("ILDB"); program && !ir.withDebugInfo.empty())
    container.set("ILDB", debug = encode(container, *program, ir.withDebugInfo));
  return writeContainer(container);
}

llvm::Expected<std::string> readStoredIr(llvm::StringRef library) {
  llvm::Expected<Container> container = parseContainer(library);
  if (!container)
    return container.takeError();
  if (!container->find("DXIL") || ShaderKind(profileOf(*container) >> 16) != ShaderKind::Library)
    return llvm::createStringError("it is not a library; compile it with -T lib_6_x");
  for (llvm::StringRef name : {llvm::StringRef("ILDB"), llvm::StringRef(Magic), llvm::StringRef("STAT")}) {
    llvm::StringRef part = container->find(name).value_or("");
    llvm::StringRef stored = name == Magic ? part : part.drop_front(withoutStoredIr(part).size());
    if (stored.starts_with(Magic))
      return decode(*container, stored);
  }
  return llvm::createStringError(
      container->find("STAT")
          ? "it holds no IR, so DXC, an assembler or an earlier hlslc made it; compile it with this hlslc"
          : "it holds no IR, which -Qstrip_reflect removes; compile it with hlslc, without that flag or as "
            "lib_6_x");
}

} // namespace hlslc::dxil
