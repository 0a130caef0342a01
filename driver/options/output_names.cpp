#include "driver/options/output_names.h"

#include "driver/os/streams.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace hlslc::driver {
namespace {

using llvm::StringRef;

constexpr std::string OutputPaths::*AllPaths[] = {
    &OutputPaths::object,         &OutputPaths::listing,       &OutputPaths::header,
    &OutputPaths::preprocessed,   &OutputPaths::dependencies,  &OutputPaths::reflection,
    &OutputPaths::reflectionJson, &OutputPaths::rootSignature, &OutputPaths::layoutHeader,
    &OutputPaths::hash,           &OutputPaths::privateData,   &OutputPaths::debugFile,
    &OutputPaths::timeTrace,      &OutputPaths::messages,      &OutputPaths::outputList};

std::string withExtension(StringRef path, StringRef extension) {
  llvm::SmallString<128> result(path);
  llvm::sys::path::replace_extension(result, extension);
  return std::string(result);
}

} // namespace

bool namesFile(const std::string &path) {
  return !path.empty() && path != "-" && !namesDevice(path) && !StringRef("/\\").contains(path.back());
}

std::string OutputPaths::withSuffix(const std::string &path) const {
  if (!namesFile(path))
    return path;
  return std::string(path).insert(path.size() - llvm::sys::path::extension(path).size(),
                                  suffixes.lookup(path));
}

std::string preprocessedPath(const Options &options) {
  const OutputPaths &paths = options.paths;
  return !paths.preprocessed.empty() ? paths.preprocessed
         : !paths.object.empty()     ? paths.object
         : options.input == "-"      ? "-"
                                     : withExtension(options.input, "i");
}

std::string dependencyTarget(const Options &options) {
  const OutputPaths &paths = options.paths;
  if (!options.dependencyTarget.empty())
    return options.dependencyTarget;
  for (const std::string *path : {&paths.object, &paths.header, &paths.listing, &paths.preprocessed,
                                  &paths.layoutHeader, &paths.reflectionJson, &paths.reflection,
                                  &paths.rootSignature, &paths.hash, &paths.privateData, &options.input})
    if (!path->empty() && *path != "-")
      return *path;
  return "";
}

std::string dependencyPath(const Options &options) {
  return !options.paths.dependencies.empty()          ? options.paths.dependencies
         : options.action == Action::ListDependencies ? "-"
         : options.writeDependencies                  ? withExtension(dependencyTarget(options), "d")
                                                      : "";
}

void addSuffixes(Options &options) {
  OutputPaths &paths = options.paths;
  auto nameAfter = [&](std::string &path, const std::string &name, StringRef model) {
    if (path.empty() && !model.empty())
      paths.suffixes.try_emplace(path = name, paths.suffixes.lookup(model));
  };
  if (options.action == Action::Preprocess && paths.object.empty())
    nameAfter(paths.preprocessed, preprocessedPath(options), options.input);
  nameAfter(paths.dependencies, dependencyPath(options), dependencyTarget(options));
  for (auto path : AllPaths)
    paths.*path = paths.withSuffix(paths.*path);
  options.dependencyTarget = paths.withSuffix(options.dependencyTarget);
}

std::vector<std::string> namedOutputFiles(const Options &options) {
  std::vector<std::string> files{dependencyPath(options)};
  if (options.action == Action::Preprocess)
    files.push_back(preprocessedPath(options));
  for (auto path : AllPaths)
    files.push_back(options.paths.*path);
  for (const TargetOption &option : options.target->description().options)
    if (const auto path = option.valueName == "FILE" ? options.request.last(option.name) : std::nullopt)
      files.push_back(options.paths.withSuffix(path->str()));
  llvm::erase_if(files, [](const std::string &path) { return !namesFile(path); });
  return files;
}

} // namespace hlslc::driver
