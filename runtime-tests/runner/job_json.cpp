#include "runtime-tests/runner/job_json.h"

#include "runtime-tests/runner/runner.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/FormatVariadic.h>

namespace hlslc::runtime {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

// Each is indexed by its enum. No job with the stages of rays is sent.
constexpr llvm::StringLiteral StageNames[] = {"Compute",  "Vertex", "Hull",          "Domain",
                                              "Geometry", "Pixel",  "Amplification", "Mesh"};
constexpr llvm::StringLiteral TopologyNames[] = {"Triangles", "Lines", "Points", "Patches"};
constexpr llvm::StringLiteral ComparisonNames[] = {"None", "Less", "Greater"};

template <class Enum>
StringRef nameOf(llvm::ArrayRef<llvm::StringLiteral> names, Enum value) {
  return names[static_cast<size_t>(value)];
}

template <class Enum>
void readName(const Object &owner, StringRef key, llvm::ArrayRef<llvm::StringLiteral> names, Enum &value) {
  if (const auto *found = llvm::find(names, owner.getString(key).value_or("")); found != names.end())
    value = static_cast<Enum>(found - names.begin());
}

void readNumber(const Object &owner, StringRef key, uint32_t &value) {
  value = owner.getInteger(key).value_or(value);
}

void readExtent(const Object &owner, StringRef key, Extent &extent) {
  if (const Array *lengths = owner.getArray(key))
    for (auto [length, given] : llvm::zip(extent, *lengths))
      length = given.getAsInteger().value_or(1);
}

template <class Bytes>
llvm::Error readBytes(const Object &owner, StringRef key, Bytes &bytes) {
  std::vector<char> decoded;
  llvm::Error error = llvm::decodeBase64(owner.getString(key).value_or(""), decoded);
  bytes.assign(decoded.begin(), decoded.end());
  return error;
}

/// That of a reflected resource's first descriptor.
Slot firstSlot(const Object &resource) {
  if (resource.getString("block") == "PushConstant")
    return {SlotKind::PushConstants};
  Slot slot{llvm::StringSwitch<SlotKind>(resource.getString("class").value_or(""))
                .Case("CBV", SlotKind::ConstantBuffer)
                .Case("SRV", SlotKind::ShaderResource)
                .Case("UAV", SlotKind::Unordered)
                .Default(SlotKind::Sampler)};
  const Object *place = resource.getObject("register");
  if (!place && resource.getString("block") != "Globals")
    place = resource.getObject("binding");
  if (place) {
    readNumber(*place, "slot", slot.index);
    readNumber(*place, "space", slot.space);
  }
  return slot;
}

void addSlots(Object &resource, Job &job) {
  const int64_t count = resource.getInteger("count").value_or(1);
  Array slots;
  for (Slot slot = firstSlot(resource);
       count ? std::cmp_less(slots.size(), count) : slots.empty() || job.find(slot); ++slot.index) {
    slots.push_back(slot.name());
    if (Resource &bound = job.at(slot); bound.bytes.empty())
      bound.bytes.resize(bound.mipOffset(bound.mips));
  }
  resource["slots"] = std::move(slots);
}

llvm::Expected<Object> writeShader(const Shader &shader, Job &job) {
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(shader.reflection);
  if (!parsed)
    return failure("the reflection is not JSON: " + llvm::toString(parsed.takeError()));
  if (Array *resources = parsed->getAsObject() ? parsed->getAsObject()->getArray("resources") : nullptr)
    for (llvm::json::Value &item : *resources)
      if (Object *resource = item.getAsObject(); resource && resource->getBoolean("used") == true)
        addSlots(*resource, job);
  return Object{{"stage", nameOf(StageNames, shader.stage)},
                {"entry", shader.entry},
                {"code", llvm::encodeBase64(shader.code)},
                {"reflection", std::move(*parsed)}};
}

Object writeResource(const Resource &resource) {
  return Object{{"slot", resource.slot.name()},
                {"bytes", llvm::encodeBase64(resource.bytes)},
                {"format", resource.format.name()},
                {"size", Array(resource.size)},
                {"layers", resource.layers},
                {"mips", resource.mips},
                {"samples", resource.samples},
                {"counter", resource.counter},
                {"sampler", Object{{"linear", resource.sampler.linear},
                                   {"wrap", resource.sampler.address == AddressMode::Wrap},
                                   {"comparison", nameOf(ComparisonNames, resource.sampler.comparison)}}},
                {"heapView", nameOf(HeapViewNames, resource.heapView)}};
}

llvm::Error readResource(const Object &given, Job &job) {
  const std::optional<Slot> slot = Slot::parse(given.getString("slot").value_or(""));
  const std::optional<Format> format = Format::parse(given.getString("format").value_or(""));
  if (!slot || !format)
    return failure("a resource needs a slot and a format");
  Resource &resource = job.at(*slot);
  resource.format = *format;
  readExtent(given, "size", resource.size);
  readNumber(given, "layers", resource.layers);
  readNumber(given, "mips", resource.mips);
  readNumber(given, "samples", resource.samples);
  readNumber(given, "counter", resource.counter);
  readName(given, "heapView", HeapViewNames, resource.heapView);
  if (const Object *sampler = given.getObject("sampler")) {
    resource.sampler.linear = sampler->getBoolean("linear") == true;
    resource.sampler.address = sampler->getBoolean("wrap") == true ? AddressMode::Wrap : AddressMode::Clamp;
    readName(*sampler, "comparison", ComparisonNames, resource.sampler.comparison);
  }
  return readBytes(given, "bytes", resource.bytes);
}

} // namespace

