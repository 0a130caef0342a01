#include "runtime-tests/random/watch.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace hlslc::runtime::random {
namespace {

/// The members, indices and components along a path. They sort as the scalars of an initialiser list do.
std::vector<unsigned> numbersIn(llvm::StringRef path) {
  std::vector<unsigned> numbers;
  while (!path.empty()) {
    if (const size_t component = llvm::StringRef("xyzw").find(path.front()); component != path.npos)
      numbers.push_back(component);
    if (!llvm::isDigit(path.front()) || path.consumeInteger(10, numbers.emplace_back()))
      path = path.drop_front();
  }
  return numbers;
}

std::vector<std::optional<uint64_t>> scalarsOf(const std::string &name, const Shown &shown) {
  std::map<std::vector<unsigned>, std::optional<uint64_t>> ordered;
  for (auto each = shown.lower_bound(name); each != shown.end() && each->first.starts_with(name); ++each)
    if (const llvm::StringRef rest = llvm::StringRef(each->first).drop_front(name.size());
        rest.empty() || !llvm::isAlnum(rest.front()))
      ordered[numbersIn(rest)] = each->second;
  const auto scalars = llvm::make_second_range(ordered);
  return {scalars.begin(), scalars.end()};
}

bool holds(Kind kind, uint64_t bits, int64_t value) {
  if (kind == Kind::Float)
    return std::bit_cast<float>(static_cast<uint32_t>(bits)) == static_cast<float>(value);
  if (kind == Kind::Double)
    return std::bit_cast<double>(bits) == static_cast<double>(value);
  return wrap(kind, static_cast<int64_t>(bits)) == value;
}

} // namespace

std::string checkShown(const Probe &probe, unsigned group, unsigned thread, const Shown &shown,
                       bool isDebugBuild, size_t &known) {
  std::vector<const Sighting *> candidates;
  for (const Sighting &sighting : probe.sightings)
    if (sighting.group == group && sighting.thread == thread)
      candidates.push_back(&sighting);
  for (const auto &[name, kinds] : probe.kinds) {
    const std::vector<std::optional<uint64_t>> scalars = scalarsOf(name, shown);
    if (scalars.size() != kinds.size() && (isDebugBuild || !scalars.empty()))
      return fmt::format("at line {}, '{}' has {} scalars, and not {}", probe.line, name, scalars.size(),
                         kinds.size());
    for (auto [index, bits] : llvm::enumerate(scalars)) {
      if (!bits && isDebugBuild)
        return fmt::format("at line {}, scalar {} of '{}' has no value", probe.line, index, name);
      if (!bits)
        continue;
      ++known;
      const int64_t example = candidates.empty() ? 0 : candidates.front()->variables.at(name)[index];
      llvm::erase_if(candidates, [&](const Sighting *each) {
        return !holds(kinds[index], *bits, each->variables.at(name)[index]);
      });
      if (candidates.empty())
        return fmt::format("at line {}, thread {} is shown the bits {:#x} for scalar {} of '{}', which is {}",
                           probe.line, thread, *bits, index, name, example);
    }
  }
  return "";
}

std::string printSightings(const std::vector<Probe> &probes) {
  std::string text;
  for (const Probe &probe : probes)
    for (const Sighting &sighting : probe.sightings) {
      text += fmt::format("// at {} {} {}:", probe.line, sighting.group, sighting.thread);
      for (const auto &[name, value] : sighting.variables)
        text += fmt::format(" {}={}", name, fmt::join(value, ","));
      text += '\n';
    }
  return text;
}

} // namespace hlslc::runtime::random
