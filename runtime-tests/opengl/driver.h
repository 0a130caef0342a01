// An OpenGL or OpenGL ES context with no window, and the objects of one job.
#pragma once

#include "runtime-tests/runner/runner.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <functional>
#include <memory>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

namespace hlslc::runtime::opengl {

struct ShaderText {
  GLenum type;
  std::string text;
};

/// Deletes the objects that it made, and remembers the first fault.
class Objects {
public:
  Objects() = default;
  Objects(const Objects &) = delete;
  ~Objects();

  GLuint make(void (*generate)(GLsizei, GLuint *), void (*destroy)(GLsizei, const GLuint *));
  GLuint buffer(llvm::ArrayRef<uint8_t> bytes);
  GLuint shader(const ShaderText &source);
  GLuint program(llvm::ArrayRef<ShaderText> sources);
  /// For state that the next job must not find.
  void atEnd(std::function<void()> undo) { cleanUps.push_back(std::move(undo)); }

  void fail(const llvm::Twine &message);
  std::string fault;

private:
  std::vector<std::function<void()>> cleanUps;
};

void readBuffer(GLuint buffer, llvm::MutableArrayRef<uint8_t> bytes);

/// It is current on the thread that opened it, until the process ends.
class Driver {
public:
  static llvm::Expected<std::unique_ptr<Driver>> open(bool isEs);

  /// A program of the runner's own, built once. The sources start after the version and the precisions.
  GLuint helper(llvm::ArrayRef<ShaderText> sources);
  /// The first error that the driver has reported since the last call, or nothing.
  std::string takeError() { return std::exchange(error, ""); }

  bool isEs = false;
  llvm::StringSet<> extensions;

private:
  std::string error;
  Objects lasting;
  llvm::StringMap<GLuint> helpers;
};

} // namespace hlslc::runtime::opengl
