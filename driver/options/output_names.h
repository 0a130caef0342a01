// The names of the files that a command line writes.
#pragma once

#include "driver/options/options.h"

namespace hlslc::driver {

/// Whether an output of this path is a file: no stream, device or folder.
bool namesFile(const std::string &path);

/// Where `-P` writes.
std::string preprocessedPath(const Options &options);

/// What the rule of `-M` and its like is for; empty if no file is named that could be.
std::string dependencyTarget(const Options &options);
/// Where that rule goes; empty if none is asked for.
std::string dependencyPath(const Options &options);

/// Gives each output its part of `OutputPaths::suffixes`. One that no flag names takes that of the file that
/// it is named after.
void addSuffixes(Options &options);

/// The files that a run will write, as far as its flags tell: a PDB that its hash names is not among them.
std::vector<std::string> namedOutputFiles(const Options &options);

} // namespace hlslc::driver
