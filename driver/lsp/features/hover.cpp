#include "driver/lsp/features/features.h"
#include "frontend/index/describe.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::lsp {
namespace {

using llvm::StringRef;

/// Of the meanings that one name has in the instances of a template, or the uses of a macro.
constexpr size_t MaxMeanings = 6;

/// Paragraphs, in Markdown if the editor shows that.
class Page {
public:
  explicit Page(bool isMarkdown) : isMarkdown(isMarkdown) {}

  void addCode(const std::string &code) {
    paragraphs.push_back(isMarkdown ? "```hlsl\n" + code + "\n```" : code);
  }
  void addText(StringRef text) {
    if (!text.empty())
      paragraphs.push_back(escaped(text));
  }
  void addList(llvm::ArrayRef<std::string> items) {
    if (!items.empty())
      paragraphs.push_back(
          llvm::join(llvm::map_range(items, [&](StringRef item) { return "- " + escaped(item); }), "\n"));
  }
  json::Value contents() const {
    return json::Object{{"kind", isMarkdown ? "markdown" : "plaintext"},
                        {"value", jsonText(llvm::join(paragraphs, "\n\n"))}};
  }

private:
  std::string escaped(StringRef text) const {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
      // Within a word, an underscore is only itself.
      bool isInWord = text[i] == '_' && i != 0 && isWordByte(text[i - 1]);
      if (isMarkdown && StringRef("\\`*_<[#&~").contains(text[i]) && !isInWord)
        result += '\\';
      result += text[i];
    }
    return result;
  }

  bool isMarkdown;
  std::vector<std::string> paragraphs;
};

void addMeanings(Page &page, llvm::ArrayRef<index::Occurrence> occurrences, const lex::Source &source) {
  std::vector<std::string> meanings;
  auto add = [&](std::string text) {
    if (meanings.size() < MaxMeanings && !llvm::is_contained(meanings, text))
      meanings.push_back(std::move(text));
  };
  std::string remark;
  for (const index::Occurrence &occurrence : occurrences) {
    const index::Symbol &symbol = occurrence.symbol;
    if (meanings.size() == MaxMeanings)
      break;
    if (occurrence.call)
      add(index::describeCall(symbol.name, *occurrence.call));
    if (!symbol.isBuiltIn() ||
        (symbol.kind != index::SymbolKind::Function && symbol.kind != index::SymbolKind::Method)) {
      add(index::declarationOf(symbol, source));
      continue;
    }
    for (index::CallForm &form : index::callFormsOf(symbol, source)) {
      add(std::move(form.text));
      remark = remark.empty() ? form.remark : remark;
    }
  }
  page.addCode(llvm::join(meanings, "\n"));
  page.addText(remark);
}

} // namespace

Answer hover(const Query &query) {
  Analysis &analysis = query.analysis();
  llvm::ArrayRef<index::Occurrence> occurrences = analysis.occurrencesAt(query.file(), query.offset);
  Site word = query.word();
  index::Occurrence guessed;
  if (occurrences.empty()) {
    std::optional<index::Symbol> symbol = query.guess();
    if (!symbol)
      return nullptr;
    guessed.symbol = *symbol;
    occurrences = guessed;
  }
  const index::Symbol &symbol = occurrences.front().symbol;
  Page page(query.client.markdown);
  addMeanings(page, occurrences, analysis.source());
  if (symbol.kind == index::SymbolKind::Semantic)
    page.addText(symbol.name.starts_with_insensitive("SV_") ? "A system-value semantic." : "A semantic.");
  page.addText(index::commentOn(symbol, analysis.source()));
  page.addList(describePlacement(query, symbol));
  return json::Object{{"contents", page.contents()}, {"range", jsonRange(word)}};
}

} // namespace hlslc::lsp
