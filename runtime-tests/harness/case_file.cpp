#include "runtime-tests/harness/case_file.h"

#include "runtime-tests/harness/runners.h"
#include "runtime-tests/runner/runner.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace hlslc::runtime {
namespace {

using llvm::StringRef;

/// Fills outputs that have no initial contents, so that a missing store shows.
constexpr uint8_t UnwrittenByte = 0xcd;
constexpr uint32_t MaxRepeat = 1 << 24;

struct Line {
  uint32_t number;
  StringRef code;
  StringRef directive;
};

/// Applies directives to one case, a line at a time.
class CaseReader {
public:
  CaseReader(Case &test, StringRef ownTarget) : test(test), ownTarget(ownTarget) {}

  llvm::Error read(const Line &next) {
    line = next.number;
    for (StringRef directive : llvm::split(next.directive, "//!"))
      if (rest = directive.trim(); !rest.empty() && (!readDirective() || !rest.empty()))
        return failure(fmt::format("{}: cannot read the directive at '{}'", line, last.str()));
    return llvm::Error::success();
  }

private:
  /// A value with its repeat count. No bits stands for `_`.
  struct Run {
    std::optional<uint64_t> bits;
    uint32_t count = 1;
  };

  StringRef word() {
    std::tie(last, rest) = llvm::getToken(rest);
    rest = rest.ltrim();
    return last;
  }

  bool number(uint32_t &value) { return !word().getAsInteger(10, value); }

  bool words(std::vector<std::string> &list) {
    while (!rest.empty())
      list.push_back(word().str());
    return true;
  }

  bool targets(std::vector<std::string> &list) {
    do {
      if (!target(list.emplace_back()))
        return false;
    } while (!rest.empty());
    return true;
  }

  bool target(std::string &name) {
    name = word();
    return llvm::is_contained(runnerTargets(), name) || name == "glsl" || name == "wgsl" ||
           (!name.empty() && name == ownTarget);
  }

  std::string remainder() { return std::exchange(rest, StringRef()).str(); }

  bool readDirective() {
    const StringRef name = word();
    if (std::optional<Slot> slot = Slot::parse(name))
      return readResource(test.job.at(*slot));
    if (name == "expect")
      return readExpectation();
    if (name == "flags")
      return words(test.flags);
    if (name == "only")
      return targets(test.targets);
    if (name == "except")
      return targets(test.excludedTargets);
    if (name == "outside")
      return words(test.outsideStages);
    if (name == "libraries")
      return readLibraries();
    if (name == "nodes")
      return readNodes();
    if (name == "enqueue")
      return readGraphInput();
    if (name == "scene")
      return readScene();
    if (name == "raygen" || name == "miss" || name == "hitgroup" || name == "callable")
      return readRecord(name);
    if (name == "groups" || name == "rays")
      return readExtent(test.job.groups);
    if (name == "draw")
      return readDraw(test.job.draw);
    if (name == "validates")
      return test.validatesOnly = true;
    if (name == "case") {
      test.name = remainder();
      return !test.name.empty();
    }
    if (name == "stage") {
      test.stages.push_back({word().str(), word().str()});
      return !test.stages.back().name.empty();
    }
    if (name == "contains" || name == "lacks") {
      std::string on;
      if (!target(on))
        return false;
      test.texts.push_back({on, remainder(), name == "contains"});
      return !test.texts.back().text.empty();
    }
    auto [severity, place] = name.split('@');
    if (severity != "error" && severity != "warning")
      return false;
    int32_t distance = 0;
    if (!place.empty() && place != "*" && place.ltrim('+').getAsInteger(10, distance))
      return false;
    test.diagnostics.push_back({severity == "error", place == "*" ? 0 : line + distance, remainder()});
    return true;
  }

  bool readLibraries() {
    test.targets = {"dxil"};
    if (!number(test.libraryCount))
      return false;
    test.libraryProfile = word();
    return test.libraryCount != 0 && !test.libraryProfile.empty();
  }

  bool readExtent(Extent &extent) {
    StringRef text = word();
    for (uint32_t &length : extent) {
      if (text.consumeInteger(10, length) || length == 0)
        return false;
      if (!text.consume_front("x"))
        break;
    }
    return text.empty();
  }

