#include "frontend/lex/preprocessing_record.h"

#include "frontend/lex/preprocessor.h"

namespace hlslc::lex {
namespace {

class Recorder final : public clang::PPCallbacks {
public:
  Recorder(PreprocessingRecord &record, const clang::SourceManager &sources)
      : record(record), sources(sources) {}

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *directive) override {
    const clang::MacroInfo &info = *directive->getMacroInfo();
    end(name);
    current[name.getIdentifierInfo()] = record.macros.size();
    record.macros.push_back({name.getIdentifierInfo()->getName(), fromClang(info.getDefinitionLoc()),
                             fromClang(info.getDefinitionEndLoc()), info.isFunctionLike()});
    for (const clang::IdentifierInfo *parameter : info.params())
      record.macros.back().parameters.push_back(parameter->isStr("__VA_ARGS__") ? "..."
                                                                                : parameter->getName());
  }

  void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &macro,
                      const clang::MacroDirective *) override {
    use(name, macro);
    end(name);
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &macro, clang::SourceRange,
                    const clang::MacroArgs *) override {
    use(name, macro);
  }
  void Defined(const clang::Token &name, const clang::MacroDefinition &macro, clang::SourceRange) override {
    use(name, macro);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &name, const clang::MacroDefinition &macro) override {
    use(name, macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &name, const clang::MacroDefinition &macro) override {
    use(name, macro);
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation lastDirective) override {
    record.skipped.push_back(
        {fromClang(range.getBegin()), fromClang(lastDirective.isValid() ? lastDirective : range.getEnd())});
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile)
      record.enteredFiles.push_back(fromClang(sources.getLocForStartOfFile(file)));
  }

  void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef, bool,
                          clang::CharSourceRange name, clang::OptionalFileEntryRef known, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    // Preprocessor::include records those that Clang does not find.
    if (known)
      record.inclusions.push_back({fromClang(name.getBegin()), known->getName().str()});
  }

private:
  void use(const clang::Token &name, const clang::MacroDefinition &macro) {
    const clang::MacroInfo *info = macro.getMacroInfo();
    record.macroUses.push_back({name.getIdentifierInfo()->getName(), fromClang(name.getLocation()),
                                info ? fromClang(info->getDefinitionLoc()) : Loc()});
  }

  void end(const clang::Token &name) {
    if (auto earlier = current.find(name.getIdentifierInfo()); earlier != current.end()) {
      record.macros[earlier->second].endedAt = fromClang(name.getLocation());
      current.erase(earlier);
    }
  }

  PreprocessingRecord &record;
  const clang::SourceManager &sources;
  llvm::DenseMap<const clang::IdentifierInfo *, size_t> current;
};

} // namespace

std::unique_ptr<clang::PPCallbacks> makeRecorder(PreprocessingRecord &record,
                                                 const clang::SourceManager &sources) {
  return std::make_unique<Recorder>(record, sources);
}

} // namespace hlslc::lex
