// What the command line tells the front end about the language to accept.
#pragma once

#include "ir/core/target_description.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hlslc::lex {

/// The value of `version` for `-HV 202x`.
constexpr unsigned Hlsl202x = 2029;

struct LanguageOptions {
  /// `-HV`: 2016, 2017, 2018, 2021 or Hlsl202x.
  unsigned version = 2021;
  /// The first part of `-T`. None for a root signature.
  std::optional<ir::Stage> profile = ir::Stage::Library;
  unsigned modelMajor = 6;
  unsigned modelMinor = 0;
  /// `-E`; empty for a library.
  std::string entryPoint;
  /// `-exports`, as given.
  std::vector<std::string> exports;
  /// `-default-linkage`: whether a library exports the functions that do not say.
  std::optional<bool> isExternalByDefault;
  /// `-enable-16bit-types`
  bool native16BitTypes = false;
  /// The `vk::` attributes that move bytes are read even if the target has no others.
  bool readsVulkanLayout = false;
  /// `-Zpr`
  bool rowMajorByDefault = false;
  /// Never null.
  const TargetDescription *target = &PlainTarget;
  /// On from shader model 6.7, or by `-enable-payload-qualifiers`.
  bool payloadQualifiers = false;
  /// `-Gec`: writable globals and Direct3D 9 semantics.
  bool backwardCompatible = false;
  /// `-Ges`
  bool strict = false;
  /// The warnings that follow control flow also cover the functions of includes that no code reaches.
  bool checksUnusedIncludes = false;
  /// `-force-rootsig-ver`: root signatures have version 1.0 or 1.1.
  unsigned rootSignatureMinor = 1;

  bool isLibrary() const { return profile == ir::Stage::Library; }
  bool modelAtLeast(unsigned major, unsigned minor) const {
    return modelMajor != major ? modelMajor > major : modelMinor >= minor;
  }
};

} // namespace hlslc::lex
