// Direct3D's declarations of reflection. They bring many macros, `interface` among them, so include this
// last.
#pragma once

#ifdef _WIN32
#define NOMINMAX 1
#include <unknwn.h>
#else
#include <wsl/winadapter.h>
#endif

#include <directx/d3d12shader.h>
