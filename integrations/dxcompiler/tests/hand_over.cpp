// Asks a library for what hlslc hands over, and for some things that it must not, and prints who answered what.
#include "host.h"

static const std::string SHADER = "float4 main() : SV_Target { return 1; }";

static void report(const char *label, IDxcOperationResult *result) {
  CComPtr<IDxcBlobEncoding> errors;
  result->GetErrorBuffer(&errors);
  say(label, status(result) + " " + escaped(std::string(bytes(errors).c_str())));
}

static void compiles() {
  Handler handler;
  handler.files = {{L"x.h", "included"}};
  report("spirv", compile(SHADER, {L"-T", L"ps_6_0", L"-spirv", L"-fvk-unknown", L"1"}, &handler));
  report("metal", compile(SHADER, {L"-Tps_6_0", L"/metal"}));
  report("6.10", compile(SHADER, {L"-T", L"ps_6_10"}));
  report("ours", compile(SHADER, {L"-T", L"ps_6_9", L"-Fo", L"-spirv"}));
  say("wrong shader", status(compile("wrong", {L"-T", L"ps_6_0"})));
  say("wrong option", status(compile(SHADER, {L"-T", L"ps_6_0", L"-fcgl"})));

  auto compiler = create<IDxcCompiler2>(CLSID_DxcCompiler);
  Blob source = blob_of(SHADER), pdb;
  Words words{L"-spirv", L"-Zi"};
  Result compiled, preprocessed, with_debug;
  compiler->Compile(source, L"a", L"main", L"ps_6_10", nullptr, 0, nullptr, 0, &handler, &compiled);
  report("old", compiled);
  compiler->Preprocess(source, L"a", words.data(), 1, nullptr, 0, &handler, &preprocessed);
  report("preprocess", preprocessed);
  compiler->CompileWithDebug(source, L"a", L"main", L"ps_6_0", words.data(), 2, nullptr, 0, &handler, &with_debug, nullptr, &pdb);
  report("debug", with_debug);
}

static void containers() {
  Blob library = output(compile("export void f() {}", {L"-T", L"lib_6_9"}));
  // The low bits of a program part's first byte are the minor shader model.
  std::string newer = bytes(library);
  newer[newer.rfind("DXIL") - 8] = 0x6a;
  DxcBuffer data = buffer(newer);
  LPCWSTR name = L"a;b";
  Result linked, validated, listed, assembled;
  auto linker = create<IDxcLinker>(CLSID_DxcLinker);
  linker->RegisterLibrary(name, library);
  linker->Link(L"", L"lib_6_10", &name, 1, nullptr, 0, &linked);
  report("link", linked);
  auto assembler = create<IDxcAssembler>(CLSID_DxcAssembler);
  if (!assembler)
    return say("assemble", "no class");
  assembler->AssembleToContainer(library, &assembled);
  report("assemble", assembled);
  create<IDxcValidator>(CLSID_DxcValidator)->Validate(blob_of(newer), 0, &validated);
  report("validate", validated);
  create<IDxcCompiler3>(CLSID_DxcCompiler)->Disassemble(&data, IID_PPV_ARGS(&listed));
  report("disassemble", listed);
}

// The second argument is a folder to work in once the library is loaded.
int main(int, char **words) {
  load(words[1]);
  if (chdir(words[2]) != 0)
    return 1;
  compiles();
  containers();
}