  bool readDraw(Draw &draw) {
    bool ok = number(draw.vertices);
    while (ok && !rest.empty()) {
      const StringRef name = word();
      if (name == "instances") {
        ok = number(draw.instances);
      } else if (name == "views") {
        ok = number(draw.views);
      } else if (name == "adjacency") {
        draw.hasAdjacency = true;
      } else if (name == "patches") {
        draw.topology = Topology::Patches;
        ok = number(draw.patchSize);
      } else {
        draw.topology = name == "points" ? Topology::Points : Topology::Lines;
        ok = name == "points" || name == "lines";
      }
    }
    return ok;
  }

  bool rayShader(std::string &name, Stage stage) {
    name = word();
    if (llvm::none_of(test.stages, [&](const EntryPoint &entry) { return entry.name == name; }))
      test.stages.push_back({"lib_6_5", name, stage});
    return !name.empty();
  }

  bool readNodes() {
    do
      test.stages.push_back({"lib_6_8", word().str(), Stage::Node});
    while (!rest.empty());
    return !test.stages.back().name.empty();
  }

  bool readGraphInput() {
    GraphInput &input = test.job.graphInputs.emplace_back(GraphInput{word().str()});
    Resource records;
    const bool ok = rest.empty() || readResource(records);
    input.records = std::move(records.bytes);
    return ok && !input.entry.empty();
  }

  bool readMicromaps(Geometry &triangles) {
    constexpr StringRef Names[] = {"transparent", "opaque", "unknown-transparent", "unknown-opaque"};
    while (!rest.empty()) {
      const StringRef *found = llvm::find(Names, word());
      if (found == std::end(Names))
        return false;
      triangles.micromaps.push_back(Opacity(found - Names));
    }
    return triangles.micromaps.size() * 9 == triangles.coordinates.size();
  }

  bool readRecord(StringRef table) {
    ShaderTables &tables = test.job.tables;
    const auto [records, stage] = table == "raygen"     ? std::pair(&tables.generation, Stage::RayGeneration)
                                  : table == "miss"     ? std::pair(&tables.misses, Stage::Miss)
                                  : table == "callable" ? std::pair(&tables.callables, Stage::Callable)
                                                        : std::pair(&tables.hitGroups, Stage::ClosestHit);
    ShaderRecord &record = records->emplace_back();
    const bool isGroup = stage == Stage::ClosestHit;
    bool ok = isGroup || rayShader(record.shader, stage);
    while (ok && !rest.empty()) {
      const StringRef name = word();
      if (name == "record") {
        Resource constants;
        ok = readResource(constants);
        record.constants = std::move(constants.bytes);
      } else if (name == "closest") {
        ok = isGroup && rayShader(record.shader, stage);
      } else if (name == "any") {
        ok = isGroup && rayShader(record.anyHit, Stage::AnyHit);
      } else {
        ok = isGroup && name == "intersection" && rayShader(record.intersection, Stage::Intersection);
      }
    }
    return ok;
  }

  bool real(float &value) {
    double wide = 0;
    const bool ok = !word().getAsDouble(wide);
    value = static_cast<float>(wide);
    return ok;
  }

  bool readInstance(Instance &instance) {
    bool ok = true;
    while (ok && !rest.empty()) {
      const StringRef name = word();
      uint32_t *field = llvm::StringSwitch<uint32_t *>(name)
                            .Case("id", &instance.id)
                            .Case("mask", &instance.mask)
                            .Case("hitgroup", &instance.firstHitGroup)
                            .Case("flags", &instance.flags)
                            .Default(nullptr);
      ok = field ? number(*field)
                 : name == "transform" &&
                       llvm::all_of(instance.transform, [&](float &value) { return real(value); });
    }
    return ok;
  }

