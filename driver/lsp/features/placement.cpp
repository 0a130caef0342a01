// Offsets and bindings for hover. The unit is checked and lowered for each target, as macros, rule sets and
// ways of binding all differ between them.
#include "driver/compile.h"
#include "driver/lsp/features/features.h"
#include "driver/reflect/buffers.h"
#include "frontend/types/type_lowering.h"
#include "ir/passes/assign_bindings.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::lsp {
namespace {

using llvm::dyn_cast;
using llvm::StringRef;

constexpr size_t MaxLinesOfATarget = 6;
constexpr size_t MaxMembersSearched = 20'000;

/// The project's own command for each target that it uses, and then the first one turned to each other
/// target.
std::vector<Command> oneForEachTarget(std::vector<Command> commands) {
  driver::TargetRegistry targets;
  std::vector<Command> chosen;
  auto add = [&](Command command) {
    auto nameOf = [&](const Command &one) {
      return one.target.empty() ? targets.entries().front().target->description().name
                                : StringRef(one.target);
    };
    if (llvm::none_of(chosen, [&](const Command &other) { return nameOf(other) == nameOf(command); }))
      chosen.push_back(std::move(command));
  };
  llvm::for_each(commands, add);
  for (const driver::TargetRegistry::Entry &entry : targets.entries()) {
    commands.front().target = entry.target->description().name;
    add(commands.front());
  }
  return chosen;
}

/// The same declaration in another analysis of the same text.
const ast::Decl *findTwin(Analysis &own, const ast::Decl &decl, Analysis &other) {
  if (&own == &other)
    return &decl;
  auto placeOf = [](Analysis &analysis, const ast::Decl &of) {
    lex::FileOffset place = analysis.source().useOf(of.loc);
    const auto *record = llvm::dyn_cast_or_null<ast::StructDecl>(of.parent);
    return std::tuple(analysis.view.opened(place.path), place.offset, record ? toString(record->type) : "");
  };
  // Each side of an `#ifdef __spirv__` may declare it.
  const ast::Decl *namesake = nullptr;
  for (const index::Occurrence *occurrence : other.index().named(decl.name)) {
    const ast::Decl *found = occurrence->symbol.decl;
    if (!occurrence->declares() || !found || found->kind != decl.kind ||
        llvm::isa_and_nonnull<ast::FunctionDecl>(found->parent) ||
        occurrence->symbol.kind == index::SymbolKind::Parameter)
      continue;
    if (placeOf(own, decl) == placeOf(other, *found))
      return found;
    if (qualifiedName(*found) == qualifiedName(decl))
      namesake = found;
  }
  return namesake;
}

/// Lowers the resources alone, and only those that have no error, so that it works on half-written code.
void lowerDeclarations(Analysis &analysis, ir::Module &module) {
  ast::Context &context = analysis.context();
  auto isSound = [](const ast::VarDecl *var) {
    return (var->storage == ast::Storage::Uniform || var->buffer) && var->type && !var->type->isDependent();
  };
  ast::TranslationUnit sound;
  for (const ast::Decl *decl : context.unit.globals) {
    if (const auto *buffer = dyn_cast<ast::BufferDecl>(decl)) {
      auto *copy = context.make<ast::BufferDecl>();
      *copy = *buffer;
      copy->members =
          context.copy<ast::VarDecl *>(llvm::to_vector(llvm::make_filter_range(buffer->members, isSound)));
      sound.globals.push_back(copy);
    } else if (isSound(llvm::cast<ast::VarDecl>(decl))) {
      sound.globals.push_back(decl);
    }
  }
  llvm::SaveAndRestore whole(context.unit, sound);
  lower::Options options = analysis.options.lowering;
  options.entryIsOptional = true;
  module.options = analysis.options.module;
  ir::Diagnostics unheard;
  lower::lowerTranslationUnit(context, analysis.source(), options, module, unheard);
}

/// Finds one member of a struct or a block wherever a buffer holds it.
class MemberSearch {
public:
  MemberSearch(std::string owner, StringRef name) : owner(std::move(owner)), name(name) {}

  void search(const reflect::Buffer &buffer) {
    collect(buffer.type);
    for (const reflect::Member &member : reflect::membersOf(buffer, wanted.empty() ? 0 : MaxMembersSearched))
      if (wanted.contains(member.declaration))
        lines.push_back(describe(buffer, member));
  }

  std::vector<std::string> lines;

private:
  const ir::BitField *bitFieldIn(const ir::StructMember &member) const {
    auto found = llvm::find_if(member.bitFields, [&](const ir::BitField &bits) { return bits.name == name; });
    return found == member.bitFields.end() ? nullptr : &*found;
  }

