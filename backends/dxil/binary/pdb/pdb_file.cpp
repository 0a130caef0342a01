#include "backends/dxil/binary/pdb/pdb_file.h"

#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/DebugInfo/MSF/MSFBuilder.h>
#include <llvm/DebugInfo/MSF/MSFCommon.h>

#include <cstring>

namespace hlslc::dxil {

namespace {

constexpr llvm::StringRef Magic(llvm::msf::Magic, sizeof llvm::msf::Magic);
/// The streams between these two are for native code, and stay empty.
constexpr uint32_t IdentityStream = 1, ContainerStream = 5;
constexpr uint32_t DigestOffset = 12, DigestBytes = 16;

std::string identityStream(llvm::StringRef digest) {
  constexpr uint32_t VisualC70 = 20000404;
  ByteWriter out;
  out.words({VisualC70, /*time*/ 0, /*age*/ 1});
  out.text(digest);
  // A table of named streams that has room for one, and holds none.
  out.words({0, 0, 1, 0, 0, 0, 0});
  return std::move(out.bytes);
}

/// Fills the blocks that LLVM has laid out. Its own writer can only make a file on the disk.
class BlockWriter {
public:
  explicit BlockWriter(const llvm::msf::MSFLayout &layout)
      : layout(layout), blockSize(layout.SB->BlockSize), file(size_t(layout.SB->NumBlocks) * blockSize, 0) {}

  std::string write(llvm::ArrayRef<llvm::StringRef> streams) {
    std::memcpy(file.data(), layout.SB, sizeof *layout.SB);
    writeFreeBlockMap();
    ByteWriter directory, directoryBlocks;
    directory.word(streams.size());
    for (llvm::StringRef stream : streams)
      directory.word(stream.size());
    for (auto [stream, blocks] : llvm::zip_equal(streams, layout.StreamMap)) {
      scatter(stream, blocks);
      for (uint32_t block : blocks)
        directory.word(block);
    }
    scatter(directory.bytes, layout.DirectoryBlocks);
    for (uint32_t block : layout.DirectoryBlocks)
      directoryBlocks.word(block);
    scatter(directoryBlocks.bytes, layout.SB->BlockMapAddr);
    return std::move(file);
  }

private:
  void scatter(llvm::StringRef bytes, llvm::ArrayRef<llvm::support::ulittle32_t> blocks) {
    for (auto [index, block] : llvm::enumerate(blocks))
      llvm::copy(bytes.substr(index * blockSize, blockSize), &file[size_t(block) * blockSize]);
  }

  /// A bit for each block, set if it is free or past the end. The map has a block in every `blockSize` of
  /// them.
  void writeFreeBlockMap() {
    size_t count = layout.SB->NumBlocks, first = layout.SB->FreeBlockMapBlock;
    for (size_t block = first; block < count; block += blockSize)
      std::fill_n(&file[block * blockSize], blockSize, char(0xFF));
    for (size_t block = 0; block < count; ++block)
      if (size_t byte = block / 8; !layout.FreePageMap[block])
        file[(first + byte / blockSize * blockSize) * blockSize + byte % blockSize] &=
            char(~(1 << block % 8));
  }

  const llvm::msf::MSFLayout &layout;
  size_t blockSize;
  std::string file;
};

/// LLVM's reader refuses DXC's files, whose header counts too few blocks.
class BlockReader {
public:
  explicit BlockReader(llvm::StringRef file) : file(file) {}

  /// Null if the file is damaged, or lacks the stream.
  std::optional<std::string> stream(uint32_t wanted) {
    ByteReader header(file);
    header.seek(Magic.size());
    blockSize = header.word();
    header.text(8); // The map of free blocks, and the number of blocks.
    uint32_t directorySize = header.word();
    header.word();
    uint64_t directoryBlocks = header.word();
    if (header.overran() || !llvm::msf::isValidBlockSize(blockSize))
      return std::nullopt;
    header.seek(directoryBlocks * blockSize);
    std::optional<std::string> directory = gather(header, directorySize);
    if (!directory)
      return std::nullopt;

    ByteReader reader(*directory);
    uint64_t count = reader.word(), position = 1 + count;
    for (uint32_t index = 0; index < wanted; ++index)
      if (uint32_t size = reader.word(); size != UINT32_MAX) // That is a stream which was deleted.
        position += llvm::divideCeil(uint64_t(size), blockSize);
    uint32_t size = reader.word();
    reader.seek(4 * position);
    return wanted < count ? gather(reader, size) : std::nullopt;
  }

private:
  /// `size` bytes, from the blocks whose numbers `blocks` gives next.
  std::optional<std::string> gather(ByteReader &blocks, uint32_t size) const {
    if (size > file.size())
      return std::nullopt;
    std::string bytes;
    bytes.reserve(size);
    ByteReader reader(file);
    while (bytes.size() < size && !reader.overran()) {
      reader.seek(uint64_t(blocks.word()) * blockSize);
      bytes += reader.text(std::min<uint64_t>(blockSize, size - bytes.size()));
    }
    return blocks.overran() || reader.overran() ? std::nullopt : std::optional(std::move(bytes));
  }

  llvm::StringRef file;
  uint64_t blockSize = 0;
};

} // namespace

bool isPdb(llvm::StringRef bytes) { return bytes.starts_with(Magic); }

std::string writePdb(llvm::StringRef digest, llvm::StringRef container) {
  // One block lists those of the directory, which bounds a file at a sixteenth of its block size cubed.
  constexpr size_t MaxBytesForSmallBlocks = 4 << 20;
  llvm::BumpPtrAllocator arena;
  llvm::msf::MSFBuilder builder = llvm::cantFail(
      llvm::msf::MSFBuilder::create(arena, container.size() <= MaxBytesForSmallBlocks ? 512 : 4096));
  std::string identity = identityStream(digest);
  llvm::StringRef streams[ContainerStream + 1];
  streams[IdentityStream] = identity;
  streams[ContainerStream] = container;
  for (llvm::StringRef stream : streams)
    llvm::cantFail(builder.addStream(stream.size()));
  return BlockWriter(llvm::cantFail(builder.generateLayout())).write(streams);
}

llvm::Expected<PdbContents> readPdb(llvm::StringRef bytes) {
  if (!isPdb(bytes))
    return llvm::createStringError("not a PDB");
  BlockReader reader(bytes);
  std::optional<std::string> identity = reader.stream(IdentityStream),
                             container = reader.stream(ContainerStream);
  if (!identity || identity->size() < DigestOffset + DigestBytes || !container)
    return llvm::createStringError("the PDB is truncated or damaged");
  if (llvm::Error error = parseContainer(*container).takeError())
    return llvm::createStringError("the PDB holds no shader: " + llvm::toString(std::move(error)));
  return PdbContents{identity->substr(DigestOffset, DigestBytes), std::move(*container)};
}

llvm::Error unwrapPdb(llvm::StringRef &bytes, std::string &storage) {
  if (!isPdb(bytes))
    return llvm::Error::success();
  llvm::Expected<PdbContents> contents = readPdb(bytes);
  if (!contents)
    return contents.takeError();
  bytes = storage = std::move(contents->container);
  return llvm::Error::success();
}

} // namespace hlslc::dxil
