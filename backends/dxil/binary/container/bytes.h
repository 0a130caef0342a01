// Little-endian words in the parts of a container.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <string>

namespace hlslc::dxil {

class ByteWriter {
public:
  std::string bytes;

  uint32_t size() const { return bytes.size(); }
  void text(llvm::StringRef data) { bytes.append(data.begin(), data.end()); }
  void byte(uint32_t value) { bytes += char(value); }
  void word(uint32_t value) {
    bytes.append(4, 0);
    patch(size() - 4, value);
  }
  void words(llvm::ArrayRef<uint32_t> values) {
    for (uint32_t value : values)
      word(value);
  }
  void patch(uint32_t offset, uint32_t value) { llvm::support::endian::write32le(&bytes[offset], value); }
  void alignToWord() { bytes.append(-bytes.size() % 4, 0); }
};

/// A read past the end gives zeros, and is remembered.
class ByteReader {
public:
  explicit ByteReader(llvm::StringRef bytes) : bytes(bytes) {}

  bool overran() const { return hasOverrun; }
  uint64_t tell() const { return position; }
  void seek(uint64_t offset) { position = offset; }

  /// Whether `size` more bytes are there. Ask before allocating by a count from the file.
  bool has(uint64_t size) {
    hasOverrun |= position > bytes.size() || size > bytes.size() - position;
    return !hasOverrun;
  }
  llvm::StringRef text(uint64_t size) {
    if (!has(size))
      return "";
    position += size;
    return bytes.substr(position - size, size);
  }
  uint32_t word() { return has(4) ? llvm::support::endian::read32le(text(4).data()) : 0; }

private:
  llvm::StringRef bytes;
  uint64_t position = 0;
  bool hasOverrun = false;
};

} // namespace hlslc::dxil
