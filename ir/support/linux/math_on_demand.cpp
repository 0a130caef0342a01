// Loading the C library's mathematics takes 6% of a small compile, and most compiles fold no call of it. So
// the program and its own plugins are linked with these in its place, and the first call loads it.

#include <llvm/Support/ErrorHandling.h>

#include <atomic>
#include <dlfcn.h>
#include <gnu/lib-names.h>

namespace {

void *find(std::atomic<void *> &known, const char *name) {
  if (!known)
    if (void *library = dlopen(LIBM_SO, RTLD_LAZY))
      known = dlsym(library, name);
  // It comes with the C library, so only memory can be lacking.
  if (!known)
    llvm::report_bad_alloc_error(name);
  return known;
}

} // namespace

// The names in C++ differ from the symbols, as the headers declare those visible to all.
#define HLSLC_FORWARD(Result, name, parameters, arguments)                                                   \
  Result name##OnDemand parameters asm(#name);                                                               \
  Result name##OnDemand parameters {                                                                         \
    static std::atomic<void *> known;                                                                        \
    return reinterpret_cast<decltype(&name##OnDemand)>(find(known, #name)) arguments;                        \
  }
#define HLSLC_UNARY(name) HLSLC_FORWARD(double, name, (double x), (x))
#define HLSLC_BINARY(name) HLSLC_FORWARD(double, name, (double x, double y), (x, y))

HLSLC_UNARY(acos)
HLSLC_UNARY(asin)
HLSLC_UNARY(atan)
HLSLC_UNARY(ceil)
HLSLC_UNARY(cos)
HLSLC_UNARY(cosh)
HLSLC_UNARY(exp)
HLSLC_UNARY(exp2)
HLSLC_UNARY(floor)
HLSLC_UNARY(log)
HLSLC_UNARY(log10)
HLSLC_UNARY(log2)
HLSLC_UNARY(nearbyint)
HLSLC_UNARY(sin)
HLSLC_UNARY(sinh)
HLSLC_UNARY(sqrt)
HLSLC_UNARY(tan)
HLSLC_UNARY(tanh)
HLSLC_UNARY(trunc)
HLSLC_BINARY(atan2)
HLSLC_BINARY(fmod)
HLSLC_BINARY(pow)
HLSLC_FORWARD(double, frexp, (double x, int *exponent), (x, exponent))
HLSLC_FORWARD(double, ldexp, (double x, int exponent), (x, exponent))
HLSLC_FORWARD(double, modf, (double x, double *whole), (x, whole))
HLSLC_FORWARD(int, fesetenv, (const void *state), (state))
