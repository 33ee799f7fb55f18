// The interfaces of hlslc's dxcompiler library, which are binary-compatible with Microsoft's. docs/dxcompiler.md says
// what each does, and which need Microsoft's library in `dxc-original`.
#pragma once

#ifdef _WIN32
#include <windows.h>
#include <objidl.h>
#ifdef __MINGW32__
#include "guid.h"
#define DXC_ID_BYTE(text, index) dxc_adapter::guid(text).Data4[index]
#define CROSS_PLATFORM_UUIDOF(Interface, text)                                                                         \
  struct Interface;                                                                                                    \
  __CRT_UUID_DECL(Interface, dxc_adapter::guid(text).Data1, dxc_adapter::guid(text).Data2,                             \
                  dxc_adapter::guid(text).Data3, DXC_ID_BYTE(text, 0), DXC_ID_BYTE(text, 1), DXC_ID_BYTE(text, 2),     \
                  DXC_ID_BYTE(text, 3), DXC_ID_BYTE(text, 4), DXC_ID_BYTE(text, 5), DXC_ID_BYTE(text, 6),              \
                  DXC_ID_BYTE(text, 7))
#else
#define CROSS_PLATFORM_UUIDOF(Interface, text) struct __declspec(uuid(text)) Interface;
#endif
#else
#include "WinAdapter.h"
#include <dlfcn.h>
#endif

extern "C" HRESULT __stdcall DxcCreateInstance(REFCLSID kind, REFIID id, void **out);
extern "C" HRESULT __stdcall DxcCreateInstance2(IMalloc *allocator, REFCLSID kind, REFIID id, void **out);
using DxcCreateInstanceProc = decltype(&DxcCreateInstance);
using DxcCreateInstance2Proc = decltype(&DxcCreateInstance2);

