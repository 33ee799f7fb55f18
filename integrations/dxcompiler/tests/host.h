// What the programs that print their calls share. The first argument of each is the library to load.
#pragma once

#include <platform.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

using Words = std::vector<LPCWSTR>;
using Blob = CComPtr<IDxcBlob>;
using Result = CComPtr<IDxcOperationResult>;

static DxcCreateInstanceProc create_instance;

static void load(const char *path) {
  void *library = open_library(path);
  if (!library) {
    std::fprintf(stderr, "cannot load %s\n", path);
    std::exit(1);
  }
  create_instance = reinterpret_cast<DxcCreateInstanceProc>(find_symbol(library, "DxcCreateInstance"));
}

template <class T> static CComPtr<T> create(REFCLSID kind) {
  CComPtr<T> object;
  create_instance(kind, IID_PPV_ARGS(&object));
  return object;
}

template <class T> static CComPtr<T> as(IUnknown *object) {
  CComPtr<T> other;
  object->QueryInterface(IID_PPV_ARGS(&other));
  return other;
}

static void say(const std::string &label, const std::string &value) {
  std::printf("%s: %s\n", label.c_str(), value.c_str());
}

static std::string code(HRESULT status) {
  char text[9];
  std::snprintf(text, sizeof text, "%x", unsigned(status));
  return text;
}

// On one line, and in ASCII.
template <class Text> static std::string escaped(const Text &text) {
  std::string line;
  for (std::make_unsigned_t<typename Text::value_type> unit : text)
    line += unit >= ' ' && unit < 127 ? std::string(1, unit) : "<" + code(unit) + ">";
  return line;
}

static std::string shown(LPCWSTR text) { return text ? escaped(std::wstring(text)) : "null"; }
static std::string bytes(IDxcBlob *blob) { return {static_cast<char *>(blob->GetBufferPointer()), blob->GetBufferSize()}; }
static DxcBuffer buffer(const std::string &bytes) { return {bytes.data(), bytes.size(), DXC_CP_ACP}; }

static Blob blob_of(const std::string &bytes, UINT32 code_page = DXC_CP_ACP) {
  CComPtr<IDxcBlobEncoding> blob;
  create<IDxcUtils>(CLSID_DxcUtils)->CreateBlob(bytes.data(), bytes.size(), code_page, &blob);
  return blob.p;
}

static std::string status(IDxcOperationResult *result) {
  HRESULT status = E_ABORT;
  result->GetStatus(&status);
  return code(status);
}

// Serves files from memory, and notes the names that it is asked for.
struct Handler : IDxcIncludeHandler {
  std::map<std::wstring, std::string> files;
  std::string asked;

  HRESULT LoadSource(LPCWSTR name, IDxcBlob **source) override {
    asked += " " + shown(name);
    auto file = files.find(name);
    *source = file == files.end() ? nullptr : blob_of(file->second).Detach();
    return *source ? S_OK : E_FAIL;
  }
  HRESULT QueryInterface(REFIID, void **) override { return E_NOINTERFACE; }
  ULONG AddRef() override { return 1; }
  ULONG Release() override { return 1; }
};

static Result compile(const std::string &source, Words words, Handler *handler = nullptr) {
  DxcBuffer text{source.data(), source.size(), DXC_CP_UTF8};
  Result result;
  create<IDxcCompiler3>(CLSID_DxcCompiler)->Compile(&text, words.data(), words.size(), handler, IID_PPV_ARGS(&result));
  return result;
}

static Blob output(IDxcOperationResult *result, DXC_OUT_KIND kind = DXC_OUT_OBJECT) {
  Blob blob;
  as<IDxcResult>(result)->GetOutput(kind, IID_PPV_ARGS(&blob), nullptr);
  return blob;
}