  bool readScene() {
    const std::optional<Slot> slot = Slot::parse(word());
    if (!slot)
      return false;
    std::vector<Instance> &scene = test.job.at(*slot).scene;
    const StringRef name = word();
    if (name == "instance")
      return readInstance(scene.emplace_back());
    Instance &instance = scene.empty() ? scene.emplace_back() : scene.back();
    if (name == "micromaps")
      return !instance.holdsBoxes && !instance.geometries.empty() &&
             readMicromaps(instance.geometries.back());
    const bool isBoxes = name == "boxes";
    if ((!isBoxes && name != "triangles") || (!instance.geometries.empty() && instance.holdsBoxes != isBoxes))
      return false;
    instance.holdsBoxes = isBoxes;
    Geometry &geometry = instance.geometries.emplace_back();
    geometry.isOpaque = rest.consume_front("opaque");
    do {
      if (!real(geometry.coordinates.emplace_back()))
        return false;
    } while (!rest.empty());
    return geometry.coordinates.size() % (isBoxes ? 6 : 9) == 0;
  }

  static std::optional<Run> parseRun(StringRef text, std::optional<NumberType> type) {
    auto [value, count] = text.split('*');
    Run run;
    if (!type || (text.contains('*') && (count.getAsInteger(10, run.count) || run.count > MaxRepeat)))
      return std::nullopt;
    if (value != "_" && !(run.bits = type->encode(value)))
      return std::nullopt;
    return run;
  }

  bool readProperty(StringRef name, Resource &resource) {
    if (std::optional<Format> format = Format::parse(name))
      resource.format = *format;
    else if (const auto *view = llvm::find(HeapViewNames, name); view != std::end(HeapViewNames))
      resource.heapView = static_cast<HeapView>(view - HeapViewNames);
    else if (name == "size")
      return readExtent(resource.size);
    else if (name == "layers")
      return number(resource.layers);
    else if (name == "mips")
      return number(resource.mips) && resource.mips < 16;
    else if (name == "samples")
      return number(resource.samples) && (resource.samples == 1 || resource.samples == 4);
    else if (name == "counter")
      return number(resource.counter);
    else if (name == "linear")
      resource.sampler.linear = true;
    else if (name == "wrap")
      resource.sampler.address = AddressMode::Wrap;
    else if (name == "less" || name == "greater")
      resource.sampler.comparison = name == "less" ? Comparison::Less : Comparison::Greater;
    else
      return false;
    return true;
  }

  bool readResource(Resource &resource) {
    std::optional<NumberType> type;
    while (!rest.empty()) {
      const StringRef text = word();
      if (std::optional<NumberType> named = NumberType::parse(text)) {
        type = named;
      } else if (std::optional<Run> run = parseRun(text, type)) {
        for (uint32_t i = 0; i < run->count; ++i)
          for (uint32_t byte = 0; byte < type->bytes; ++byte)
            resource.bytes.push_back(run->bits ? *run->bits >> 8 * byte : UnwrittenByte);
      } else if (std::optional<Slot> buffer =
                     text.starts_with("&") ? Slot::parse(text.drop_front()) : std::nullopt) {
        resource.addresses.push_back({resource.bytes.size(), *buffer});
        resource.bytes.resize(resource.bytes.size() + sizeof(uint64_t));
      } else if (!readProperty(text, resource)) {
        return false;
      }
    }
    return true;
  }

  bool readExpectation() {
    const std::optional<Slot> slot = Slot::parse(word());
    if (!slot || rest.empty())
      return false;
    auto found = llvm::find_if(test.results, [&](const ExpectedResource &r) { return r.slot == *slot; });
    ExpectedResource &result = found != test.results.end() ? *found : test.results.emplace_back(*slot);
    std::optional<NumberType> type;
    double tolerance = 0;
    while (!rest.empty()) {
      const StringRef text = word();
      if (std::optional<NumberType> named = NumberType::parse(text)) {
        type = named;
      } else if (std::optional<Run> run = parseRun(text, type)) {
        for (uint32_t i = 0; i < run->count; ++i, result.size += type->bytes)
          if (run->bits)
            result.values.push_back({*type, result.size, *run->bits, tolerance, line});
      } else if (text == "counter") {
        if (!number(result.counter.emplace()))
          return false;
      } else if (!text.starts_with("~") || text.drop_front().getAsDouble(tolerance)) {
        return false;
      }
    }
    return true;
  }

