// Makes calls on a dxcompiler library, ours or Microsoft's, and prints what it gets, one labelled line for each.
// It prints nothing that depends on the code or on the wording of a message.
#include "host.h"

#include <fstream>

using namespace std::string_literals;

static const std::string PLAIN = "float4 main() : SV_Target { return 1; }";
static const std::string LIT = R"hlsl(Texture2D<float4> sky : register(t3, space2);
[RootSignature("DescriptorTable(SRV(t3, space=2))")]
float4 main(min16float2 uv : UV) : SV_Target { return sky[uint2(uv)]; })hlsl";
static const std::string WARNED = "float main(float2 a : A) : SV_Target { return a; }";
static const std::string WRONG = "float4 main() : SV_Target { return missing; }";
static const std::string HELPER = "export float twice(float x) { return 2 * x; }";
static const std::string USER = "float twice(float); [shader(\"pixel\")] float main(float x : X) : SV_Target { return twice(x); }";

static CComPtr<IDxcUtils> utils() { return create<IDxcUtils>(CLSID_DxcUtils); }
static std::string yes(bool truth) { return truth ? "yes" : "no"; }

static Words pixel(Words more = {}) {
  more.insert(more.begin(), {L"a.hlsl", L"-T", L"ps_6_0"});
  return more;
}

static std::string encoding(IDxcBlob *blob) {
  BOOL is_known = false;
  UINT32 code_page = 0;
  if (auto encoded = as<IDxcBlobEncoding>(blob))
    encoded->GetEncoding(&is_known, &code_page);
  return (is_known ? "cp" + std::to_string(code_page) : "raw") + (as<IDxcBlobUtf8>(blob) ? ",utf8" : "") +
         (as<IDxcBlobWide>(blob) ? ",wide" : "");
}

static std::string shape(IDxcBlob *blob) {
  if (!blob)
    return "null";
  return encoding(blob) + (blob->GetBufferSize() ? ",full" : blob->GetBufferPointer() ? ",empty" : ",no pointer");
}

static std::string whole(HRESULT call, IDxcBlob *blob) {
  return code(call) + " " + shape(blob) + (blob ? " '" + escaped(bytes(blob)) + "'" : "");
}

// A name that is made from the hash of the code has only its form in common.
static std::string name_of(LPCWSTR name) { return name && std::wcslen(name) == 36 ? "HASH" + shown(name + 32) : shown(name); }

static std::string outputs(IDxcOperationResult *operation) {
  auto result = as<IDxcResult>(operation);
  Blob primary;
  result->GetResult(&primary);
  std::string line = status(result) + " primary " + std::to_string(result->PrimaryOutput()) + (primary ? "" : " null");
  for (UINT32 kind = 1; kind <= DXC_OUT_LAST; kind++) {
    Blob blob;
    CComPtr<IDxcBlobWide> name;
    if (result->HasOutput(DXC_OUT_KIND(kind)) && result->GetOutput(DXC_OUT_KIND(kind), IID_PPV_ARGS(&blob), &name) == S_OK)
      line += "; " + std::to_string(kind) + " " + shape(blob) + (name ? " " + name_of(name->GetStringPointer()) : "");
  }
  return line;
}

static std::string parts(IDxcBlob *container) {
  auto reader = create<IDxcContainerReflection>(CLSID_DxcContainerReflection);
  std::string line = code(reader->Load(container));
  for (UINT32 index = 0, kind; reader->GetPartKind(index, &kind) == S_OK; index++)
    line += " " + std::string(reinterpret_cast<char *>(&kind), 4);
  return line;
}

static std::string part(IDxcBlob *container, UINT32 kind) {
  std::string all = bytes(container);
  DxcBuffer data = buffer(all);
  void *start;
  UINT32 size;
  return utils()->GetDxilContainerPart(&data, kind, &start, &size) == S_OK ? std::string(static_cast<char *>(start), size) : "";
}

static std::string bitcode(IDxcBlob *container) { return part(container, DXC_PART_DXIL).substr(24); }

