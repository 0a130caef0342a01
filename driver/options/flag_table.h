// The driver's own flags. The parser, --help, the man page and docs/flags.md all read this table.
#pragma once

#include "driver/options/options.h"

namespace hlslc::driver {

enum class FlagForm : uint8_t {
  Flag,     ///< -name
  Prefix,   ///< -Nvalue
  Attached, ///< -Nvalue or -N value
  Equals,   ///< -name=value
  Separate, ///< -name value or -name=value, with as many values as `valueNames` has words
};

enum class FlagSection : uint8_t {
  General,
  Source,
  Code,
  Debugging,
  Layout,
  Bindings,
  Outputs,
  LayoutTools,
  Containers,
  Messages,
  Builds,
  Compatibility,
};

llvm::StringRef sectionTitle(FlagSection section);

/// The values of one flag, as its handler sees them.
class FlagValues {
public:
  explicit FlagValues(llvm::ArrayRef<std::string> words) : words(words) {}

  const std::string &text(unsigned index = 0) const { return words[index]; }
  uint32_t number(unsigned index = 0);
  /// The position of the value among `choices`.
  unsigned choice(std::initializer_list<llvm::StringRef> choices, unsigned index = 0);
  void refuse(unsigned index, const llvm::Twine &expected);

  /// Empty unless a value was refused.
  std::string problem;

private:
  llvm::ArrayRef<std::string> words;
};

struct FlagInfo {
  /// Without the dash. Other spellings follow, each after a space.
  llvm::StringRef names;
  FlagForm form;
  llvm::StringRef valueNames;
  FlagSection section;
  llvm::StringRef help;
  /// Null for a flag that is only looked for, or has no effect.
  void (*apply)(Options &, FlagValues &);
  uint64_t initials = initialsOf(names);

  llvm::StringRef name() const { return names.split(' ').first; }

  /// A bit for the first letter of each word. It spares a command line the reading of most flags' names.
  static constexpr uint64_t initialsOf(std::string_view words) {
    uint64_t bits = 0;
    for (size_t at = 0; at < words.size(); ++at)
      if (at == 0 || words[at - 1] == ' ')
        bits |= uint64_t{1} << (words[at] & 63);
    return bits;
  }
};

llvm::ArrayRef<FlagInfo> flagTable();

/// DXC's flags that hlslc refuses by name, with spaces between them.
llvm::StringRef unsupportedFlags();

} // namespace hlslc::driver
