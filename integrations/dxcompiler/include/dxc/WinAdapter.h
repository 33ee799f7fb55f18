// The Windows types, and as much of COM, as programs that use dxcapi.h expect on other systems.
#pragma once
#ifndef _WIN32

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <cwchar>
#include <type_traits>
#include <utility>

using BYTE = uint8_t;
using LPBYTE = uint8_t *;
using UINT8 = uint8_t;
using WORD = uint16_t;
using INT = int;
using UINT = unsigned;
using UINT32 = uint32_t;
using DWORD = uint32_t;
using UINT64 = uint64_t;
using LONG = long;
using ULONG = unsigned long;
using SIZE_T = size_t;
using BOOL = bool;
using HRESULT = int32_t;
using HMODULE = void *;
using RPC_IF_HANDLE = void *;
using LPVOID = void *;
using LPCVOID = const void *;
using LPSTR = char *;
using LPCSTR = const char *;
using WCHAR = wchar_t;
using LPWSTR = wchar_t *;
using LPCWSTR = const wchar_t *;
using BSTR = wchar_t *;

#ifndef TRUE
#define TRUE true
#define FALSE false
#endif
#define CP_ACP 0
#define CP_UTF8 65001
#define _countof(array) (sizeof(array) / sizeof(*(array)))

#define SUCCEEDED(code) (HRESULT(code) >= 0)
#define FAILED(code) (HRESULT(code) < 0)
#define S_OK HRESULT(0)
#define S_FALSE HRESULT(1)
#define E_BOUNDS HRESULT(0x8000000b)
#define E_NOTIMPL HRESULT(0x80004001)
#define E_NOINTERFACE HRESULT(0x80004002)
#define E_POINTER HRESULT(0x80004003)
#define E_ABORT HRESULT(0x80004004)
#define E_FAIL HRESULT(0x80004005)
#define E_UNEXPECTED HRESULT(0x8000ffff)
#define E_ACCESSDENIED HRESULT(0x80070005)
#define E_OUTOFMEMORY HRESULT(0x8007000e)
#define E_INVALIDARG HRESULT(0x80070057)
#define E_NOT_VALID_STATE HRESULT(0x8007139f)
#define REGDB_E_CLASSNOTREG HRESULT(0x80040154)

// Annotations that include handlers and Direct3D's headers are written with.
#define __stdcall
#define STDMETHODCALLTYPE
#define _In_
#define _In_z_
#define _In_opt_
#define _In_opt_z_
#define _Out_
#define _Out_opt_
#define _Inout_
#define _COM_Outptr_
#define _COM_Outptr_opt_
#define _COM_Outptr_result_maybenull_
#define _Outptr_
#define __RPC_FAR
#define EXTERN_C extern "C"
#define STDMETHOD_(Result, name) virtual Result name
#define STDMETHOD(name) virtual HRESULT name
#define DECLARE_INTERFACE(Interface) struct Interface
#define DECLARE_INTERFACE_(Interface, Base) struct Interface : Base
#define MIDL_INTERFACE(text) struct
#define DEFINE_GUID(name, a, b, c, ...) constexpr GUID name{a, b, c, {__VA_ARGS__}}
#define DECLSPEC_UUID(text)
#define COM_NO_WINDOWS_H
#define THIS
#define THIS_
#define PURE = 0

typedef struct _GUID {
  uint32_t Data1;
  uint16_t Data2;
  uint16_t Data3;
  uint8_t Data4[8];
} GUID;
using IID = GUID;
using CLSID = GUID;
using REFGUID = const GUID &;
using REFIID = const GUID &;
using REFCLSID = const GUID &;

inline bool operator==(REFGUID a, REFGUID b) { return std::memcmp(&a, &b, sizeof a) == 0; }
inline bool operator!=(REFGUID a, REFGUID b) { return !(a == b); }
inline bool IsEqualIID(REFIID a, REFIID b) { return a == b; }
inline bool IsEqualCLSID(REFCLSID a, REFCLSID b) { return a == b; }

#include "guid.h"

template <class Interface> REFIID __emulated_uuidof();

#define CROSS_PLATFORM_UUIDOF(Interface, text)                                                                         \
  struct Interface;                                                                                                    \
  template <> inline REFIID __emulated_uuidof<Interface>() {                                                           \
    static constexpr GUID id = dxc_adapter::guid(text);                                                                \
    return id;                                                                                                         \
  }
#define __uuidof(interface_or_value) __emulated_uuidof<typename std::decay<__typeof__(interface_or_value)>::type>()
#define IID_PPV_ARGS(out) __uuidof(**(out)), reinterpret_cast<void **>(out)

CROSS_PLATFORM_UUIDOF(IUnknown, "00000000-0000-0000-c000-000000000046")
struct IUnknown {
  virtual HRESULT QueryInterface(REFIID id, void **out) = 0;
  virtual ULONG AddRef() = 0;
  virtual ULONG Release() = 0;
  template <class Interface> HRESULT QueryInterface(Interface **out) { return QueryInterface(IID_PPV_ARGS(out)); }
};

CROSS_PLATFORM_UUIDOF(IMalloc, "00000002-0000-0000-c000-000000000046")
struct IMalloc : IUnknown {
  virtual void *Alloc(SIZE_T size) = 0;
  virtual void *Realloc(void *block, SIZE_T size) = 0;
  virtual void Free(void *block) = 0;
  virtual SIZE_T GetSize(void *block) = 0;
  virtual int DidAlloc(void *block) = 0;
  virtual void HeapMinimize() = 0;
};

struct IStream;

// Direct3D's d3d12shader.h declares these, but gives them their IDs only on Windows.
CROSS_PLATFORM_UUIDOF(ID3D12ShaderReflection, "5a58797d-a72c-478d-8ba2-efc6b0efe88e")
CROSS_PLATFORM_UUIDOF(ID3D12LibraryReflection, "8e349d19-54db-4a56-9dc9-119d87bdb804")

inline void *CoTaskMemAlloc(SIZE_T size) { return std::malloc(size); }
inline void CoTaskMemFree(void *block) { std::free(block); }

// A BSTR's block starts with its size in bytes, before the text.
inline UINT SysStringLen(BSTR text) { return text ? reinterpret_cast<uint32_t *>(text)[-1] / sizeof *text : 0; }
inline void SysFreeString(BSTR text) { std::free(text ? reinterpret_cast<uint32_t *>(text) - 1 : nullptr); }

#include "com_ptr.h"

#endif
