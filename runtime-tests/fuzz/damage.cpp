#include "runtime-tests/fuzz/damage.h"

#include "ir/core/ops.h"
#include "ir/text/fields.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <random>
#include <vector>

namespace hlslc::runtime {
namespace {

using llvm::StringRef;
using namespace ir;

constexpr StringRef Numbers = "0, 1, 2, 3, 4, 7, 8, 16, 33, 255, 65536, 2147483648, 4294967295";
constexpr StringRef Operands =
    "none, true, u32(0), i32(-1), f32(1), u32(4294967295), undef(u32), undef(f32x2)";

/// Lists of words that may stand for each other.
constexpr StringRef Vocabularies[] = {
    "true, false",
    "bool, i16, u16, i32, u32, i64, u64, mini16, f16, f32, f64, minf16, f32x2, f32x3, f32x4, u32x2, u32x3, "
    "u32x4, i32x2, boolx2, f32x2x2, f32x4x4, i32x1x2",
    enumeratorList(Space{}),
    enumeratorList(Dimension{}),
    enumeratorList(ResourceClass{}),
    enumeratorList(SystemValue{}),
    enumeratorList(Stage{}),
    enumeratorList(InterfaceRole{}),
    enumeratorList(BlockKind{}),
    enumeratorList(LayoutKind{}),
    enumeratorList(AtomicOp{}),
    enumeratorList(WaveOp{}),
    enumeratorList(Query{}),
    enumeratorList(RayProperty{}),
    enumeratorList(InterpolateAt{}),
    enumeratorList(Primitive{}),
    enumeratorList(TessDomain{}),
    enumeratorList(Interpolation{}),
};

bool isWordCharacter(char c) { return text::isNameCharacter(c) || StringRef("%@$#^&").contains(c); }

class Editor {
public:
  Editor(StringRef text, uint64_t seed) : text(text), engine(seed) {
    for (StringRef rest = text; !(rest = rest.drop_until(isWordCharacter)).empty();
         rest = rest.drop_front(words.back().size()))
      words.push_back(rest.take_while(isWordCharacter));
  }

  std::string run() {
    if (words.empty())
      return text.str();
    const StringRef word = pick(words);
    switch (engine() % 10) {
    case 0: return replace(text, around(word, "\n"), "");
    case 1: return replace(text, around(word, "\n").take_front(0), around(pick(words), "\n"));
    case 2: return replace(text, around(word, ",{}[]()"), "");
    default: return replace(text, word, substitute(word));
    }
  }

private:
  StringRef pick(llvm::ArrayRef<StringRef> list) { return list[engine() % list.size()]; }
  StringRef pickItem(StringRef list) { return listItem(list, engine() % (list.count(',') + 1)); }

  static std::string replace(StringRef whole, StringRef part, StringRef replacement) {
    return whole.str().replace(part.data() - whole.data(), part.size(), replacement);
  }

  /// The text between the separators on either side of `word`, with the one after it if that joins items.
  StringRef around(StringRef word, StringRef separators) const {
    const size_t at = word.data() - text.data(),
                 end = std::min(text.find_first_of(separators, at), text.size() - 1);
    return text.slice(text.find_last_of(separators, at) + 1, end + (text[end] == ',' || text[end] == '\n'));
  }

  StringRef substitute(StringRef word) {
    if (llvm::isDigit(word[0]))
      return pickItem(Numbers);
    if (word == "none" || (word[0] == '%' && engine() % 4 == 0))
      return pickItem(Operands);
    std::vector<StringRef> alike;
    const auto *op = llvm::find_if(OpTable, [&](const OpInfo &info) { return info.name == word; });
    for (const OpInfo &other : OpTable)
      if (op != std::end(OpTable) && other.operandLetters().size() == op->operandLetters().size())
        alike.push_back(other.name);
    for (StringRef vocabulary : Vocabularies)
      if (listPosition(vocabulary, word))
        alike.push_back(pickItem(vocabulary));
    if (alike.empty())
      llvm::copy_if(words, std::back_inserter(alike), [&](StringRef other) { return other[0] == word[0]; });
    return pick(alike);
  }

  const StringRef text;
  std::mt19937_64 engine;
  std::vector<StringRef> words;
};

} // namespace

std::string damageIr(StringRef text, uint64_t seed) { return Editor(text, seed).run(); }

} // namespace hlslc::runtime