constexpr CLSID CLSID_DxcAssembler{0xd728db68, 0xf903, 0x4f80, {0x94, 0xcd, 0xdc, 0xcf, 0x76, 0xec, 0x71, 0x51}};
constexpr CLSID CLSID_DxcCompiler{0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr CLSID CLSID_DxcCompilerArgs{0x3e56ae82, 0x224d, 0x470f, {0xa1, 0xa1, 0xfe, 0x30, 0x16, 0xee, 0x9f, 0x9d}};
constexpr CLSID CLSID_DxcContainerBuilder{0x94134294, 0x411f, 0x4574, {0xb4, 0xd0, 0x87, 0x41, 0xe2, 0x52, 0x40, 0xd2}};
constexpr CLSID CLSID_DxcContainerReflection{
    0xb9f54489, 0x55b8, 0x400c, {0xba, 0x3a, 0x16, 0x75, 0xe4, 0x72, 0x8b, 0x91}};
constexpr CLSID CLSID_DxcDiaDataSource{0xcd1f6b73, 0x2ab0, 0x484d, {0x8e, 0xdc, 0xeb, 0xe7, 0xa4, 0x3c, 0xa0, 0x9f}};
constexpr CLSID CLSID_DxcLinker{0xef6a8087, 0xb0ea, 0x4d56, {0x9e, 0x45, 0xd0, 0x7e, 0x1a, 0x8b, 0x78, 0x06}};
constexpr CLSID CLSID_DxcOptimizer{0xae2cd79f, 0xcc22, 0x453f, {0x9b, 0x6b, 0xb1, 0x24, 0xe7, 0xa5, 0x20, 0x4c}};
constexpr CLSID CLSID_DxcPdbUtils{0x54621dfb, 0xf2ce, 0x457e, {0xae, 0x8c, 0xec, 0x35, 0x5f, 0xae, 0xec, 0x7c}};
constexpr CLSID CLSID_DxcUtils{0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
constexpr CLSID CLSID_DxcValidator{0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
constexpr CLSID CLSID_DxcLibrary = CLSID_DxcUtils;

// Code pages. The first stands for binary data, or for text whose byte order mark tells.
#define DXC_CP_ACP 0
#define DXC_CP_UTF8 65001
#define DXC_CP_UTF16 1200
#define DXC_CP_UTF32 12000
#define DXC_CP_WIDE (sizeof(wchar_t) == 2 ? DXC_CP_UTF16 : DXC_CP_UTF32)

#define DXC_FOURCC(a, b, c, d) (UINT32(a) | UINT32(b) << 8 | UINT32(c) << 16 | UINT32(d) << 24)
#define DXC_PART_DXIL DXC_FOURCC('D', 'X', 'I', 'L')
#define DXC_PART_INPUT_SIGNATURE DXC_FOURCC('I', 'S', 'G', '1')
#define DXC_PART_OUTPUT_SIGNATURE DXC_FOURCC('O', 'S', 'G', '1')
#define DXC_PART_PATCH_CONSTANT_SIGNATURE DXC_FOURCC('P', 'S', 'G', '1')
#define DXC_PART_PDB DXC_FOURCC('I', 'L', 'D', 'B')
#define DXC_PART_PDB_NAME DXC_FOURCC('I', 'L', 'D', 'N')
#define DXC_PART_PRIVATE_DATA DXC_FOURCC('P', 'R', 'I', 'V')
#define DXC_PART_REFLECTION_DATA DXC_FOURCC('S', 'T', 'A', 'T')
#define DXC_PART_ROOT_SIGNATURE DXC_FOURCC('R', 'T', 'S', '0')
#define DXC_PART_SHADER_HASH DXC_FOURCC('H', 'A', 'S', 'H')

#define DXC_ARG_ALL_RESOURCES_BOUND L"-all_resources_bound"
#define DXC_ARG_AVOID_FLOW_CONTROL L"-Gfa"
#define DXC_ARG_DEBUG L"-Zi"
#define DXC_ARG_DEBUG_NAME_FOR_BINARY L"-Zsb"
#define DXC_ARG_DEBUG_NAME_FOR_SOURCE L"-Zss"
#define DXC_ARG_ENABLE_BACKWARDS_COMPATIBILITY L"-Gec"
#define DXC_ARG_ENABLE_STRICTNESS L"-Ges"
#define DXC_ARG_IEEE_STRICTNESS L"-Gis"
#define DXC_ARG_OPTIMIZATION_LEVEL0 L"-O0"
#define DXC_ARG_OPTIMIZATION_LEVEL1 L"-O1"
#define DXC_ARG_OPTIMIZATION_LEVEL2 L"-O2"
#define DXC_ARG_OPTIMIZATION_LEVEL3 L"-O3"
#define DXC_ARG_PACK_MATRIX_COLUMN_MAJOR L"-Zpc"
#define DXC_ARG_PACK_MATRIX_ROW_MAJOR L"-Zpr"
#define DXC_ARG_PREFER_FLOW_CONTROL L"-Gfp"
#define DXC_ARG_RESOURCES_MAY_ALIAS L"-res_may_alias"
#define DXC_ARG_SKIP_OPTIMIZATIONS L"-Od"
#define DXC_ARG_SKIP_VALIDATION L"-Vd"
#define DXC_ARG_WARNINGS_ARE_ERRORS L"-WX"

#define DXC_EXTRA_OUTPUT_NAME_STDOUT L"*stdout*"
#define DXC_EXTRA_OUTPUT_NAME_STDERR L"*stderr*"
#define DXC_HASHFLAG_INCLUDES_SOURCE 1

constexpr UINT32 DxcValidatorFlags_Default = 0;
constexpr UINT32 DxcValidatorFlags_InPlaceEdit = 1;
constexpr UINT32 DxcValidatorFlags_RootSignatureOnly = 2;
constexpr UINT32 DxcValidatorFlags_ModuleOnly = 4;
constexpr UINT32 DxcValidatorFlags_ValidMask = 7;
constexpr UINT32 DxcVersionInfoFlags_None = 0;
constexpr UINT32 DxcVersionInfoFlags_Debug = 1;
constexpr UINT32 DxcVersionInfoFlags_Internal = 2;

enum DXC_OUT_KIND : UINT32 {
  DXC_OUT_NONE,
  DXC_OUT_OBJECT,
  DXC_OUT_ERRORS,
  DXC_OUT_PDB,
  DXC_OUT_SHADER_HASH,
  DXC_OUT_DISASSEMBLY,
  DXC_OUT_HLSL,
  DXC_OUT_TEXT,
  DXC_OUT_REFLECTION,
  DXC_OUT_ROOT_SIGNATURE,
  DXC_OUT_EXTRA_OUTPUTS,
  DXC_OUT_REMARKS,
  DXC_OUT_TIME_REPORT,
  DXC_OUT_TIME_TRACE,
  DXC_OUT_NUM_ENUMS,
  DXC_OUT_LAST = DXC_OUT_NUM_ENUMS - 1,
};

struct DxcBuffer {
  const void *Ptr;
  SIZE_T Size;
  UINT Encoding;
};
using DxcText = DxcBuffer;

// A null value defines the macro as 1.
struct DxcDefine {
  LPCWSTR Name;
  LPCWSTR Value;
};

struct DxcArgPair {
  LPCWSTR pName;
  LPCWSTR pValue;
};

// What DXC_OUT_SHADER_HASH holds.
struct DxcShaderHash {
  UINT32 Flags;
  BYTE HashDigest[16];
};

// Only 32-bit Windows has a calling convention to name, and it applies to the methods marked so.
#define DXC_CALL STDMETHODCALLTYPE

// An empty blob has a null pointer.
CROSS_PLATFORM_UUIDOF(IDxcBlob, "8ba5fb08-5195-40e2-ac58-0d989c3a0102")
struct IDxcBlob : IUnknown {
  virtual void *DXC_CALL GetBufferPointer() = 0;
  virtual SIZE_T DXC_CALL GetBufferSize() = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcBlobEncoding, "7241d424-2646-4191-97c0-98e96e42fc68")
struct IDxcBlobEncoding : IDxcBlob {
  virtual HRESULT DXC_CALL GetEncoding(BOOL *is_known, UINT32 *code_page) = 0;
};

// The terminator counts in the size, but not in the length.
CROSS_PLATFORM_UUIDOF(IDxcBlobUtf8, "3da636c9-ba71-4024-a301-30cbf125305b")
struct IDxcBlobUtf8 : IDxcBlobEncoding {
  virtual LPCSTR DXC_CALL GetStringPointer() = 0;
  virtual SIZE_T DXC_CALL GetStringLength() = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcBlobWide, "a3f84eab-0faa-497e-a39c-ee6ed60b2d84")
struct IDxcBlobWide : IDxcBlobEncoding {
  virtual LPCWSTR DXC_CALL GetStringPointer() = 0;
  virtual SIZE_T DXC_CALL GetStringLength() = 0;
};
#ifdef _WIN32
using IDxcBlobUtf16 = IDxcBlobWide;
#define GetBlobAsUtf16 GetBlobAsWide
#endif

// A failure, or a null blob, sends the search on to the next folder.
CROSS_PLATFORM_UUIDOF(IDxcIncludeHandler, "7f61fc7d-950d-467f-b3e3-3c02fb49187c")
struct IDxcIncludeHandler : IUnknown {
  virtual HRESULT DXC_CALL LoadSource(LPCWSTR name, IDxcBlob **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcCompilerArgs, "73effe2a-70dc-45f8-9690-eff64c02429d")
struct IDxcCompilerArgs : IUnknown {
  virtual LPCWSTR *DXC_CALL GetArguments() = 0;
  virtual UINT32 DXC_CALL GetCount() = 0;
  virtual HRESULT DXC_CALL AddArguments(LPCWSTR *arguments, UINT32 count) = 0;
  virtual HRESULT DXC_CALL AddArgumentsUTF8(LPCSTR *arguments, UINT32 count) = 0;
  virtual HRESULT DXC_CALL AddDefines(const DxcDefine *defines, UINT32 count) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcOperationResult, "cedb484a-d4e9-445a-b991-ca21ca157dc2")
struct IDxcOperationResult : IUnknown {
  virtual HRESULT DXC_CALL GetStatus(HRESULT *out) = 0;
  virtual HRESULT DXC_CALL GetResult(IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL GetErrorBuffer(IDxcBlobEncoding **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcResult, "58346cda-dde7-4497-9461-6f87af5e0659")
struct IDxcResult : IDxcOperationResult {
  virtual BOOL DXC_CALL HasOutput(DXC_OUT_KIND kind) = 0;
  virtual HRESULT DXC_CALL GetOutput(DXC_OUT_KIND kind, REFIID id, void **out, IDxcBlobWide **name) = 0;
  virtual UINT32 GetNumOutputs() = 0;
  virtual DXC_OUT_KIND GetOutputByIndex(UINT32 index) = 0;
  virtual DXC_OUT_KIND PrimaryOutput() = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcExtraOutputs, "319b37a2-a5c2-494a-a5de-4801b2faf989")
struct IDxcExtraOutputs : IUnknown {
  virtual UINT32 DXC_CALL GetOutputCount() = 0;
  virtual HRESULT DXC_CALL GetOutput(UINT32 index, REFIID id, void **out, IDxcBlobWide **type,
                                     IDxcBlobWide **name) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcUtils, "4605c4cb-2019-492a-ada4-65f20bb7d67f")
struct IDxcUtils : IUnknown {
  virtual HRESULT DXC_CALL CreateBlobFromBlob(IDxcBlob *blob, UINT32 offset, UINT32 length, IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL CreateBlobFromPinned(const void *data, UINT32 size, UINT32 code_page,
                                                IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL MoveToBlob(const void *data, IMalloc *allocator, UINT32 size, UINT32 code_page,
                                      IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL CreateBlob(const void *data, UINT32 size, UINT32 code_page, IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL LoadFile(LPCWSTR name, UINT32 *code_page, IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL CreateReadOnlyStreamFromBlob(IDxcBlob *blob, IStream **out) = 0;
  virtual HRESULT DXC_CALL CreateDefaultIncludeHandler(IDxcIncludeHandler **out) = 0;
  virtual HRESULT DXC_CALL GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobUtf8 **out) = 0;
  virtual HRESULT DXC_CALL GetBlobAsWide(IDxcBlob *blob, IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetDxilContainerPart(const DxcBuffer *container, UINT32 part, void **data,
                                                UINT32 *size) = 0;
  virtual HRESULT DXC_CALL CreateReflection(const DxcBuffer *data, REFIID id, void **out) = 0;
  virtual HRESULT DXC_CALL BuildArguments(LPCWSTR name, LPCWSTR entry, LPCWSTR profile, LPCWSTR *arguments,
                                          UINT32 count, const DxcDefine *defines, UINT32 define_count,
                                          IDxcCompilerArgs **out) = 0;
  virtual HRESULT DXC_CALL GetPDBContents(IDxcBlob *pdb, IDxcBlob **hash, IDxcBlob **container) = 0;
};

// The older form of IDxcUtils.
CROSS_PLATFORM_UUIDOF(IDxcLibrary, "e5204dc7-d18c-4c3c-bdfb-851673980fe7")
struct IDxcLibrary : IUnknown {
  virtual HRESULT DXC_CALL SetMalloc(IMalloc *allocator) = 0;
  virtual HRESULT DXC_CALL CreateBlobFromBlob(IDxcBlob *blob, UINT32 offset, UINT32 length, IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL CreateBlobFromFile(LPCWSTR name, UINT32 *code_page, IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL CreateBlobWithEncodingFromPinned(const void *data, UINT32 size, UINT32 code_page,
                                                            IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL CreateBlobWithEncodingOnHeapCopy(const void *data, UINT32 size, UINT32 code_page,
                                                            IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL CreateBlobWithEncodingOnMalloc(const void *data, IMalloc *allocator, UINT32 size,
                                                          UINT32 code_page, IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL CreateIncludeHandler(IDxcIncludeHandler **out) = 0;
  virtual HRESULT DXC_CALL CreateStreamFromBlobReadOnly(IDxcBlob *blob, IStream **out) = 0;
  virtual HRESULT DXC_CALL GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL GetBlobAsWide(IDxcBlob *blob, IDxcBlobEncoding **out) = 0;
};

// The methods succeed for a wrong shader too. The result has the status.
CROSS_PLATFORM_UUIDOF(IDxcCompiler3, "228b4687-5a6a-4730-900c-9702b2203f54")
struct IDxcCompiler3 : IUnknown {
  virtual HRESULT DXC_CALL Compile(const DxcBuffer *source, LPCWSTR *arguments, UINT32 count,
                                   IDxcIncludeHandler *handler, REFIID id, void **out) = 0;
  virtual HRESULT DXC_CALL Disassemble(const DxcBuffer *program, REFIID id, void **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcCompiler, "8c210bf3-011f-4422-8d70-6f9acb8db617")
struct IDxcCompiler : IUnknown {
  virtual HRESULT DXC_CALL Compile(IDxcBlob *source, LPCWSTR name, LPCWSTR entry, LPCWSTR profile, LPCWSTR *arguments,
                                   UINT32 count, const DxcDefine *defines, UINT32 define_count,
                                   IDxcIncludeHandler *handler, IDxcOperationResult **out) = 0;
  virtual HRESULT DXC_CALL Preprocess(IDxcBlob *source, LPCWSTR name, LPCWSTR *arguments, UINT32 count,
                                      const DxcDefine *defines, UINT32 define_count, IDxcIncludeHandler *handler,
                                      IDxcOperationResult **out) = 0;
  virtual HRESULT DXC_CALL Disassemble(IDxcBlob *program, IDxcBlobEncoding **out) = 0;
};

// The PDB's name is freed with CoTaskMemFree.
CROSS_PLATFORM_UUIDOF(IDxcCompiler2, "a005a9d9-b8bb-4594-b5c9-0e633bec4d37")
struct IDxcCompiler2 : IDxcCompiler {
  virtual HRESULT DXC_CALL CompileWithDebug(IDxcBlob *source, LPCWSTR name, LPCWSTR entry, LPCWSTR profile,
                                            LPCWSTR *arguments, UINT32 count, const DxcDefine *defines,
                                            UINT32 define_count, IDxcIncludeHandler *handler, IDxcOperationResult **out,
                                            LPWSTR *pdb_name, IDxcBlob **pdb) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcLinker, "f1b5be2a-62dd-4327-a1c2-42ac1e1e78e6")
struct IDxcLinker : IUnknown {
  virtual HRESULT RegisterLibrary(LPCWSTR name, IDxcBlob *library) = 0;
  virtual HRESULT DXC_CALL Link(LPCWSTR entry, LPCWSTR profile, const LPCWSTR *names, UINT32 name_count,
                                const LPCWSTR *arguments, UINT32 count, IDxcOperationResult **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcValidator, "a6e82bd2-1fd7-4826-9811-2857e797f49a")
struct IDxcValidator : IUnknown {
  virtual HRESULT DXC_CALL Validate(IDxcBlob *program, UINT32 flags, IDxcOperationResult **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcValidator2, "458e1fd1-b1b2-4750-a6e1-9c10f03bed92")
struct IDxcValidator2 : IDxcValidator {
  virtual HRESULT DXC_CALL ValidateWithDebug(IDxcBlob *program, UINT32 flags, DxcBuffer *debug_bitcode,
                                             IDxcOperationResult **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcContainerBuilder, "334b1f50-2292-4b35-99a1-25588d8c17fe")
struct IDxcContainerBuilder : IUnknown {
  virtual HRESULT DXC_CALL Load(IDxcBlob *container) = 0;
  virtual HRESULT DXC_CALL AddPart(UINT32 part, IDxcBlob *data) = 0;
  virtual HRESULT DXC_CALL RemovePart(UINT32 part) = 0;
  virtual HRESULT DXC_CALL SerializeContainer(IDxcOperationResult **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcContainerReflection, "d2c21b26-8350-4bdc-976a-331ce6f4c54c")
struct IDxcContainerReflection : IUnknown {
  virtual HRESULT DXC_CALL Load(IDxcBlob *container) = 0;
  virtual HRESULT DXC_CALL GetPartCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetPartKind(UINT32 index, UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetPartContent(UINT32 index, IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL FindFirstPartKind(UINT32 part, UINT32 *index) = 0;
  virtual HRESULT DXC_CALL GetPartReflection(UINT32 index, REFIID id, void **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcAssembler, "091f7a26-1c1f-4948-904b-e6e3a8a771d5")
struct IDxcAssembler : IUnknown {
  virtual HRESULT DXC_CALL AssembleToContainer(IDxcBlob *listing, IDxcOperationResult **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcOptimizerPass, "ae2cd79f-cc22-453f-9b6b-b124e7a5204c")
struct IDxcOptimizerPass : IUnknown {
  virtual HRESULT DXC_CALL GetOptionName(LPWSTR *out) = 0;
  virtual HRESULT DXC_CALL GetDescription(LPWSTR *out) = 0;
  virtual HRESULT DXC_CALL GetOptionArgCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetOptionArgName(UINT32 index, LPWSTR *out) = 0;
  virtual HRESULT DXC_CALL GetOptionArgDescription(UINT32 index, LPWSTR *out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcOptimizer, "25740e2e-9cba-401b-9119-4fb42f39f270")
struct IDxcOptimizer : IUnknown {
  virtual HRESULT DXC_CALL GetAvailablePassCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetAvailablePass(UINT32 index, IDxcOptimizerPass **out) = 0;
  virtual HRESULT DXC_CALL RunOptimizer(IDxcBlob *program, LPCWSTR *options, UINT32 count, IDxcBlob **out,
                                        IDxcBlobEncoding **text) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcVersionInfo, "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e")
struct IDxcVersionInfo : IUnknown {
  virtual HRESULT DXC_CALL GetVersion(UINT32 *major, UINT32 *minor) = 0;
  virtual HRESULT DXC_CALL GetFlags(UINT32 *out) = 0;
};

// Here and in IDxcVersionInfo3, the text is freed with CoTaskMemFree.
CROSS_PLATFORM_UUIDOF(IDxcVersionInfo2, "fb6904c4-42f0-4b62-9c46-983af7da7c83")
struct IDxcVersionInfo2 : IDxcVersionInfo {
  virtual HRESULT DXC_CALL GetCommitInfo(UINT32 *count, char **hash) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcVersionInfo3, "5e13e843-9d25-473c-9ad2-03b2d0b44b1e")
struct IDxcVersionInfo3 : IUnknown {
  virtual HRESULT DXC_CALL GetCustomVersionString(char **out) = 0;
};

CROSS_PLATFORM_UUIDOF(IDxcPdbUtils2, "4315d938-f369-4f93-95a2-252017cc3807")
struct IDxcPdbUtils2 : IUnknown {
  virtual HRESULT DXC_CALL Load(IDxcBlob *pdb_or_program) = 0;
  virtual HRESULT DXC_CALL GetSourceCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetSource(UINT32 index, IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL GetSourceName(UINT32 index, IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetLibraryPDBCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetLibraryPDB(UINT32 index, IDxcPdbUtils2 **out, IDxcBlobWide **name) = 0;
  virtual HRESULT DXC_CALL GetFlagCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetFlag(UINT32 index, IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetArgCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetArg(UINT32 index, IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetArgPairCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetArgPair(UINT32 index, IDxcBlobWide **name, IDxcBlobWide **value) = 0;
  virtual HRESULT DXC_CALL GetDefineCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetDefine(UINT32 index, IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetTargetProfile(IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetEntryPoint(IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetMainFileName(IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetHash(IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL GetName(IDxcBlobWide **out) = 0;
  virtual HRESULT DXC_CALL GetVersionInfo(IDxcVersionInfo **out) = 0;
  virtual HRESULT DXC_CALL GetCustomToolchainID(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetCustomToolchainData(IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL GetWholeDxil(IDxcBlob **out) = 0;
  virtual BOOL DXC_CALL IsFullPDB() = 0;
  virtual BOOL DXC_CALL IsPDBRef() = 0;
};

// The older form of IDxcPdbUtils2. Its strings are freed with SysFreeString.
CROSS_PLATFORM_UUIDOF(IDxcPdbUtils, "e6c9647e-9d6a-4c3b-b94c-524b5a6c343d")
struct IDxcPdbUtils : IUnknown {
  virtual HRESULT DXC_CALL Load(IDxcBlob *pdb_or_program) = 0;
  virtual HRESULT DXC_CALL GetSourceCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetSource(UINT32 index, IDxcBlobEncoding **out) = 0;
  virtual HRESULT DXC_CALL GetSourceName(UINT32 index, BSTR *out) = 0;
  virtual HRESULT DXC_CALL GetFlagCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetFlag(UINT32 index, BSTR *out) = 0;
  virtual HRESULT DXC_CALL GetArgCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetArg(UINT32 index, BSTR *out) = 0;
  virtual HRESULT DXC_CALL GetArgPairCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetArgPair(UINT32 index, BSTR *name, BSTR *value) = 0;
  virtual HRESULT DXC_CALL GetDefineCount(UINT32 *out) = 0;
  virtual HRESULT DXC_CALL GetDefine(UINT32 index, BSTR *out) = 0;
  virtual HRESULT DXC_CALL GetTargetProfile(BSTR *out) = 0;
  virtual HRESULT DXC_CALL GetEntryPoint(BSTR *out) = 0;
  virtual HRESULT DXC_CALL GetMainFileName(BSTR *out) = 0;
  virtual HRESULT DXC_CALL GetHash(IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL GetName(BSTR *out) = 0;
  virtual BOOL DXC_CALL IsFullPDB() = 0;
  virtual HRESULT DXC_CALL GetFullPDB(IDxcBlob **out) = 0;
  virtual HRESULT DXC_CALL GetVersionInfo(IDxcVersionInfo **out) = 0;
  virtual HRESULT DXC_CALL SetCompiler(IDxcCompiler3 *compiler) = 0;
  virtual HRESULT DXC_CALL CompileForFullPDB(IDxcResult **out) = 0;
  virtual HRESULT DXC_CALL OverrideArgs(DxcArgPair *pairs, UINT32 count) = 0;
  virtual HRESULT DXC_CALL OverrideRootSignature(LPCWSTR text) = 0;
};

#undef DXC_CALL