static void blobs() {
  const std::wstring wide = L"\ufeffab";
  const std::pair<const char *, std::pair<std::string, UINT32>> texts[] = {
      {"binary", {"ab", DXC_CP_ACP}},
      {"binary with mark", {"\xef\xbb\xbf" "ab", DXC_CP_ACP}},
      {"utf8", {"ab", DXC_CP_UTF8}},
      {"utf8 with mark", {"\xef\xbb\xbf" "ab", DXC_CP_UTF8}},
      {"binary with an accent", {"\xc3\xa9", DXC_CP_ACP}},
      {"terminated", {"ab\0"s, DXC_CP_UTF8}},
      {"terminator", {"\0"s, DXC_CP_UTF8}},
      {"empty", {"", DXC_CP_UTF8}},
      {"empty binary", {"", DXC_CP_ACP}},
      {"wide with mark", {{reinterpret_cast<const char *>(wide.data()), wide.size() * sizeof(wchar_t)}, DXC_CP_WIDE}}};
  for (auto &[name, text] : texts) {
    auto &[data, code_page] = text;
    CComPtr<IDxcBlobEncoding> copy, pinned, loaded;
    CComPtr<IDxcBlobUtf8> narrow;
    CComPtr<IDxcBlobWide> widened;
    HRESULT call = utils()->CreateBlob(data.data(), data.size(), code_page, &copy);
    say("CreateBlob, "s + name, whole(call, copy));
    call = utils()->CreateBlobFromPinned(data.data(), data.size(), code_page, &pinned);
    say("CreateBlobFromPinned, "s + name, whole(call, pinned));
    call = utils()->GetBlobAsUtf8(pinned, &narrow);
    say("GetBlobAsUtf8, "s + name, code(call) + " '" + escaped(std::string(narrow->GetStringPointer())) + "' " + std::to_string(narrow->GetStringLength()));
    call = utils()->GetBlobAsWide(pinned, &widened);
    say("GetBlobAsWide, "s + name, code(call) + " '" + shown(widened->GetStringPointer()) + "' " + std::to_string(widened->GetStringLength()));
  }

  CComPtr<IDxcBlobEncoding> moved;
  HRESULT call = utils()->MoveToBlob(std::memcpy(CoTaskMemAlloc(3), "ab", 3), nullptr, 3, DXC_CP_UTF8, &moved);
  say("MoveToBlob without an allocator", whole(call, moved));
  for (auto [offset, length] : {std::pair{0, 0}, {1, 2}, {1, 9}}) {
    Blob within;
    call = utils()->CreateBlobFromBlob(blob_of("abcd", DXC_CP_UTF8), offset, length, &within);
    say("CreateBlobFromBlob " + std::to_string(offset) + "+" + std::to_string(length), whole(call, within));
  }
  CComPtr<IDxcBlobUtf8> none;
  say("GetBlobAsUtf8 of null", code(utils()->GetBlobAsUtf8(nullptr, &none)));
  IStream *stream = nullptr;
  say("CreateReadOnlyStreamFromBlob", code(utils()->CreateReadOnlyStreamFromBlob(moved, &stream)));
}

static void files() {
  std::ofstream("marked.txt") << "\xef\xbb\xbf" "ab";
  UINT32 utf8 = DXC_CP_UTF8;
  CComPtr<IDxcBlobEncoding> raw, text, absent;
  HRESULT call = utils()->LoadFile(L"marked.txt", nullptr, &raw);
  say("LoadFile", whole(call, raw));
  call = utils()->LoadFile(L"marked.txt", &utf8, &text);
  // DXC would free the wrong address, that after the mark.
  say("LoadFile as UTF-8", whole(call, text.Detach()));
  call = utils()->LoadFile(L"absent.txt", nullptr, &absent);
  say("LoadFile of no file", whole(call, absent));
}

static void arguments() {
  Words words{L"-Eold", L"-T", L"vs_6_0", L"-Zi"};
  DxcDefine defines[] = {{L"A", nullptr}, {L"B", L"2"}};
  CComPtr<IDxcCompilerArgs> line;
  utils()->BuildArguments(L"a.hlsl", L"fresh", L"ps_6_0", words.data(), words.size(), defines, 2, &line);
  LPCSTR narrow = "-Od";
  line->AddArgumentsUTF8(&narrow, 1);
  std::string all;
  for (UINT32 index = 0; index < line->GetCount(); index++)
    all += " " + shown(line->GetArguments()[index]);
  say("BuildArguments", all);
}