  void collect(const ir::Type *type) {
    type = type->withoutArrays();
    if (!type->isStruct() || !visited.insert(type).second)
      return;
    for (const ir::StructMember &member : type->members()) {
      if (type->structure->name == owner && !member.isBase && (member.name == name || bitFieldIn(member)))
        wanted.insert(&member);
      collect(member.type);
    }
  }

  std::string describe(const reflect::Buffer &buffer, const reflect::Member &member) const {
    std::string text = fmt::format("offset {}, size {}", member.offset, member.layout->size);
    if (const ir::BitField *bits = bitFieldIn(*member.declaration))
      text += fmt::format(", bits {} to {}", bits->offset, bits->offset + bits->width - 1);
    if (std::string strides = reflect::describeStrides(member.type, member.layout); !strides.empty())
      text += ", " + strides;
    text += " in " + buffer.kind.str() + (buffer.name.empty() ? "" : " " + buffer.name);
    return StringRef(member.path).contains('.') ? text + ", as " + member.path : text;
  }

  std::string owner;
  StringRef name;
  llvm::DenseSet<const ir::Type *> visited;
  llvm::DenseSet<const ir::StructMember *> wanted;
};

/// For a struct that no named buffer holds. It may yet come from a heap, or from `Load<T>`.
void searchAsIfHeld(Analysis &analysis, const ast::StructDecl &record, ir::Module &module,
                    MemberSearch &search) {
  types::TypeLowering::Client silent;
  types::TypeLowering types(analysis.context(), module,
                            layout::parseRuleSet(module.options.ruleSet).value_or(layout::RuleSet::Dx),
                            silent);
  if (const ir::Type *data = types.lowerData(record.type))
    for (auto [kind, memory] : {std::pair{"a constant buffer", types::Memory::Constants},
                                {"a structured buffer", types::Memory::Storage},
                                {"a byte-address buffer", types::Memory::Raw}})
      search.search({"", kind, data, types.layoutOf(record.type, memory)});
}

std::vector<std::string> offsetsOf(Analysis &analysis, const ast::Decl &decl, ir::Module &module) {
  const auto *var = dyn_cast<ast::VarDecl>(&decl);
  const auto *record = var ? nullptr : llvm::cast<ast::StructDecl>(decl.parent);
  MemberSearch search(record        ? toString(record->type)
                      : var->buffer ? var->buffer->name.str()
                                    : "$Globals",
                      decl.name);
  for (const reflect::Buffer &buffer : reflect::buffersOf(module))
    search.search(buffer);
  if (search.lines.empty() && record && record->isComplete && decl.annotations->semantic.empty())
    searchAsIfHeld(analysis, *record, module, search);
  return std::move(search.lines);
}

/// The resources in the reflection of a whole compile; none if it fails.
json::Array compiledResources(Files &files, Analysis &analysis) {
  if (analysis.hasErrors())
    return {};
  FileView view(files, analysis.command.directory);
  driver::Request request{.arguments = analysis.command.arguments(), .files = &view};
  request.arguments.insert(request.arguments.end(), {"-reflect-json", "-"});
  driver::Result result = driver::compileOnThisStack(request);
  const driver::Output *output = result.find(driver::OutputKind::ReflectionJson);
  std::optional<json::Value> root =
      output ? llvm::expectedToOptional(json::parse(output->bytes)) : std::nullopt;
  json::Array *resources = root ? root->getAsObject()->getArray("resources") : nullptr;
  return resources ? std::move(*resources) : json::Array();
}

std::string describeBinding(const ir::Global &global, const json::Object *compiled,
                            const TargetDescription &target) {
  auto read = [&](StringRef key, std::optional<ir::Binding> declared) {
    const json::Object *found = compiled ? compiled->getObject(key) : nullptr;
    if (found)
      return std::optional(ir::Binding{uint32_t(found->getInteger("slot").value_or(0)),
                                       uint32_t(found->getInteger("space").value_or(0))});
    return target.has(Feature::ChoosesBindings) ? std::nullopt : declared;
  };
  auto spell = [&](ir::Binding binding) {
    if (target.hasDescriptorSets())
      return fmt::format("set {}, binding {}", binding.space, binding.slot);
    return fmt::format("register {}{}, space {}", "tubs"[unsigned(global.attributes().resourceClass)],
                       binding.slot, binding.space);
  };
  if (global.resource.blockKind == ir::BlockKind::PushConstant ||
      global.resource.blockKind == ir::BlockKind::ShaderRecord)
    return global.resource.blockKind == ir::BlockKind::PushConstant ? "push constants" : "a shader record";
  std::optional<ir::Binding> binding = read("binding", global.resource.binding);
  std::string text = binding    ? spell(*binding)
                     : compiled ? "not bound"
                                : "its binding is chosen once the shader compiles";
  if (std::optional<ir::Binding> counter = read("counterBinding", global.resource.counterBinding))
    text += "; counter at " + spell(*counter);
  return compiled && compiled->getBoolean("used") == false ? text + " (unused)" : text;
}

std::vector<std::string> bindingsOf(Files &files, Analysis &analysis, const ast::Decl &decl,
                                    ir::Module &module) {
  std::string name = llvm::isa<ast::BufferDecl>(decl) ? decl.name.str() : qualifiedName(decl);
  std::vector<const ir::Global *> own;
  for (ir::Global *global : module.globals) {
    if (global->space() != ir::Space::Resource)
      continue;
    // With no code, a register is known only if it is written.
    global->resource.used = global->resource.registerSlot.has_value();
    if (global->name == name || global->name.starts_with(name + "."))
      own.push_back(global);
  }
  if (own.empty())
    return {};
  ir::Diagnostics unheard;
  ir::assignBindings(module, analysis.options.bindings, unheard);
  json::Array resources = compiledResources(files, analysis);
  std::vector<reflect::Buffer> buffers = reflect::buffersOf(module);
  std::vector<std::string> lines;
  for (const ir::Global *global : own) {
    auto compiled = llvm::find_if(resources, [&](const json::Value &one) {
      return one.getAsObject()->getString("name") == StringRef(global->name);
    });
    lines.push_back(describeBinding(*global, compiled == resources.end() ? nullptr : compiled->getAsObject(),
                                    analysis.options.target->description()));
    if (auto buffer =
            llvm::find_if(buffers, [&](const reflect::Buffer &one) { return one.name == global->name; });
        buffer != buffers.end())
      lines.back() += fmt::format("; {} {}", buffer->hasRecords ? "stride" : "size", buffer->size);
    if (global->name != name)
      lines.back() += ", for " + global->name;
  }
  return lines;
}

std::vector<std::string> placementOn(Files &files, Analysis &analysis, const ast::Decl &decl) {
  ir::Module module;
  lowerDeclarations(analysis, module);
  std::vector<std::string> lines;
  if (!llvm::isa<ast::BufferDecl>(decl))
    lines = offsetsOf(analysis, decl, module);
  if (!llvm::isa<ast::FieldDecl>(decl))
    llvm::append_range(lines, bindingsOf(files, analysis, decl, module));
  lines.resize(std::min(lines.size(), MaxLinesOfATarget));
  return lines;
}

} // namespace

