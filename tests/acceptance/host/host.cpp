// Compiles with the library that it is linked to, and signs with the one that its argument names.
#include <dxc/dxcapi.h>

int main(int, char **arguments) {
  const char shader[] = "float4 main() : SV_Target { return 1; }";
  DxcBuffer source{shader, sizeof shader, DXC_CP_UTF8};
  LPCWSTR options[] = {L"-T", L"ps_6_0", DXC_ARG_SKIP_VALIDATION};
  CComPtr<IDxcCompiler3> compiler;
  CComPtr<IDxcResult> compiled;
  CComPtr<IDxcBlob> object;
  DxcCreateInstance(CLSID_DxcCompiler, IID_PPV_ARGS(&compiler));
  compiler->Compile(&source, options, _countof(options), nullptr, IID_PPV_ARGS(&compiled));
  compiled->GetResult(&object);

  void *library = dlopen(arguments[1], RTLD_NOW);
  if (!library)
    return 1;
  CComPtr<IDxcValidator> validator;
  CComPtr<IDxcOperationResult> validated;
  HRESULT status = E_FAIL;
  DxcCreateInstanceProc(dlsym(library, "DxcCreateInstance"))(CLSID_DxcValidator, IID_PPV_ARGS(&validator));
  validator->Validate(object, DxcValidatorFlags_InPlaceEdit, &validated);
  validated->GetStatus(&status);
  return FAILED(status);
}