static void compiles() {
  const std::pair<const char *, Words> lines[] = {
      {"no options", {}},
      {"named outputs", {L"-Fo", L"o", L"-Fe", L"e", L"-Fre", L"re", L"-Fsh", L"sh", L"-Frs", L"rs"}},
      {"-Zi", {L"-Zi"}},
      {"-Zi -Fd", {L"-Zi", L"-Fd", L"a.pdb"}},
      {"-Zi -Qembed_debug", {L"-Zi", L"-Qembed_debug"}},
      {"-Zs", {L"-Zs"}},
      {"-Fd alone", {L"-Fd", L"a.pdb"}},
      {"stripping", {L"-Qstrip_reflect", L"-Qstrip_rootsignature"}},
      {"-encoding wide", {L"-encoding", L"wide"}},
      {"padded flags", {L" -Fc ", L"a.asm", L" -Fo ", L"a.dxil"}},
      {"-P", {L"-P", L"-Fi", L"a.i"}},
      {"-M", {L"-M"}},
      {"an unknown option", {L"-no-such-option"}}};
  for (auto &[name, words] : lines) {
    Result result = compile(LIT, pixel(words));
    say("Compile with "s + name, outputs(result));
    if (Blob object = output(result))
      say("Parts with "s + name, parts(object));
  }
  say("Compile with -Fc", outputs(compile(PLAIN, pixel({L"-Fc", L"a.asm"}))));
  say("Compile with a warning", outputs(compile(WARNED, pixel({L"-encoding", L"wide"}))));
  say("Compile with an error", outputs(compile(WRONG, pixel({L"-Fo", L"o", L"-Fe", L"e"}))));
  say("Compile with -P and an error", outputs(compile("#error no\n", pixel({L"-P", L"-Fi", L"a.i"}))));
  say("Compile of a root signature", outputs(compile("#define R \"CBV(b0)\"\n", {L"-T", L"rootsig_1_1", L"-E", L"R"})));
  say("Compile without a name", bytes(output(compile(WRONG, {L"-T", L"ps_6_0"}), DXC_OUT_ERRORS)).substr(0, 23));
  std::string message = bytes(output(compile(WRONG, pixel()), DXC_OUT_ERRORS));
  say("Layout of an error", escaped(message.substr(0, 20) + message.substr(message.find('\n'), WRONG.size() + 38)));

  std::wstring wide(PLAIN.begin(), PLAIN.end());
  DxcBuffer source{wide.data(), wide.size() * sizeof(wchar_t), DXC_CP_ACP};
  Words words = pixel({L"-encoding", L"wide"});
  Result of_wide;
  Blob no_result;
  auto compiler = create<IDxcCompiler3>(CLSID_DxcCompiler);
  compiler->Compile(&source, words.data(), words.size(), nullptr, IID_PPV_ARGS(&of_wide));
  say("Compile of wide text without a mark", status(of_wide));
  say("Compile for a wrong ID", code(compiler->Compile(&source, nullptr, 0, nullptr, IID_PPV_ARGS(&no_result))));
  auto result = as<IDxcResult>(compile(PLAIN, pixel()));
  std::string kinds;
  for (UINT32 index = 0; index < result->GetNumOutputs(); index++)
    kinds += " " + std::to_string(result->GetOutputByIndex(index));
  say("GetOutputByIndex", kinds);
  say("GetOutput of an absent kind", code(result->GetOutput(DXC_OUT_PDB, IID_PPV_ARGS(&no_result), nullptr)));
}

