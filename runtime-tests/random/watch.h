// What a debugger must show as a random program runs.
#pragma once

#include "runtime-tests/random/model.h"

#include <map>
#include <optional>

namespace hlslc::runtime::random {

/// The variables in scope, as one thread reaches a statement.
struct Sighting {
  unsigned group = 0, thread = 0;
  std::map<std::string, Value> variables;
};

/// A statement that stores its own number to a buffer, and so stays where it is however the code is
/// optimised.
struct Probe {
  unsigned line = 0;
  std::map<std::string, std::vector<Kind>> kinds; ///< Of each variable's scalars.
  std::vector<Sighting> sightings;
};

/// The bits of each scalar that a debugger shows, by a path such as "v3.m1[2].x"; nothing if it is unknown.
using Shown = std::map<std::string, std::optional<uint64_t>>;

/// What is wrong with what was shown to a thread at a probe, or nothing. It must be what the thread had at
/// one of its visits, and in a debug build it must be all of that. Adds the scalars that had a value to
/// `known`.
std::string checkShown(const Probe &probe, unsigned group, unsigned thread, const Shown &shown,
                       bool isDebugBuild, size_t &known);

/// For tests in other languages, a comment for each sighting: `// at LINE GROUP THREAD: v3=1,2 v4=-7`.
std::string printSightings(const std::vector<Probe> &probes);

} // namespace hlslc::runtime::random
