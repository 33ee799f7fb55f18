// The part of the library's interface that engine.cpp calls, for machines that lack Microsoft's header.
// A method that it does not call is only a numbered slot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

using HRESULT = int32_t;
using UINT = uint32_t;
using UINT32 = uint32_t;
using ULONG = unsigned long;
using BOOL = bool;
using LPCWSTR = const wchar_t *;

constexpr HRESULT S_OK = 0, E_NOINTERFACE = 0x80004002, E_FAIL = 0x80004005, E_INVALIDARG = 0x80070057;
constexpr UINT32 DXC_CP_ACP = 0, DXC_CP_UTF8 = 65001, DXC_CP_WIDE = 12000;
constexpr UINT32 DXC_PART_DXIL = 0x4c495844, DXC_PART_PDB = 0x42444c49, DXC_PART_REFLECTION_DATA = 0x54415453;
constexpr UINT32 DxcValidatorFlags_InPlaceEdit = 1;

struct GUID {
  uint32_t first;
  uint16_t second, third;
  uint8_t rest[8];
};
using REFIID = const GUID &;

constexpr GUID guid(uint32_t first, uint16_t second, uint16_t third, uint64_t rest) {
  GUID id{first, second, third, {}};
  for (int index = 0; index < 8; index++)
    id.rest[index] = uint8_t(rest >> (56 - 8 * index));
  return id;
}

#define __uuidof(Interface) Interface::id
#define ID(...) static constexpr GUID id = guid(__VA_ARGS__)
#define SLOT(number) virtual void slot##number() = 0

constexpr GUID CLSID_DxcCompiler = guid(0x73e22d93, 0xe6ce, 0x47f3, 0xb5bff0664f39c1b0);
constexpr GUID CLSID_DxcContainerBuilder = guid(0x94134294, 0x411f, 0x4574, 0xb4d08741e25240d2);
constexpr GUID CLSID_DxcContainerReflection = guid(0xb9f54489, 0x55b8, 0x400c, 0xba3a1675e4728b91);
constexpr GUID CLSID_DxcLinker = guid(0xef6a8087, 0xb0ea, 0x4d56, 0x9e45d07e1a8b7806);
constexpr GUID CLSID_DxcOptimizer = guid(0xae2cd79f, 0xcc22, 0x453f, 0x9b6bb124e7a5204c);
constexpr GUID CLSID_DxcUtils = guid(0x6245d6af, 0x66e0, 0x48fd, 0x80b44d271796748c);
constexpr GUID CLSID_DxcValidator = guid(0x8ca3e215, 0xf728, 0x4cf3, 0x8cdd88af917587a1);

extern "C" HRESULT DxcCreateInstance(REFIID, REFIID, void **);

struct DxcBuffer {
  const void *Ptr;
  size_t Size;
  UINT Encoding;
};

struct DxcDefine {
  LPCWSTR Name, Value;
};

enum DXC_OUT_KIND { DXC_OUT_OBJECT = 1, DXC_OUT_ERRORS, DXC_OUT_PDB, DXC_OUT_SHADER_HASH, DXC_OUT_DISASSEMBLY,
                    DXC_OUT_HLSL, DXC_OUT_TEXT, DXC_OUT_REFLECTION, DXC_OUT_ROOT_SIGNATURE };

struct IUnknown {
  ID(0, 0, 0, 0xc000000000000046);
  virtual HRESULT QueryInterface(REFIID, void **) = 0;
  virtual ULONG AddRef() = 0;
  virtual ULONG Release() = 0;
};

struct IDxcBlob : IUnknown {
  ID(0x8ba5fb08, 0x5195, 0x40e2, 0xac580d989c3a0102);
  virtual void *GetBufferPointer() = 0;
  virtual size_t GetBufferSize() = 0;
};

struct IDxcBlobEncoding : IDxcBlob {
  virtual HRESULT GetEncoding(BOOL *, UINT32 *) = 0;
};

