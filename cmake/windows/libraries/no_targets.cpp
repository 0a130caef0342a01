// Clang defines this one method beside its list of every architecture. Only a compile of OpenCL calls it.
#include <clang/Basic/TargetInfo.h>

bool clang::TargetInfo::validateOpenCLTarget(const LangOptions &, DiagnosticsEngine &) const { return false; }