static void older_compiles() {
  auto compiler = create<IDxcCompiler2>(CLSID_DxcCompiler);
  const std::pair<const char *, Words> lines[] = {{"no options", {}},
                                                  {"-Zi", {L"-Zi"}},
                                                  {"-Zi -Qembed_debug", {L"-Zi", L"-Qembed_debug"}},
                                                  {"-Zi -Qstrip_debug", {L"-Zi", L"-Qstrip_debug"}}};
  for (auto [name, words] : lines) {
    Result result, with_debug;
    compiler->Compile(blob_of(PLAIN), L"a.hlsl", L"main", L"ps_6_0", words.data(), words.size(), nullptr, 0, nullptr, &result);
    say("Old Compile with "s + name, outputs(result));
    say("Old parts with "s + name, parts(output(result)));
    LPWSTR pdb_name;
    Blob pdb;
    compiler->CompileWithDebug(blob_of(PLAIN), L"a.hlsl", L"main", L"ps_6_0", words.data(), words.size(), nullptr, 0,
                               nullptr, &with_debug, &pdb_name, &pdb);
    say("CompileWithDebug with "s + name, name_of(pdb_name) + " " + shape(pdb) + " " + parts(output(with_debug)));
    CoTaskMemFree(pdb_name);
  }
  Result preprocessed, failed;
  Blob pdb;
  compiler->Preprocess(blob_of(PLAIN), L"a.hlsl", nullptr, 0, nullptr, 0, nullptr, &preprocessed);
  say("Preprocess", outputs(preprocessed));
  compiler->CompileWithDebug(blob_of(WRONG), L"a.hlsl", L"main", L"ps_6_0", nullptr, 0, nullptr, 0, nullptr, &failed, nullptr, &pdb);
  say("CompileWithDebug with an error", status(failed) + " " + shape(pdb));
}

static void includes() {
  for (LPCWSTR main : {L"a.hlsl", L"src/a.hlsl", L"./a.hlsl", L"/top/a.hlsl"})
    for (auto name : {"\"x.h\"", "\"./x.h\"", "\"../x.h\"", "\"d\\x.h\"", "\"d\\\\x.h\"", "\"d//./x.h\"", "\"/x.h\""}) {
      Handler handler;
      compile("#include "s + name + "\n", {main, L"-T", L"ps_6_0", L"-I", L"one", L"-I", L"./two/"}, &handler);
      say("Include " + (name + " from "s) + shown(main), handler.asked);
    }
  Handler angled, nested;
  compile("#include <x.h>\n", pixel({L"-I", L"one"}), &angled);
  say("Include <x.h>", angled.asked);
  nested.files = {{native(L"././d/x.h"), "#include \"./y.h\"\n"}, {native(L"././d/./y.h"), PLAIN}};
  Result result = compile("#include \"./d/x.h\"\n", pixel(), &nested);
  say("Include within an include", status(result) + nested.asked);

  Handler binary;
  binary.files = {{L"private.bin", "\xff\xfe\x80\0"s}};
  result = compile(PLAIN, pixel({L"-setprivate", L"private.bin"}), &binary);
  say("Private data from the handler", binary.asked + " " + escaped(part(output(result), DXC_PART_PRIVATE_DATA)));
}

static void disassembly() {
  Result compiled = compile(PLAIN, pixel({L"-Zi"}));
  Blob object = output(compiled);
  const std::pair<const char *, std::string> programs[] = {{"a container", bytes(object)},
                                                           {"a PDB", bytes(output(compiled, DXC_OUT_PDB))},
                                                           {"a part", part(object, DXC_PART_DXIL)},
                                                           {"bitcode", bitcode(object)},
                                                           {"a cut container", bytes(object).substr(0, 90)},
                                                           {"text", PLAIN}};
  for (auto &[name, program] : programs) {
    DxcBuffer data = buffer(program);
    Result result;
    std::string line = code(create<IDxcCompiler3>(CLSID_DxcCompiler)->Disassemble(&data, IID_PPV_ARGS(&result)));
    say("Disassemble " + std::string(name), result ? line + " " + outputs(result) : line);
    CComPtr<IDxcBlobEncoding> text;
    line = code(create<IDxcCompiler>(CLSID_DxcCompiler)->Disassemble(blob_of(program), &text));
    say("Old Disassemble "s + name, line + " " + yes(text && bytes(text).find("define void @main()") != std::string::npos));
  }
}

