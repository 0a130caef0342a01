#include "backends/dxil/binary/container/container.h"

#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container_tools.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <bit>

namespace hlslc::dxil {

namespace {

constexpr llvm::StringLiteral Magic = "DXBC";
constexpr uint32_t DigestOffset = 4, SignedOffset = 20, SizeOffset = 24, HeaderSize = 32;

using Digest = std::array<uint32_t, 4>;

/// MD5's compression function (RFC 1321). llvm::MD5 has it too, but only behind the standard padding.
void compress(Digest &state, const char *block) {
  static constexpr uint32_t Sines[64] = {
      0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
      0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
      0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
      0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
      0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
      0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
      0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
      0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
  static constexpr int Shifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  auto [a, b, c, d] = state;
#pragma GCC unroll 64
  for (size_t i = 0; i < 64; ++i) {
    size_t round = i / 16;
    // Each step waits for `b` alone, so that comes as late as it can.
    uint32_t mixed = round == 0   ? d ^ (b & (c ^ d))
                     : round == 1 ? (c & ~d) + (b & d)
                     : round == 2 ? b ^ (c ^ d)
                                  : c ^ (b | ~d);
    size_t word = (round == 0 ? i : round == 1 ? 5 * i + 1 : round == 2 ? 3 * i + 5 : 7 * i) % 16;
    mixed += a + Sines[i] + llvm::support::endian::read32le(block + 4 * word);
    a = d;
    d = c;
    c = b;
    b += std::rotl(mixed, Shifts[round][i % 4]);
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

/// MD5 with a padding of its own: the last block starts with the length in bits and ends with twice the
/// length in bytes, plus one.
std::string digestOf(llvm::StringRef container) {
  llvm::StringRef data = container.drop_front(SignedOffset);
  auto size = uint32_t(data.size());
  Digest state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (; data.size() >= 64; data = data.drop_front(64))
    compress(state, data.data());
  std::string rest = data.str() + '\x80';
  if (data.size() >= 56) {
    rest.resize(64);
    compress(state, rest.data());
    rest.clear();
  }
  rest.resize(56);
  ByteWriter last, result;
  last.word(size << 3);
  last.text(rest);
  last.word(size << 1 | 1);
  compress(state, last.bytes.data());
  result.words(state);
  return result.bytes;
}

} // namespace

bool isContainer(llvm::StringRef bytes) { return bytes.starts_with(Magic); }

std::optional<llvm::StringRef> Container::find(llvm::StringRef name) const {
  const auto *found = llvm::find_if(parts, [&](const Part &part) { return part.name == name; });
  return found == parts.end() ? std::nullopt : std::optional(found->bytes);
}

void Container::remove(llvm::StringRef name) {
  llvm::erase_if(parts, [&](const Part &part) { return part.name == name; });
}

void Container::set(llvm::StringRef name, llvm::StringRef bytes) {
  for (Part &part : parts)
    if (part.name == name) {
      part.bytes = bytes;
      return;
    }
  // Private data may have any length, so it stays last.
  parts.insert(llvm::find_if(parts, [](const Part &part) { return part.name == "PRIV"; }), {name, bytes});
}

llvm::Expected<Container> parseContainer(llvm::StringRef bytes) {
  if (!isContainer(bytes))
    return llvm::createStringError("not a DXIL container: it does not start with 'DXBC'");
  if (bytes.size() < HeaderSize)
    return llvm::createStringError("the container is truncated: its header is incomplete");
  ByteReader header(bytes);
  header.seek(SizeOffset);
  uint32_t size = header.word(), count = header.word();
  if (size > bytes.size())
    return llvm::createStringError("the container is truncated: its header says %u bytes, but it has %zu",
                                   size, bytes.size());
  uint64_t end = HeaderSize + uint64_t(count) * 4;
  if (end > size)
    return llvm::createStringError("the container's table of %u parts does not fit in it", count);

  Container container;
  for (uint32_t index = 0; index < count; ++index) {
    ByteReader reader(bytes.take_front(size));
    uint32_t offset = header.word();
    reader.seek(offset);
    llvm::StringRef name = reader.text(4);
    uint32_t partSize = reader.word();
    if (reader.overran() || !llvm::all_of(name, llvm::isPrint))
      return llvm::createStringError("part %u of the container has a wrong offset, %u", index, offset);
    if (offset < end)
      return llvm::createStringError(
          "part %s of the container starts inside what comes before it: a size or an offset is wrong",
          name.str().c_str());
    container.parts.push_back({name, reader.text(partSize)});
    if (reader.overran())
      return llvm::createStringError(
          "part %s has a wrong size: its %u bytes run past the end of the container", name.str().c_str(),
          partSize);
    end = reader.tell();
  }
  return container;
}

std::string writeUnsignedContainer(const Container &container) {
  ByteWriter out;
  uint32_t offset = HeaderSize + 4 * container.parts.size();
  out.text(Magic);
  out.words({0, 0, 0, 0, /*version 1.0*/ 1, /*size*/ 0, uint32_t(container.parts.size())});
  for (const Part &part : container.parts) {
    out.word(offset);
    offset += 8 + part.bytes.size();
  }
  out.bytes.reserve(offset);
  for (const Part &part : container.parts) {
    out.text(part.name);
    out.word(part.bytes.size());
    out.text(part.bytes);
  }
  out.patch(SizeOffset, out.size());
  return std::move(out.bytes);
}

std::string writeContainer(const Container &container) {
  std::string bytes = writeUnsignedContainer(container);
  bytes.replace(DigestOffset, sizeof(Digest), digestOf(bytes));
  return bytes;
}

bool isSigned(llvm::StringRef bytes) {
  return bytes.size() >= HeaderSize && bytes.substr(DigestOffset, sizeof(Digest)) == digestOf(bytes);
}

llvm::Expected<llvm::StringRef> bitcodeOfPart(const Part &part) {
  constexpr uint32_t BitcodeHeaderOffset = 8;
  ByteReader reader(part.bytes);
  reader.seek(BitcodeHeaderOffset);
  bool hasMagic = reader.text(4) == "DXIL";
  reader.word(); // The version.
  uint64_t offset = reader.word(), size = reader.word();
  reader.seek(BitcodeHeaderOffset + offset);
  llvm::StringRef bitcode = reader.text(size);
  if (!hasMagic || reader.overran())
    return llvm::createStringError("the %s part is damaged: %s", part.name.str().c_str(),
                                   hasMagic ? "its bitcode has a wrong offset or size"
                                            : "it has no program header");
  return bitcode;
}

} // namespace hlslc::dxil