  Case &test;
  const StringRef ownTarget;
  uint32_t line = 0;
  StringRef rest;
  StringRef last;
};

/// Gives every resource at least the bytes that its shape and the expectations imply.
void sizeResources(Case &test) {
  const auto grow = [](Resource &resource, size_t size) {
    const bool isCleared =
        resource.slot.kind == SlotKind::RenderTarget || resource.slot.kind == SlotKind::StencilTarget;
    resource.bytes.resize(std::max(resource.bytes.size(), size), isCleared ? 0 : UnwrittenByte);
  };
  for (const ExpectedResource &result : test.results)
    grow(test.job.at(result.slot), result.size);
  if (Resource *stencil = test.job.find({SlotKind::StencilTarget}))
    stencil->format = {ComponentType::Unorm8, 1};
  for (Resource &resource : test.job.resources) {
    size_t size = resource.bytes.size();
    if (resource.slot.kind == SlotKind::ConstantBuffer || resource.heapView == HeapView::Constants)
      size = llvm::alignTo(size, 16);
    else if (size == 0 || resource.mipOffset(resource.mips) > resource.format.texelBytes())
      size = std::max(size, resource.mipOffset(resource.mips));
    grow(resource, llvm::alignTo(size, 4));
  }
}

llvm::Expected<Case> readCase(llvm::ArrayRef<Line> shared, llvm::ArrayRef<Line> own, StringRef ownTarget) {
  Case test;
  CaseReader reader(test, ownTarget);
  uint32_t nextLine = 1;
  for (llvm::ArrayRef<Line> lines : {shared, own}) {
    for (const Line &line : lines) {
      test.source.append(line.number - nextLine, '\n').append(line.code).push_back('\n');
      nextLine = line.number + 1;
      if (llvm::Error error = reader.read(line))
        return error;
    }
  }
  if (test.results.empty() && test.diagnostics.empty() && test.texts.empty() && !test.validatesOnly)
    return failure(fmt::format("{}: the case expects nothing", own.empty() ? 1 : own.front().number));
  for (const std::string &name : test.outsideStages)
    if (llvm::none_of(test.stages, [&](const EntryPoint &entry) { return entry.name == name; }))
      return failure(
          fmt::format("{}: '{}' is no stage of the case", own.empty() ? 1 : own.front().number, name));
  sizeResources(test);
  return test;
}

} // namespace

bool Case::appliesTo(StringRef target) const {
  return (targets.empty() || llvm::is_contained(targets, target)) &&
         !llvm::is_contained(excludedTargets, target);
}

bool Case::expectsError() const {
  return llvm::any_of(diagnostics, [](const ExpectedDiagnostic &d) { return d.isError; });
}

llvm::Expected<std::vector<Case>> parseCaseFile(StringRef text, StringRef ownTarget) {
  // The first section is what all cases share.
  std::vector<std::vector<Line>> sections(1);
  uint32_t number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    auto [code, directive] = line.split("//!");
    if (llvm::getToken(directive).first == "case")
      sections.emplace_back();
    sections.back().push_back({++number, code, directive.trim()});
  }
  if (sections.size() == 1)
    sections.emplace_back();

  std::vector<Case> cases;
  for (const std::vector<Line> &section : llvm::drop_begin(sections)) {
    llvm::Expected<Case> test = readCase(sections.front(), section, ownTarget);
    if (!test)
      return test.takeError();
    cases.push_back(std::move(*test));
  }
  return cases;
}

std::vector<std::string> compareResults(const Case &test, Job &job) {
  std::vector<std::string> differences;
  for (const ExpectedResource &result : test.results) {
    const Resource &resource = job.at(result.slot);
    for (const ExpectedValue &value : result.values) {
      uint64_t bits = 0;
      std::memcpy(&bits, resource.bytes.data() + value.offset, value.type.bytes);
      if (!value.matches(bits))
        differences.push_back(fmt::format("line {}: {}[{}] is {}, expected {}", value.line,
                                          result.slot.name(), value.offset / value.type.bytes,
                                          value.type.describe(bits), value.type.describe(value.bits)));
    }
    if (result.counter && *result.counter != resource.counter)
      differences.push_back(fmt::format("the counter of {} is {}, expected {}", result.slot.name(),
                                        resource.counter, *result.counter));
  }
  return differences;
}

} // namespace hlslc::runtime