std::vector<const Object *> objectsIn(const Object &owner, StringRef key) {
  std::vector<const Object *> objects;
  if (const Array *items = owner.getArray(key))
    llvm::append_range(objects, llvm::map_range(*items, [](auto &item) { return item.getAsObject(); }));
  llvm::erase(objects, nullptr);
  return objects;
}

std::vector<std::string> stringsIn(const Object &owner, StringRef key) {
  std::vector<std::string> strings;
  if (const Array *items = owner.getArray(key))
    for (const llvm::json::Value &item : *items)
      strings.emplace_back(item.getAsString().value_or(""));
  return strings;
}

llvm::Expected<Object> writeJob(Job &job) {
  Array shaders, resources;
  for (const Shader &shader : job.shaders) {
    llvm::Expected<Object> written = writeShader(shader, job);
    if (!written)
      return written.takeError();
    shaders.push_back(std::move(*written));
  }
  for (const Resource &resource : job.resources)
    resources.push_back(writeResource(resource));
  return Object{{"shaders", std::move(shaders)},
                {"run", job.runs},
                {"groups", Array(job.groups)},
                {"draw", Object{{"vertices", job.draw.vertices},
                                {"instances", job.draw.instances},
                                {"topology", nameOf(TopologyNames, job.draw.topology)},
                                {"patchSize", job.draw.patchSize},
                                {"adjacency", job.draw.hasAdjacency},
                                {"views", job.draw.views}}},
                {"resources", std::move(resources)}};
}

llvm::Expected<Job> readJob(const Object &message) {
  Job job;
  for (const Object *given : objectsIn(message, "shaders")) {
    Shader &shader = job.shaders.emplace_back();
    readName(*given, "stage", StageNames, shader.stage);
    shader.entry = given->getString("entry").value_or("main");
    if (const llvm::json::Value *reflection = given->get("reflection"))
      shader.reflection = llvm::formatv("{0}", *reflection);
    if (llvm::Error error = readBytes(*given, "code", shader.code))
      return error;
  }
  job.runs = message.getBoolean("run").value_or(true);
  readExtent(message, "groups", job.groups);
  if (const Object *draw = message.getObject("draw")) {
    readNumber(*draw, "vertices", job.draw.vertices);
    readNumber(*draw, "instances", job.draw.instances);
    readName(*draw, "topology", TopologyNames, job.draw.topology);
    readNumber(*draw, "patchSize", job.draw.patchSize);
    job.draw.hasAdjacency = draw->getBoolean("adjacency") == true;
    readNumber(*draw, "views", job.draw.views);
  }
  for (const Object *given : objectsIn(message, "resources"))
    if (llvm::Error error = readResource(*given, job))
      return error;
  return job;
}

Object writeResults(const Job &job) {
  Array resources;
  for (const Resource &resource : job.resources)
    resources.push_back(Object{{"slot", resource.slot.name()},
                               {"bytes", llvm::encodeBase64(resource.bytes)},
                               {"counter", resource.counter}});
  return Object{{"resources", std::move(resources)}};
}

llvm::Error readResults(const Object &answer, Job &job) {
  if (!answer.getArray("resources"))
    return failure("the runner's answer has none of 'resources', 'lacks' and 'error'");
  for (const Object *given : objectsIn(answer, "resources")) {
    const StringRef name = given->getString("slot").value_or("");
    const std::optional<Slot> slot = Slot::parse(name);
    Resource *resource = slot ? job.find(*slot) : nullptr;
    if (!resource)
      return failure("the runner's answer has the slot '" + name + "', which the job has not");
    readNumber(*given, "counter", resource->counter);
    if (!given->get("bytes"))
      continue;
    std::vector<uint8_t> bytes;
    if (llvm::Error error = readBytes(*given, "bytes", bytes))
      return failure("the runner's bytes for " + name +
                     " are not base64: " + llvm::toString(std::move(error)));
    if (bytes.size() < resource->bytes.size())
      return failure("the runner changed the size of " + name);
    std::copy_n(bytes.begin(), resource->bytes.size(), resource->bytes.begin());
  }
  return llvm::Error::success();
}

} // namespace hlslc::runtime
