#include "driver/options/help.h"

#include "driver/options/flag_table.h"
#include "ir/passes/optimize.h"

#include <llvm/ADT/StringExtras.h>

#include <fmt/core.h>

namespace hlslc::driver {

namespace {

struct Row {
  std::vector<std::string> spellings;
  std::string help;
};

struct Section {
  std::string title;
  std::vector<Row> rows;
};

constexpr const char *Summary = "compile HLSL shaders";
constexpr const char *Syntax =
    "Flags are spelt as DXC spells them, and may start with -, -- or /. A flag and its value may be one "
    "word, with a space between them. The word @FILE stands for the words "
    "in FILE. The input is HLSL, a .hir file, a container, or - for standard input. A built-in target "
    "ignores the flags of the others, as in DXC. The exit status is 0 on success and 1 on any failure, which "
    "leaves every output file as it was.";
constexpr const char *Environment = "Plugins, and folders of plugins, to load; separated as in PATH";

Section targetSection(const Target &target, bool isDefault = false) {
  const TargetDescription &about = target.description();
  Section section{fmt::format("Options of -target {}{}: {}", about.name.str(),
                              isDefault ? ", the default" : "", about.summary.str())};
  for (const TargetOption &option : about.options) {
    const char *separator = option.form == OptionForm::Flag     ? ""
                            : option.form == OptionForm::Joined ? "="
                                                                : " ";
    section.rows.push_back({{("-" + option.name + separator + option.valueName).str()}, option.help.str()});
  }
  return section;
}

std::vector<Section> allSections(const TargetRegistry &targets) {
  std::vector<Section> sections;
  for (const FlagInfo &flag : flagTable()) {
    if (sections.empty() || sections.back().title != sectionTitle(flag.section))
      sections.push_back({sectionTitle(flag.section).str()});
    bool spaced = flag.form == FlagForm::Attached || flag.form == FlagForm::Separate;
    const char *separator = spaced ? " " : flag.form == FlagForm::Equals ? "=" : "";
    Row row{{}, flag.help.str()};
    for (llvm::StringRef name : llvm::split(flag.names, ' '))
      row.spellings.push_back("-" + name.str());
    row.spellings.back() += separator + flag.valueNames.str();
    sections.back().rows.push_back(std::move(row));
  }
  for (const TargetRegistry::Entry &entry : targets.entries())
    if (entry.pluginPath.empty())
      sections.insert(sections.end() - 1, targetSection(*entry.target, &entry == targets.entries().begin()));
  sections.push_back({"Environment", {{{"HLSLC_PLUGIN_PATH"}, Environment}}});
  return sections;
}

/// `text` in lines that fit a terminal. The caller has indented the first.
std::string wrapped(llvm::StringRef text, size_t indent) {
  constexpr size_t Width = 100;
  std::string result;
  size_t column = indent;
  for (llvm::StringRef word : llvm::split(text, ' ')) {
    if (column != indent && column + 1 + word.size() > Width) {
      result += "\n" + std::string(indent, ' ');
      column = indent;
    } else if (column != indent) {
      result += ' ';
      ++column;
    }
    result += word;
    column += word.size();
  }
  return result + "\n";
}

std::string terminalRows(llvm::ArrayRef<Row> rows) {
  constexpr size_t HelpColumn = 34;
  std::string text;
  for (const Row &row : rows) {
    std::string left = "  " + wrapped(llvm::join(row.spellings, ", "), 2);
    if (left.size() < HelpColumn)
      text += left.substr(0, left.size() - 1) + std::string(HelpColumn + 1 - left.size(), ' ');
    else
      text += left + std::string(HelpColumn, ' ');
    text += wrapped(row.help, HelpColumn);
  }
  return text;
}

std::string replaced(llvm::StringRef text, char from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

std::string forTerminal(llvm::ArrayRef<Section> sections) {
  std::string text = fmt::format(
      "hlslc: {}\n\nUsage: hlslc [flags] FILE\n       hlslc -T ps_6_0 -E main lit.hlsl -Fo lit.bin\n\n{}",
      Summary, wrapped(Syntax, 0));
  for (const Section &section : sections)
    text += fmt::format("\n{}:\n{}", section.title, terminalRows(section.rows));
  return text;
}

std::string forMarkdown(llvm::ArrayRef<Section> sections) {
  std::string text = "# Flags\n\n<!-- Written by `hlslc -help-as markdown`; a test keeps it current. -->\n\n"
                     "```\nhlslc [flags] FILE\n```\n\n" +
                     wrapped(Syntax, 0);
  for (const Section &section : sections) {
    text += fmt::format("\n## {}\n\n| Name | Meaning |\n|---|---|\n", section.title);
    for (const Row &row : section.rows)
      text += fmt::format("| `{}` | {} |\n", replaced(llvm::join(row.spellings, "`, `"), '|', "\\|"),
                          replaced(replaced(row.help, '|', "\\|"), '<', "\\<"));
  }
  return text + "\n## DXC's flags that are refused\n\n" +
         wrapped("`-" + replaced(unsupportedFlags(), ' ', "`, `-") + "`", 0);
}

std::string forMan(llvm::ArrayRef<Section> sections) {
  auto escaped = [](llvm::StringRef text) {
    return "\\&" + replaced(replaced(text, '\\', "\\e"), '-', "\\-");
  };
  std::string text = fmt::format(
      ".TH HLSLC 1\n.SH NAME\nhlslc \\- {}\n.SH SYNOPSIS\n.B hlslc\n[\\fIflags\\fR] \\fIFILE\\fR\n"
      ".SH DESCRIPTION\n{}\n",
      Summary, escaped(Syntax));
  for (const Section &section : sections) {
    text += fmt::format(".SH {}\n", escaped(llvm::StringRef(section.title).upper()));
    for (const Row &row : section.rows)
      text +=
          fmt::format(".TP\n\\fB{}\\fR\n{}\n", escaped(llvm::join(row.spellings, ", ")), escaped(row.help));
  }
  return text;
}

} // namespace

std::string helpText(const TargetRegistry &targets, llvm::StringRef format) {
  std::vector<Section> sections = allSections(targets);
  return format == "markdown" ? forMarkdown(sections)
         : format == "man"    ? forMan(sections)
                              : forTerminal(sections);
}

std::string passList(const TargetRegistry &targets) {
  std::vector<llvm::StringRef> names = ir::sharedPassNames();
  for (const TargetRegistry::Entry &entry : targets.entries())
    llvm::append_range(names, entry.target->passNames());
  return llvm::join(names, "\n") + "\n";
}

std::string targetList(const TargetRegistry &targets) {
  std::string text;
  for (const TargetRegistry::Entry &entry : targets.entries()) {
    const TargetDescription &about = entry.target->description();
    text +=
        fmt::format("{}{}: {}\n  {}; default layout: {}\n{}", text.empty() ? "" : "\n", about.name.str(),
                    about.summary.str(), entry.pluginPath.empty() ? "built in" : "from " + entry.pluginPath,
                    about.defaultRuleSet.str(), terminalRows(targetSection(*entry.target).rows));
  }
  return text;
}

} // namespace hlslc::driver