static void linking() {
  auto linker = create<IDxcLinker>(CLSID_DxcLinker);
  Words names{L"-help;ers", L"/Engine/user"};
  Blob helper = output(compile(HELPER, {L"-T", L"lib_6_3"}));
  say("RegisterLibrary", code(linker->RegisterLibrary(names[0], helper)));
  say("RegisterLibrary again", code(linker->RegisterLibrary(names[0], helper)));
  say("RegisterLibrary of text", code(linker->RegisterLibrary(L"text", blob_of(PLAIN))));
  linker->RegisterLibrary(names[1], output(compile(USER, {L"-T", L"lib_6_3"})));
  auto link = [&](const char *label, Words inputs, Words words) {
    Result result;
    std::string line = code(linker->Link(L"main", L"ps_6_3", inputs.data(), inputs.size(), words.data(), words.size(), &result));
    say(label, result ? line + " " + outputs(result) : line);
  };
  link("Link", names, {});
  link("Link with -Zi", names, {L"-Zi"});
  link("Link with a function missing", {names[1]}, {});
  link("Link of an unknown name", {L"unknown"}, {});
  link("Link of nothing", {}, {});

  LPCWSTR described = L"described";
  linker->RegisterLibrary(described, output(compile(HELPER + USER, {L"-T", L"lib_6_3", L"-Zi", L"-Qembed_debug"})));
  link("Link of debug information", {described}, {L"-Zi"});
  for (LPCWSTR word : {L"-Zi", L"-O3", L"-Qstrip_debug"}) {
    Result result;
    linker->Link(L"main", L"ps_6_3", &described, 1, &word, 1, &result);
    say("Link keeps debug information with " + shown(word), yes(part(output(result), DXC_PART_PDB).size()));
  }
}

static void validation() {
  auto validate = [](const char *label, const std::string &program, UINT32 flags) {
    Result result;
    std::string line = code(create<IDxcValidator>(CLSID_DxcValidator)->Validate(blob_of(program), flags, &result));
    CComPtr<IDxcBlobEncoding> errors;
    if (result && result->GetErrorBuffer(&errors) == S_OK)
      line += " " + status(result) + (errors && errors->GetBufferSize() ? " with errors" : "");
    say("Validate "s + label, line);
  };
  Blob plain = output(compile(PLAIN, pixel({L"-Vd"})));
  std::string damaged = bytes(plain);
  damaged[damaged.find("SFI0") + 8] ^= 1;
  validate("a container", bytes(plain), 0);
  validate("in place", bytes(plain), DxcValidatorFlags_InPlaceEdit);
  validate("a damaged container", damaged, 0);
  validate("text", PLAIN, 0);
  validate("a root signature", bytes(output(compile(LIT, pixel()))), DxcValidatorFlags_RootSignatureOnly);
  validate("no root signature", bytes(plain), DxcValidatorFlags_RootSignatureOnly);
  validate("a module", bitcode(plain), DxcValidatorFlags_ModuleOnly);
  validate("a container as a module", bytes(plain), DxcValidatorFlags_ModuleOnly);
  validate("with unknown flags", bytes(plain), 8);
}

static void containers() {
  Blob object = output(compile(LIT, pixel())), content;
  auto reader = create<IDxcContainerReflection>(CLSID_DxcContainerReflection);
  UINT32 index;
  say("GetPartCount before Load", code(reader->GetPartCount(&index)));
  say("Load of text", code(reader->Load(blob_of(PLAIN))));
  reader->Load(object);
  say("FindFirstPartKind of an absent part", code(reader->FindFirstPartKind(DXC_PART_PDB, &index)));
  say("GetPartContent past the end", code(reader->GetPartContent(99, &content)));
  reader->FindFirstPartKind(DXC_PART_DXIL, &index);
  reader->GetPartContent(index, &content);
  size_t offset = static_cast<char *>(content->GetBufferPointer()) - static_cast<char *>(object->GetBufferPointer());
  say("GetPartContent points into the container", yes(offset == bytes(object).find(bytes(content))) + " " + shape(content));

  auto builder = create<IDxcContainerBuilder>(CLSID_DxcContainerBuilder);
  say("Builder's Load", code(builder->Load(object)));
  say("RemovePart", code(builder->RemovePart(DXC_PART_REFLECTION_DATA)));
  say("RemovePart again", code(builder->RemovePart(DXC_PART_REFLECTION_DATA)));
  say("RemovePart of the program", code(builder->RemovePart(DXC_PART_DXIL)));
  say("AddPart", code(builder->AddPart(DXC_PART_PRIVATE_DATA, blob_of("mine"))));
  say("AddPart again", code(builder->AddPart(DXC_PART_PRIVATE_DATA, blob_of("mine"))));
  Result built;
  builder->SerializeContainer(&built);
  say("SerializeContainer", status(built) + " " + parts(output(built)));
}

