#include "frontend/lex/preprocess/source_map.h"

#include "frontend/lex/preprocess/byte_lanes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/StringSaver.h>

namespace hlslc::lex {

llvm::ArrayRef<uint32_t> Text::lineStarts() const {
  if (!knownLineStarts.empty())
    return knownLineStarts;
  knownLineStarts.push_back(0);
  for (const char *at = bytes.data(); at = findFirstOf<'\r', '\n'>(at, bytes.end()), *at;) {
    at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    knownLineStarts.push_back(at - bytes.data());
  }
  return knownLineStarts;
}

unsigned Text::lineOf(unsigned offset) const {
  const llvm::ArrayRef<uint32_t> starts = lineStarts();
  auto isIn = [&](unsigned line) {
    return line + 1 < starts.size() && starts[line] <= offset && offset < starts[line + 1];
  };
  if (!isIn(lastLine) && !isIn(++lastLine))
    lastLine = llvm::upper_bound(starts, offset) - starts.begin() - 1;
  return lastLine;
}

void SourceMap::restart() {
  for (Text *text : std::exchange(readTexts, {}))
    text->timesRead = 0;
}

Text &SourceMap::intern(llvm::StringRef bytes, const Digest &digest) {
  auto [entry, isNew] = interned.try_emplace(digest);
  if (isNew)
    entry->second = {llvm::StringSaver(internedBytes).save(bytes), digest};
  return entry->second;
}

Reading *SourceMap::read(Text &text, llvm::StringRef path, Loc includedAt) {
  if (text.timesRead == text.readings.size()) {
    if (text.bytes.size() >= MaxNumber - nextInFile)
      return nullptr;
    text.readings.push_back(&readings.emplace_back(Reading{&text, {nextInFile}}));
    nextInFile += text.bytes.size() + 1;
  }
  Reading &reading = *text.readings[text.timesRead++];
  reading = {&text, reading.start, path, false, includedAt, static_cast<unsigned>(readTexts.size())};
  readTexts.push_back(&text);
  return &reading;
}

FilePlace SourceMap::placeOf(Loc inFile) const {
  const uint32_t number = inFile.raw & MaxNumber;
  if (!lastFound || number - lastFound->start.raw > lastFound->text->bytes.size())
    lastFound = &*std::prev(
        llvm::partition_point(readings, [&](const Reading &reading) { return reading.start.raw <= number; }));
  return {lastFound, number - lastFound->start.raw};
}

Expansion &SourceMap::find(Loc inBody) const {
  const uint32_t number = inBody.raw & MaxNumber;
  if (!lastExpansion || number - lastExpansion->start >= lastExpansionLength) {
    const auto after =
        llvm::partition_point(expansions, [&](const Expansion &each) { return each.start <= number; });
    lastExpansion = &*std::prev(after);
    lastExpansionLength = (after == expansions.end() ? nextInBody : after->start) - lastExpansion->start;
  }
  return *lastExpansion;
}

/// Follows `outer` to a file, and leaves the answer in `known` at each level, so that none is passed twice.
Loc SourceMap::outermost(Loc loc, Loc Expansion::*outer, Loc Expansion::*known) const {
  llvm::SmallVector<Expansion *, 16> passed;
  while (isInBody(loc)) {
    Expansion &expansion = *passed.emplace_back(&find(loc));
    loc = (expansion.*known).valid() ? expansion.*known : expansion.*outer;
  }
  for (Expansion *expansion : passed)
    expansion->*known = loc;
  return loc;
}

FilePlace SourceMap::useOf(Loc loc) const {
  return placeOf(isInBody(loc) ? outermost(loc, &Expansion::first, &Expansion::outermostFirst) : loc);
}

FilePlace SourceMap::endOfUseOf(Loc loc) const {
  return placeOf(isInBody(loc) ? outermost(loc, &Expansion::last, &Expansion::outermostLast) : loc);
}

std::optional<FilePlace> SourceMap::spellingOf(Loc loc) const {
  if (!isInBody(loc))
    return placeOf(loc);
  const Expansion &expansion = expansionOf(loc);
  if (!expansion.spelling.valid())
    return std::nullopt;
  return placeOf(expansion.spelling.offset((loc.raw & MaxNumber) - expansion.start));
}

Position SourceMap::positionOf(FilePlace place) const {
  const Text &text = *place.reading->text;
  const unsigned line = text.lineOf(place.offset), column = place.offset - text.lineStarts()[line] + 1;
  const std::vector<LineNote> &notes = place.reading->notes;
  const auto after =
      llvm::partition_point(notes, [&](const LineNote &note) { return note.offset < place.offset; });
  if (after == notes.begin())
    return {place.reading->path, line + 1, column};
  const LineNote &note = *std::prev(after);
  return {note.file, note.line + line - text.lineOf(note.offset) - 1, column};
}

bool SourceMap::isBefore(Loc first, Loc second) const {
  FilePlace a = useOf(first), b = useOf(second);
  if (a.reading == b.reading && a.offset == b.offset)
    return (first.raw & ~InArgument) < (second.raw & ~InArgument);
  // A file is read after the one that includes it, so the later of two is never the other's includer.
  const bool isFirstReadEarlier = a.reading->order < b.reading->order;
  while (a.reading != b.reading) {
    FilePlace &later = a.reading->order > b.reading->order ? a : b;
    if (!later.reading->includedAt.valid())
      return &later == &b;
    later = useOf(later.reading->includedAt);
  }
  return a.offset == b.offset ? isFirstReadEarlier : a.offset < b.offset;
}

} // namespace hlslc::lex
