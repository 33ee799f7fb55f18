// What the programs need of their system, in the same form on each.
#pragma once

#define NOMINMAX
#include <dxcapi.h>

#include <cstring>
#include <string>

#ifdef _WIN32
#include <direct.h>
// MinGW has no ATL, and Visual Studio need not.
#include <dxc/com_ptr.h>
#include <oleauto.h>

// Direct3D's own header gives these their IDs.
CROSS_PLATFORM_UUIDOF(ID3D12ShaderReflection, "5a58797d-a72c-478d-8ba2-efc6b0efe88e")
CROSS_PLATFORM_UUIDOF(ID3D12LibraryReflection, "8e349d19-54db-4a56-9dc9-119d87bdb804")

inline void *open_library(const char *path) { return LoadLibraryA(path); }
inline void close_library(void *library) { FreeLibrary(HMODULE(library)); }
inline void *find_symbol(void *library, const char *name) { return (void *)GetProcAddress(HMODULE(library), name); }
#else
#include <unistd.h>
#define interface struct

inline void *open_library(const char *path) { return dlopen(path, RTLD_NOW); }
inline void close_library(void *library) { dlclose(library); }
inline void *find_symbol(void *library, const char *name) { return dlsym(library, name); }
#endif

#include <d3d12shader.h>

// A path with the slashes that an include handler is given.
inline std::wstring native(std::wstring path) {
#ifdef _WIN32
  for (wchar_t &letter : path)
    letter = letter == L'/' ? L'\\' : letter;
#endif
  return path;
}