// How much of a struct a call writes.
template <class Description, class Call> static std::string written(Call call) {
  Description description;
  std::memset(&description, 0x55, sizeof description);
  call(&description);
  return std::to_string(std::string(reinterpret_cast<char *>(&description), sizeof description).find_last_not_of(0x55) + 1);
}

static void reflection() {
  const std::pair<const char *, GUID> ids[] = {
      {"Direct3D 12", __uuidof(ID3D12ShaderReflection)},
      {"Direct3D 11, 47", {0x8d536ca1, 0x0cca, 0x4956, {0xa8, 0x37, 0x78, 0x69, 0x63, 0x75, 0x55, 0x84}}},
      {"Direct3D 11, 43", {0x0a233719, 0x3960, 0x4578, {0x9d, 0x7c, 0x20, 0x3b, 0x8b, 0x1d, 0x9c, 0xc1}}},
      {"a library", __uuidof(ID3D12LibraryReflection)}};
  std::string object = bytes(output(compile(LIT, pixel())));
  DxcBuffer data = buffer(object);
  for (auto &[name, id] : ids) {
    CComPtr<ID3D12ShaderReflection> shader;
    std::string line = code(utils()->CreateReflection(&data, id, reinterpret_cast<void **>(&shader)));
    if (shader) {
      using Binding = D3D12_SHADER_INPUT_BIND_DESC;
      using Row = D3D12_SIGNATURE_PARAMETER_DESC;
      line += " binding " + written<Binding>([&](Binding *out) { shader->GetResourceBindingDescByName("sky", out); });
      line += " row " + written<Row>([&](Row *out) { shader->GetInputParameterDesc(0, out); });
      line += " " + yes(as<ID3D12ShaderReflection>(shader));
    }
    say("CreateReflection for "s + name, line);
  }
}

static void read_pdb(const std::string &label, IDxcBlob *blob) {
  auto pdb = create<IDxcPdbUtils2>(CLSID_DxcPdbUtils);
  auto text = [&](auto method, auto... index) {
    CComPtr<IDxcBlobWide> text;
    HRESULT call = (pdb->*method)(index..., &text);
    return call != S_OK ? code(call) : name_of(text ? text->GetStringPointer() : nullptr);
  };
  auto list = [&](auto count_method, auto method) {
    UINT32 count = 0;
    (pdb->*count_method)(&count);
    std::string line;
    for (UINT32 index = 0; index <= count; index++)
      line += " " + text(method, index);
    return line;
  };
  using Pdb = IDxcPdbUtils2;
  Blob hash;
  CComPtr<IDxcBlobEncoding> source;
  std::string line = code(pdb->Load(blob));
  line += " full " + yes(pdb->IsFullPDB()) + " reference " + yes(pdb->IsPDBRef()) + " hash " + code(pdb->GetHash(&hash));
  for (auto method : {&Pdb::GetEntryPoint, &Pdb::GetTargetProfile, &Pdb::GetMainFileName, &Pdb::GetName})
    line += " " + text(method);
  say("Load of " + label, line);
  HRESULT call = pdb->GetSource(1, &source);
  say("Sources of " + label, list(&Pdb::GetSourceCount, &Pdb::GetSourceName) + " " + whole(call, source));
  say("Defines of " + label, list(&Pdb::GetDefineCount, &Pdb::GetDefine));
  say("Flags of " + label, list(&Pdb::GetFlagCount, &Pdb::GetFlag));
  say("Arguments of " + label, list(&Pdb::GetArgCount, &Pdb::GetArg));
}