struct IDxcBlobUtf8 : IDxcBlobEncoding {
  ID(0x3da636c9, 0xba71, 0x4024, 0xa30130cbf125305b);
  virtual const char *GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcBlobWide : IDxcBlobEncoding {
  virtual LPCWSTR GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcIncludeHandler : IUnknown {
  virtual HRESULT LoadSource(LPCWSTR, IDxcBlob **) = 0;
};

struct IDxcCompilerArgs : IUnknown {
  virtual LPCWSTR *GetArguments() = 0;
  virtual UINT32 GetCount() = 0;
};

struct IDxcOperationResult : IUnknown {
  virtual HRESULT GetStatus(HRESULT *) = 0;
  virtual HRESULT GetResult(IDxcBlob **) = 0;
  virtual HRESULT GetErrorBuffer(IDxcBlobEncoding **) = 0;
};

struct IDxcResult : IDxcOperationResult {
  ID(0x58346cda, 0xdde7, 0x4497, 0x94616f87af5e0659);
  virtual BOOL HasOutput(DXC_OUT_KIND) = 0;
  virtual HRESULT GetOutput(DXC_OUT_KIND, REFIID, void **, IDxcBlobWide **) = 0;
  SLOT(8); SLOT(9);
  virtual DXC_OUT_KIND PrimaryOutput() = 0;
};

struct IDxcCompiler3 : IUnknown {
  ID(0x228b4687, 0x5a6a, 0x4730, 0x900c9702b2203f54);
  virtual HRESULT Compile(const DxcBuffer *, LPCWSTR *, UINT32, IDxcIncludeHandler *, REFIID, void **) = 0;
  virtual HRESULT Disassemble(const DxcBuffer *, REFIID, void **) = 0;
};

struct IDxcUtils : IUnknown {
  ID(0x4605c4cb, 0x2019, 0x492a, 0xada465f20bb7d67f);
  virtual HRESULT CreateBlobFromBlob(IDxcBlob *, UINT32, UINT32, IDxcBlob **) = 0;
  virtual HRESULT CreateBlobFromPinned(const void *, UINT32, UINT32, IDxcBlobEncoding **) = 0;
  SLOT(5);
  virtual HRESULT CreateBlob(const void *, UINT32, UINT32, IDxcBlobEncoding **) = 0;
  SLOT(7); SLOT(8);
  virtual HRESULT CreateDefaultIncludeHandler(IDxcIncludeHandler **) = 0;
  virtual HRESULT GetBlobAsUtf8(IDxcBlob *, IDxcBlobUtf8 **) = 0;
  virtual HRESULT GetBlobAsWide(IDxcBlob *, IDxcBlobWide **) = 0;
  virtual HRESULT GetDxilContainerPart(const DxcBuffer *, UINT32, void **, UINT32 *) = 0;
  virtual HRESULT CreateReflection(const DxcBuffer *, REFIID, void **) = 0;
  virtual HRESULT BuildArguments(LPCWSTR, LPCWSTR, LPCWSTR, LPCWSTR *, UINT32, const DxcDefine *, UINT32,
                                 IDxcCompilerArgs **) = 0;
  virtual HRESULT GetPDBContents(IDxcBlob *, IDxcBlob **, IDxcBlob **) = 0;
};

struct IDxcValidator : IUnknown {
  ID(0xa6e82bd2, 0x1fd7, 0x4826, 0x98112857e797f49a);
  virtual HRESULT Validate(IDxcBlob *, UINT32, IDxcOperationResult **) = 0;
};

struct IDxcLinker : IUnknown {
  ID(0xf1b5be2a, 0x62dd, 0x4327, 0xa1c242ac1e1e78e6);
  virtual HRESULT RegisterLibrary(LPCWSTR, IDxcBlob *) = 0;
  virtual HRESULT Link(LPCWSTR, LPCWSTR, const LPCWSTR *, UINT32, const LPCWSTR *, UINT32, IDxcOperationResult **) = 0;
};

struct IDxcContainerBuilder : IUnknown {
  ID(0x334b1f50, 0x2292, 0x4b35, 0x99a125588d8c17fe);
  virtual HRESULT Load(IDxcBlob *) = 0;
  virtual HRESULT AddPart(UINT32, IDxcBlob *) = 0;
  virtual HRESULT RemovePart(UINT32) = 0;
  virtual HRESULT SerializeContainer(IDxcOperationResult **) = 0;
};

struct IDxcContainerReflection : IUnknown {
  ID(0xd2c21b26, 0x8350, 0x4bdc, 0x976a331ce6f4c54c);
  virtual HRESULT Load(IDxcBlob *) = 0;
  SLOT(4); SLOT(5); SLOT(6);
  virtual HRESULT FindFirstPartKind(UINT32, UINT32 *) = 0;
  virtual HRESULT GetPartReflection(UINT32, REFIID, void **) = 0;
};
