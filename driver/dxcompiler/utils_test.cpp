#include "driver/dxcompiler/test_client.h"

#include <cstring>

namespace hlslc::dxc {
namespace {

Ref<IDxcBlobEncoding> pinned(llvm::StringRef bytes, uint32_t codePage) {
  Ref<IDxcBlobEncoding> blob;
  REQUIRE(
      create<IDxcUtils>(UtilsClass)->CreateBlobFromPinned(bytes.data(), bytes.size(), codePage, Into(blob)) ==
      Status::Ok);
  return blob;
}

TEST_CASE("a UTF-8 blob is an IDxcBlobUtf8 if it has a terminator, which a copy is given") {
  CHECK(!query<IDxcBlobUtf8>(*pinned("abc", Utf8)));
  CHECK(!query<IDxcBlobUtf8>(*pinned({"abc", 4}, UnknownCodePage)));
  CHECK(query<IDxcBlobUtf8>(*pinned({"abc", 4}, Utf8))->GetStringLength() == 3);
  CHECK(pinned({"", 1}, Utf8)->GetBufferSize() == 0);
  CHECK(*query<IDxcBlobUtf8>(*pinned("", Utf8))->GetStringPointer() == 0);

  Ref<IDxcBlobEncoding> copy;
  create<IDxcUtils>(UtilsClass)->CreateBlob("\xEF\xBB\xBFxyz", 6, Utf8, Into(copy));
  CHECK(bytesOf(*query<IDxcBlobUtf8>(*copy)) == llvm::StringRef("xyz", 4));
}

TEST_CASE("text is converted by its stated encoding, or else by its byte order mark") {
  Ref<IDxcUtils> utils = create<IDxcUtils>(UtilsClass);
  Ref<IDxcBlobUtf8> text, again;
  Ref<IDxcBlobWide> wide;
  REQUIRE(utils->GetBlobAsUtf8(pinned({"\xFF\xFE\xE9\0!\0", 6}, UnknownCodePage).get(), Into(text)) ==
          Status::Ok);
  CHECK(llvm::StringRef(text->GetStringPointer()) == "\xC3\xA9!");
  REQUIRE(utils->GetBlobAsWide(text.get(), Into(wide)) == Status::Ok);
  CHECK(std::wstring(wide->GetStringPointer(), wide->GetStringLength()) == L"\u00E9!");
  utils->GetBlobAsUtf8(text.get(), Into(again));
  CHECK(again.get() == text.get());
}

TEST_CASE("a blob of a blob keeps it alive, and with no range is all of it") {
  Ref<IDxcUtils> utils = create<IDxcUtils>(UtilsClass);
  Ref<IDxcBlob> whole(ownedBlob("abcdef")), part;
  CHECK(utils->CreateBlobFromBlob(whole.get(), 4, 3, Into(part)) == Status::InvalidArgument);
  utils->CreateBlobFromBlob(whole.get(), 0, 0, Into(part));
  CHECK(bytesOf(*part) == "abcdef");
  utils->CreateBlobFromBlob(whole.get(), 2, 3, Into(part));
  whole.reset();
  CHECK(bytesOf(*part) == "cde");
}

TEST_CASE("MoveToBlob frees with the given allocator, or with COM's") {
  struct Allocator final : IMalloc {
    Status QueryInterface(const Guid &, void **) override { return Status::NoInterface; }
    unsigned long AddRef() override { return ++references; }
    unsigned long Release() override { return --references; }
    void *Alloc(size_t) override { return nullptr; }
    void *Realloc(void *, size_t) override { return nullptr; }
    void Free(void *memory) override { freed = memory; }
    unsigned long references = 0;
    void *freed = nullptr;
  } allocator;
  Ref<IDxcUtils> utils = create<IDxcUtils>(UtilsClass);
  char marked[] = "\xEF\xBB\xBFx";
  Ref<IDxcBlobEncoding> blob;
  REQUIRE(utils->MoveToBlob(marked, &allocator, 4, Utf8, Into(blob)) == Status::Ok);
  CHECK(!allocator.freed);
  REQUIRE(utils->MoveToBlob(std::memset(allocateForClient(2), 'a', 2), nullptr, 2, Utf8, Into(blob)) ==
          Status::Ok);
  CHECK(bytesOf(*blob) == "aa");
  CHECK(allocator.freed == static_cast<void *>(marked));
  CHECK(allocator.references == 0);
}

TEST_CASE("a stream reads a blob's text, and cannot be written") {
  Ref<IStream> stream;
  REQUIRE(create<IDxcUtils>(UtilsClass)
              ->CreateReadOnlyStreamFromBlob(pinned({"abcdef", 7}, Utf8).get(), Into(stream)) == Status::Ok);
  char read[4] = {};
  unsigned long size = 0;
  CHECK(stream->Seek(-2, /*from the end*/ 2, nullptr) == Status::Ok);
  CHECK(stream->Read(read, 3, &size) == Status::False);
  CHECK(llvm::StringRef(read, size) == "ef");
  CHECK(stream->Seek(-7, /*from here*/ 1, nullptr) == Status::Failed);
  CHECK(stream->Write(read, 1, &size) == Status::StreamAccessDenied);
  StreamStatistics statistics;
  stream->Stat(&statistics, 0);
  CHECK(statistics.size == 6);
}

} // namespace
} // namespace hlslc::dxc
