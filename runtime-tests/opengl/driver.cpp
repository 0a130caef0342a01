#include "runtime-tests/opengl/driver.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace hlslc::runtime::opengl {
namespace {

std::string logOf(GLuint object, void (*getLog)(GLuint, GLsizei, GLsizei *, GLchar *)) {
  char text[4096] = "";
  getLog(object, sizeof text, nullptr, text);
  return text;
}

} // namespace

Objects::~Objects() {
  for (const std::function<void()> &undo : llvm::reverse(cleanUps))
    undo();
}

void Objects::fail(const llvm::Twine &message) {
  if (fault.empty())
    fault = message.str();
}

GLuint Objects::make(void (*generate)(GLsizei, GLuint *), void (*destroy)(GLsizei, const GLuint *)) {
  GLuint name = 0;
  generate(1, &name);
  atEnd([=] { destroy(1, &name); });
  return name;
}

GLuint Objects::buffer(llvm::ArrayRef<uint8_t> bytes) {
  const GLuint name = make(glGenBuffers, glDeleteBuffers);
  glBindBuffer(GL_COPY_WRITE_BUFFER, name);
  glBufferData(GL_COPY_WRITE_BUFFER, bytes.size(), bytes.data(), GL_DYNAMIC_COPY);
  return name;
}

GLuint Objects::shader(const ShaderText &source) {
  const GLuint name = glCreateShader(source.type);
  atEnd([=] { glDeleteShader(name); });
  const char *text = source.text.c_str();
  glShaderSource(name, 1, &text, nullptr);
  glCompileShader(name);
  GLint isCompiled = 0;
  glGetShaderiv(name, GL_COMPILE_STATUS, &isCompiled);
  if (!isCompiled)
    fail("the driver refuses a shader:\n" + logOf(name, glGetShaderInfoLog));
  return name;
}

GLuint Objects::program(llvm::ArrayRef<ShaderText> sources) {
  const GLuint name = glCreateProgram();
  atEnd([=] {
    glUseProgram(0);
    glDeleteProgram(name);
  });
  for (const ShaderText &source : sources)
    glAttachShader(name, shader(source));
  glLinkProgram(name);
  GLint isLinked = 0;
  glGetProgramiv(name, GL_LINK_STATUS, &isLinked);
  if (!isLinked)
    fail("the driver does not link the shaders:\n" + logOf(name, glGetProgramInfoLog));
  return name;
}

void readBuffer(GLuint buffer, llvm::MutableArrayRef<uint8_t> bytes) {
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  if (const void *data = glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytes.size(), GL_MAP_READ_BIT)) {
    std::memcpy(bytes.data(), data, bytes.size());
    glUnmapBuffer(GL_COPY_READ_BUFFER);
  }
}

llvm::Expected<std::unique_ptr<Driver>> Driver::open(bool isEs) {
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                               isEs ? 3 : 4,
                               EGL_CONTEXT_MINOR_VERSION,
                               isEs ? 2 : 5,
                               EGL_CONTEXT_OPENGL_DEBUG,
                               EGL_TRUE,
                               EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(isEs ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
    return failure("EGL has no surfaceless display; install Mesa's drivers");
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
  if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
    return failure(isEs ? "the driver has no OpenGL ES 3.2" : "the driver has no OpenGL 4.5");

  auto driver = std::make_unique<Driver>();
  driver->isEs = isEs;
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint index = 0; index < count; ++index)
    driver->extensions.insert(reinterpret_cast<const char *>(glGetStringi(GL_EXTENSIONS, index)));
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(
      [](GLenum source, GLenum type, GLuint, GLenum, GLsizei, const GLchar *message, const void *user) {
        auto &first = *static_cast<std::string *>(const_cast<void *>(user));
        if (source == GL_DEBUG_SOURCE_API && type == GL_DEBUG_TYPE_ERROR && first.empty())
          first = message;
      },
      &driver->error);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  // Desktop OpenGL can follow Direct3D's conventions itself. On ES, the compiler's flags do it.
  if (!isEs) {
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glFrontFace(GL_CW);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  }
  return driver;
}

GLuint Driver::helper(llvm::ArrayRef<ShaderText> sources) {
  GLuint &program = helpers[sources.back().text];
  if (program)
    return program;
  std::vector<ShaderText> whole = sources.vec();
  for (ShaderText &source : whole)
    source.text.insert(0, isEs ? "#version 320 es\nprecision highp float;\nprecision highp int;\n"
                               : "#version 450\n");
  program = lasting.program(whole);
  if (error.empty())
    error = std::exchange(lasting.fault, "");
  return program;
}

} // namespace hlslc::runtime::opengl