std::vector<std::string> describePlacement(const Query &query, const index::Symbol &symbol) {
  const auto *var = llvm::dyn_cast_or_null<ast::VarDecl>(symbol.decl);
  if (var ? var->storage != ast::Storage::Uniform
          : !llvm::isa_and_nonnull<ast::FieldDecl, ast::BufferDecl>(symbol.decl))
    return {};
  Analysis &own = query.analysis();
  // Targets that agree share a line.
  std::vector<std::pair<std::string, std::string>> targetsAndLines;
  std::vector<Command> commands = query.workspace.commandsOf(query.document);
  // A variant's commands for the other targets tend to follow it.
  std::rotate(commands.begin(), llvm::find(commands, own.command), commands.end());
  for (const Command &command : oneForEachTarget(std::move(commands))) {
    std::shared_ptr<Analysis> analysis =
        command == own.command ? query.chosen : query.workspace.analyse(command);
    const ast::Decl *decl = findTwin(own, *symbol.decl, *analysis);
    StringRef target = analysis->options.target->description().name;
    if (!decl || analysis->source().diagnostics().stopped() ||
        (!command.target.empty() && target != command.target))
      continue;
    for (std::string &line : placementOn(query.workspace.files, *analysis, *decl)) {
      auto same = llvm::find_if(targetsAndLines, [&](const auto &known) { return known.second == line; });
      if (same == targetsAndLines.end())
        targetsAndLines.emplace_back(target, std::move(line));
      else
        same->first += ", " + target.str();
    }
  }
  std::vector<std::string> lines;
  for (const auto &[targets, line] : targetsAndLines)
    lines.push_back(targets + ": " + line);
  return lines;
}

} // namespace hlslc::lsp