static std::string writer_of(IDxcBlob *blob) {
  auto pdb = create<IDxcPdbUtils2>(CLSID_DxcPdbUtils);
  CComPtr<IDxcVersionInfo> version;
  UINT32 major, minor;
  char *description;
  pdb->Load(blob);
  pdb->GetVersionInfo(&version);
  version->GetVersion(&major, &minor);
  as<IDxcVersionInfo3>(version)->GetCustomVersionString(&description);
  return std::to_string(major) + "." + std::to_string(minor) + " " + description;
}

static void pdbs() {
  Handler handler;
  handler.files = {{native(L"./x.h"), "// caf\xc3\xa9\n"}};
  auto with = [&](Words words) {
    words.insert(words.end(), {L"-DA=1", L"-D", L"B", L"-Zpr", L"-HV", L"2018"});
    return compile("#include \"x.h\"\n" + PLAIN, pixel(words), &handler);
  };
  Blob full = output(with({L"-Zi"}), DXC_OUT_PDB), embedded = output(with({L"-Zi", L"-Qembed_debug"}));
  read_pdb("a full PDB", full);
  read_pdb("a slim PDB", output(with({L"-Zs", L"-Fd", L"a.pdb"}), DXC_OUT_PDB));
  read_pdb("a container with debug information", embedded);
  read_pdb("a debug part", blob_of(part(embedded, DXC_PART_PDB)));
  read_pdb("a container without", output(with({})));
  say("Load of text as a PDB", code(create<IDxcPdbUtils2>(CLSID_DxcPdbUtils)->Load(blob_of(PLAIN))));

  auto old = create<IDxcPdbUtils>(CLSID_DxcPdbUtils);
  BSTR name, value;
  old->Load(full);
  old->GetArgPair(0, &name, &value);
  say("Old GetArgPair", shown(name) + " " + shown(value) + " " + std::to_string(reinterpret_cast<uint32_t *>(value)[-1]));
  Blob retired, hash, contents;
  say("GetFullPDB", code(old->GetFullPDB(&retired)));
  std::string writer = writer_of(full);
  say("GetVersionInfo", writer.substr(0, writer.find('-')));
  HRESULT call = utils()->GetPDBContents(full, &hash, &contents);
  say("GetPDBContents", code(call) + " " + std::to_string(hash->GetBufferSize()) + " " + yes(part(contents, DXC_PART_PDB).size()));
}

static void classes() {
  Blob wrong;
  say("DxcCreateInstance of no class", code(create_instance(GUID{}, IID_PPV_ARGS(&wrong))));
  say("DxcCreateInstance for a wrong ID", code(create_instance(CLSID_DxcCompiler, IID_PPV_ARGS(&wrong))));
  UINT32 major, minor;
  create<IDxcVersionInfo>(CLSID_DxcValidator)->GetVersion(&major, &minor);
  say("GetVersion", std::to_string(major) + "." + std::to_string(minor));
}

// With a second argument, it reads the PDB in that file, or writes one if there is none.
int main(int count, char **words) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  load(words[1]);
  if (count == 2) {
    for (auto calls : {blobs, files, arguments, compiles, older_compiles, includes, disassembly, linking, validation,
                       containers, reflection, pdbs, classes})
      calls();
  } else if (std::ifstream file{words[2], std::ios::binary}) {
    Blob blob = blob_of({std::istreambuf_iterator<char>(file), {}});
    read_pdb("the file", blob);
    say("Writer of the file", writer_of(blob));
  } else {
    Handler handler;
    handler.files = {{native(L"./x.h"), "// " + std::string(300, 'x') + "\n"}};
    Result result = compile("#include \"x.h\"\n" + PLAIN, pixel({L"-Zi", L"-DA=1"}), &handler);
    std::ofstream(words[2], std::ios::binary) << bytes(output(result, DXC_OUT_PDB));
  }
}
