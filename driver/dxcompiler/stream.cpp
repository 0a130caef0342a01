// A blob as a read-only stream.
#include "driver/dxcompiler/blobs.h"
#include "driver/dxcompiler/classes.h"

namespace hlslc::dxc {

namespace {

class Stream final : public Object<IStream> {
public:
  explicit Stream(IDxcBlob &source) : blob(share(&source)), bytes(bytesOf(source)) {
    if (Ref<IDxcBlobUtf8> text = query<IDxcBlobUtf8>(source))
      bytes = bytes.take_front(text->GetStringLength());
  }

  Status Read(void *into, unsigned long size, unsigned long *sizeRead) override {
    if (!into || !sizeRead)
      return Status::NullPointer;
    llvm::StringRef taken = bytes.substr(position, size);
    std::copy(taken.begin(), taken.end(), static_cast<char *>(into));
    position += taken.size();
    *sizeRead = taken.size();
    return taken.size() == size ? Status::Ok : Status::False;
  }
  Status Seek(int64_t distance, uint32_t origin, uint64_t *newPosition) override {
    const uint64_t origins[] = {0, position, bytes.size()};
    if (origin >= std::size(origins))
      return Status::StreamInvalidFunction;
    if (origins[origin] + distance > bytes.size())
      return Status::Failed;
    position = origins[origin] + distance;
    if (newPosition)
      *newPosition = position;
    return Status::Ok;
  }
  Status Stat(StreamStatistics *statistics, uint32_t) override {
    constexpr uint32_t StreamType = 2;
    if (!statistics)
      return Status::NullPointer;
    *statistics = {.type = StreamType, .size = bytes.size()};
    return Status::Ok;
  }

  Status Write(const void *, unsigned long, unsigned long *) override { return Status::StreamAccessDenied; }
  Status SetSize(uint64_t) override { return Status::StreamAccessDenied; }
  // DXC's stream has none of these either.
  Status CopyTo(IStream *, uint64_t, uint64_t *, uint64_t *) override { return Status::NotImplemented; }
  Status Commit(uint32_t) override { return Status::NotImplemented; }
  Status Revert() override { return Status::NotImplemented; }
  Status LockRegion(uint64_t, uint64_t, uint32_t) override { return Status::NotImplemented; }
  Status UnlockRegion(uint64_t, uint64_t, uint32_t) override { return Status::NotImplemented; }
  Status Clone(IStream **copy) override { return refuse(copy, Status::NotImplemented); }

private:
  Ref<IDxcBlob> blob;
  llvm::StringRef bytes;
  uint64_t position = 0;
};

} // namespace

IStream *createStream(IDxcBlob &blob) { return new Stream(blob); }

} // namespace hlslc::dxc
