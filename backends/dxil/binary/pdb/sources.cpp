#include "backends/dxil/binary/pdb/sources.h"

#include "backends/dxil/binary/container/bytes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <zlib.h>

namespace hlslc::dxil {

namespace {

enum class Section : uint16_t { Contents, Names, Flags };
constexpr uint32_t SectionCount = 3, HeaderBytes = 8, ZlibCompression = 1;
/// Of an entry for a file's name, and of one for its text.
constexpr uint32_t NameHeaderBytes = 16, TextHeaderBytes = 12;

/// DXC's flags whose value may be part of their word, or start as a flag does.
constexpr llvm::StringLiteral FlagsWithValues =
    "D I T E Fo Fe Fd Fi Fre Frs Fsh MF denorm setrootsignature setprivate force-rootsig-ver "
    "force_rootsig_ver import-binding-table";

bool isFlag(llvm::StringRef word) { return word.size() > 1 && (word[0] == '-' || word[0] == '/'); }

/// Its size, the other words of its header, and a terminated text.
void appendEntry(ByteWriter &out, llvm::ArrayRef<uint32_t> sizes, llvm::StringRef text) {
  size_t padding = 4 - text.size() % 4;
  out.words({uint32_t(8 + 4 * sizes.size() + text.size() + padding), /*flags*/ 0});
  out.words(sizes);
  out.text(text);
  out.bytes.append(padding, 0);
}

std::string namesSection(const Sources &sources) {
  ByteWriter entries, out;
  for (const SourceText &file : sources.files)
    appendEntry(entries, {uint32_t(file.name.size() + 1), uint32_t(file.text.size() + 1)}, file.name);
  out.words({/*flags*/ 0, uint32_t(sources.files.size())});
  // The format has only 16 bits for this.
  uint32_t size = std::min<uint32_t>(entries.size(), UINT16_MAX);
  out.byte(size);
  out.byte(size >> 8);
  return out.bytes + entries.bytes;
}

std::string contentsSection(const Sources &sources, bool compresses) {
  ByteWriter entries, out;
  for (const SourceText &file : sources.files)
    appendEntry(entries, uint32_t(file.text.size() + 1), file.text);
  std::string packed(compresses ? compressBound(entries.size()) : 0, 0);
  uLongf packedSize = packed.size();
  compresses = compresses && compress2(reinterpret_cast<Bytef *>(packed.data()), &packedSize,
                                       llvm::arrayRefFromStringRef(entries.bytes).data(), entries.size(),
                                       Z_BEST_SPEED) == Z_OK;
  llvm::StringRef stored = compresses ? llvm::StringRef(packed).take_front(packedSize) : entries.bytes;
  out.words({0, compresses ? ZlibCompression << 16 : 0, uint32_t(stored.size()), entries.size(),
             uint32_t(sources.files.size())});
  out.text(stored);
  return std::move(out.bytes);
}

std::string flagsSection(const Sources &sources) {
  std::string pairs;
  for (const SourceFlag &flag : sources.flags)
    pairs += flag.name + '\0' + flag.value + '\0';
  ByteWriter out;
  out.words({/*flags*/ 0, uint32_t(pairs.size()), uint32_t(sources.flags.size())});
  return out.bytes + pairs;
}

/// Reads a text into each of `count` files. Like the readers below, it returns whether the bytes were sound.
bool readEntries(llvm::StringRef entries, uint32_t count, uint32_t headerBytes,
                 std::vector<SourceText> &files, std::string SourceText::*field) {
  if (count > entries.size() / headerBytes || (!files.empty() && files.size() != count))
    return false;
  files.resize(count);
  ByteReader reader(entries);
  for (SourceText &file : files) {
    uint64_t start = reader.tell(), size = reader.word();
    reader.word();
    uint64_t textSize = reader.word();
    if (headerBytes + textSize > size)
      return false;
    reader.seek(start + headerBytes);
    file.*field = reader.text(textSize).rtrim('\0');
    reader.seek(start + size);
  }
  return !reader.overran();
}

bool readNames(llvm::StringRef section, Sources &sources) {
  ByteReader reader(section);
  reader.word();
  uint32_t count = reader.word();
  return !reader.overran() && readEntries(section.substr(reader.tell() + 2), count, NameHeaderBytes,
                                          sources.files, &SourceText::name);
}

bool readContents(llvm::StringRef section, Sources &sources) {
  constexpr uint64_t MaxZlibRatio = 1032;
  ByteReader reader(section);
  reader.word();
  bool isCompressed = reader.word() >> 16 == ZlibCompression;
  uint32_t storedSize = reader.word(), size = reader.word(), count = reader.word();
  llvm::StringRef entries = reader.text(storedSize);
  if (reader.overran() || size > storedSize * MaxZlibRatio)
    return false;
  std::string unpacked(isCompressed ? size : 0, 0);
  if (uLongf unpackedSize = size; isCompressed) {
    if (uncompress(reinterpret_cast<Bytef *>(unpacked.data()), &unpackedSize, entries.bytes_begin(),
                   entries.size()) != Z_OK)
      return false;
    entries = unpacked;
  }
  return readEntries(entries, count, TextHeaderBytes, sources.files, &SourceText::text);
}

void addFlag(std::vector<SourceFlag> &flags, llvm::StringRef name, llvm::StringRef value) {
  // Older versions of DXC gave the input this name, and parted -W from its warning.
  if (name == "W" || name.ends_with("="))
    flags.push_back({(name + value).str(), ""});
  else if (!value.empty() || (!name.empty() && name != "D"))
    flags.push_back({name == "<input>" ? "" : name.str(), value.str()});
}

bool readFlags(llvm::StringRef section, Sources &sources) {
  ByteReader reader(section);
  reader.word();
  uint32_t size = reader.word();
  reader.word();
  for (llvm::StringRef rest = reader.text(size), name, value; !rest.empty();) {
    std::tie(name, rest) = rest.split('\0');
    std::tie(value, rest) = rest.split('\0');
    addFlag(sources.flags, name, value);
  }
  return !reader.overran();
}

/// The strings of each node. DXC 1.2 and earlier had other names.
std::vector<std::vector<std::string>> stringsOf(const Module &module, llvm::StringRef name) {
  std::vector<std::vector<std::string>> nodes;
  for (llvm::StringRef prefix : {"dx.source.", "llvm.dbg."})
    if (const NamedMetadata *named = module.findNamedMetadata((prefix + name).str()))
      for (const Metadata *node : named->operands) {
        nodes.emplace_back();
        for (const Metadata *operand : node->operands)
          nodes.back().emplace_back(operand ? operand->string : "");
      }
  return nodes;
}

} // namespace

std::vector<std::string> Sources::words() const {
  std::vector<std::string> all;
  for (const SourceFlag &flag : flags) {
    // A flag that needs a value must not take the next word for it.
    if (flag.value.empty() && llvm::is_contained(llvm::split(FlagsWithValues, ' '), flag.name))
      continue;
    if (!flag.name.empty())
      all.push_back("-" + flag.name);
    if (!flag.value.empty())
      all.push_back(flag.value);
  }
  return all;
}

llvm::StringRef Sources::valueOf(llvm::StringRef flag) const {
  for (const SourceFlag &given : llvm::reverse(flags))
    if (given.name == flag)
      return given.value;
  return "";
}

std::vector<SourceFlag> pairFlags(llvm::ArrayRef<std::string> words) {
  std::vector<SourceFlag> flags;
  while (!words.empty()) {
    llvm::StringRef word = words.consume_front();
    if (!isFlag(word)) {
      addFlag(flags, "", word);
      continue;
    }
    llvm::StringRef name = word.drop_front(), value;
    bool needsValue = false;
    for (llvm::StringRef known : llvm::split(FlagsWithValues, ' '))
      if (!needsValue && name.starts_with(known)) {
        needsValue = true;
        value = name.drop_front(known.size());
        name = known;
      }
    if (value.empty() && !words.empty() && (needsValue || !isFlag(words.front())))
      value = words.consume_front();
    addFlag(flags, name, value);
  }
  return flags;
}

std::string sourceInfoPart(const Sources &sources, bool compresses) {
  ByteWriter out;
  out.words({/*size*/ 0, SectionCount << 16});
  auto add = [&](Section section, llvm::StringRef bytes) {
    out.words({uint32_t(llvm::alignTo(HeaderBytes + bytes.size(), 4)), uint32_t(section) << 16});
    out.text(bytes);
    out.alignToWord();
  };
  add(Section::Names, namesSection(sources));
  add(Section::Contents, contentsSection(sources, compresses));
  add(Section::Flags, flagsSection(sources));
  out.patch(0, out.size());
  return std::move(out.bytes);
}

llvm::Expected<Sources> readSourceInfo(llvm::StringRef part) {
  Sources sources;
  ByteReader reader(part);
  reader.word();
  bool isSound = true;
  for (uint32_t count = reader.word() >> 16; count != 0 && isSound && !reader.overran(); --count) {
    uint32_t size = reader.word();
    auto section = Section(reader.word() >> 16);
    llvm::StringRef bytes = reader.text(size - HeaderBytes);
    if (section == Section::Names)
      isSound = readNames(bytes, sources);
    else if (section == Section::Contents)
      isSound = readContents(bytes, sources);
    else if (section == Section::Flags)
      isSound = readFlags(bytes, sources);
  }
  if (!isSound || reader.overran())
    return llvm::createStringError("the SRCI part, which holds the sources, is damaged");
  return sources;
}

void writeSourceMetadata(Module &module, const Sources &sources) {
  std::vector<Metadata *> contents, defines, words;
  for (const SourceText &file : sources.files)
    contents.push_back(module.node({module.string(file.name), module.string(file.text)}));
  if (contents.empty())
    contents.push_back(module.node({module.string(""), module.string("")}));
  for (const SourceFlag &flag : sources.flags)
    if (flag.name == "D")
      defines.push_back(
          module.string(llvm::StringRef(flag.value).contains('=') ? flag.value : flag.value + "=1"));
  for (const std::string &word : sources.words())
    words.push_back(module.string(word));
  module.setNamedMetadata("dx.source.contents", contents);
  module.setNamedMetadata("dx.source.defines", module.node(defines));
  module.setNamedMetadata("dx.source.mainFileName", module.node(contents[0]->operands[0]));
  module.setNamedMetadata("dx.source.args", module.node(words));
}

Sources readSourceMetadata(const Module &module) {
  Sources sources;
  for (std::vector<std::string> &file : stringsOf(module, "contents"))
    if (file.size() == 2 && !file[0].empty())
      sources.files.push_back({std::move(file[0]), std::move(file[1])});
  for (const std::vector<std::string> &main : stringsOf(module, "mainFileName"))
    for (SourceText &file : sources.files)
      if (llvm::is_contained(main, file.name) && &file != sources.files.data())
        std::swap(file, sources.files.front());
  for (const std::vector<std::string> &words : stringsOf(module, "args"))
    sources.flags = pairFlags(words);
  return sources;
}

} // namespace hlslc::dxil
