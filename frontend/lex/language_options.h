// What the command line tells the front end about the language to accept.
#pragma once

#include "ir/core/target_description.h"

#include <cstdint>
#include <string>
#include <vector>

namespace hlslc::lex {

/// The first part of `-T`.
enum class ProfileKind : uint8_t {
  Pixel,
  Vertex,
  Geometry,
  Hull,
  Domain,
  Compute,
  Library,
  Mesh,
  Amplification,
  RootSignature,
};

/// The value of `version` for `-HV 202x`.
constexpr unsigned hlsl202x = 2029;

struct LanguageOptions {
  /// `-HV`: 2016, 2017, 2018, 2021 or hlsl202x.
  unsigned version = 2021;
  ProfileKind profile = ProfileKind::Library;
  unsigned modelMajor = 6;
  unsigned modelMinor = 0;
  /// `-E`; empty for a library.
  std::string entryPoint;
  /// `-exports`, as given.
  std::vector<std::string> exports;
  /// `-enable-16bit-types`
  bool native16BitTypes = false;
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
  /// `-force-rootsig-ver`: root signatures have version 1.0 or 1.1.
  unsigned rootSignatureMinor = 1;

  bool modelAtLeast(unsigned major, unsigned minor) const {
    return modelMajor != major ? modelMajor > major : modelMinor >= minor;
  }
};

} // namespace hlslc::lex
