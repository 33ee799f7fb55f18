// Stands in for Microsoft's library. Every method answers with an object that tells what it was given.
#include <platform.h>

#include <string>

constexpr HRESULT OWN_STATUS = 0x80aa0123;

// The objects are never freed, and each has just the interface that it is made for.
template <class Interface> struct Object : Interface {
  HRESULT QueryInterface(REFIID, void **) override { return E_NOINTERFACE; }
  ULONG AddRef() override { return 1; }
  ULONG Release() override { return 1; }
};

struct Text : Object<IDxcBlobEncoding> {
  std::string text;
  void *GetBufferPointer() override { return text.data(); }
  SIZE_T GetBufferSize() override { return text.size(); }
  HRESULT GetEncoding(BOOL *, UINT32 *) override { return E_NOTIMPL; }
};

struct Answer : Object<IDxcOperationResult> {
  Text said;
  Answer(std::string method, const LPCWSTR *words = nullptr, UINT32 count = 0, IDxcIncludeHandler *handler = nullptr) {
    said.text = method;
    for (UINT32 index = 0; index < count; index++)
      said.text += " " + std::string(words[index], words[index] + std::wcslen(words[index]));
    CComPtr<IDxcBlob> file;
    if (handler && handler->LoadSource(L"x.h", &file) == S_OK)
      said.text += " " + std::string(static_cast<char *>(file->GetBufferPointer()), file->GetBufferSize());
  }
  HRESULT GetStatus(HRESULT *out) override { return *out = OWN_STATUS, S_OK; }
  HRESULT GetResult(IDxcBlob **out) override { return *out = nullptr, S_OK; }
  HRESULT GetErrorBuffer(IDxcBlobEncoding **out) override { return *out = &said, S_OK; }
};

template <class Out> static HRESULT give(Out **out, Answer *answer) { return *out = answer, S_OK; }

struct Compiler3 : Object<IDxcCompiler3> {
  HRESULT Compile(const DxcBuffer *source, LPCWSTR *words, UINT32 count, IDxcIncludeHandler *handler, REFIID,
                  void **out) override {
    return give(out, new Answer("Compile of " + std::to_string(source->Size), words, count, handler));
  }
  HRESULT Disassemble(const DxcBuffer *, REFIID, void **out) override { return give(out, new Answer("Disassemble")); }
};

struct Compiler2 : Object<IDxcCompiler2> {
  HRESULT Compile(IDxcBlob *, LPCWSTR, LPCWSTR, LPCWSTR profile, LPCWSTR *, UINT32, const DxcDefine *, UINT32,
                  IDxcIncludeHandler *handler, IDxcOperationResult **out) override {
    return give(out, new Answer("Old Compile", &profile, 1, handler));
  }
  HRESULT Preprocess(IDxcBlob *, LPCWSTR, LPCWSTR *words, UINT32 count, const DxcDefine *, UINT32,
                     IDxcIncludeHandler *handler, IDxcOperationResult **out) override {
    return give(out, new Answer("Preprocess", words, count, handler));
  }
  HRESULT Disassemble(IDxcBlob *, IDxcBlobEncoding **) override { return OWN_STATUS; }
  HRESULT CompileWithDebug(IDxcBlob *, LPCWSTR, LPCWSTR, LPCWSTR, LPCWSTR *words, UINT32 count, const DxcDefine *,
                           UINT32, IDxcIncludeHandler *handler, IDxcOperationResult **out, LPWSTR *,
                           IDxcBlob **pdb) override {
    return give(out, new Answer(pdb ? "CompileWithDebug" : "no PDB", words, count, handler));
  }
};

struct Linker : Object<IDxcLinker> {
  int registered = 0;
  HRESULT RegisterLibrary(LPCWSTR, IDxcBlob *library) override { return registered += library->GetBufferSize() > 0, S_OK; }
  HRESULT Link(LPCWSTR, LPCWSTR, const LPCWSTR *names, UINT32 count, const LPCWSTR *, UINT32,
               IDxcOperationResult **out) override {
    return give(out, new Answer("Link of " + std::to_string(registered), names, count));
  }
};

struct Validator : Object<IDxcValidator> {
  HRESULT Validate(IDxcBlob *, UINT32, IDxcOperationResult **out) override { return give(out, new Answer("Validate")); }
};

struct Assembler : Object<IDxcAssembler> {
  HRESULT AssembleToContainer(IDxcBlob *, IDxcOperationResult **out) override { return give(out, new Answer("Assemble")); }
};

template <class Class, class Interface> static bool make(REFIID id, void **out) {
  return id == __uuidof(Interface) && (*out = new Class);
}

extern "C" HRESULT DxcCreateInstance(REFCLSID, REFIID id, void **out) {
  bool is_made = make<Compiler3, IDxcCompiler3>(id, out) || make<Compiler2, IDxcCompiler2>(id, out) ||
                 make<Linker, IDxcLinker>(id, out) || make<Validator, IDxcValidator>(id, out) ||
                 make<Assembler, IDxcAssembler>(id, out);
  return is_made ? S_OK : E_NOINTERFACE;
}
