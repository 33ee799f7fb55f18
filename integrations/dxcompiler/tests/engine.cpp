// Uses the library as an engine does. The arguments name a scenario, and how many compiles `leaks` makes.
#include <platform.h>

#include <atomic>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#if defined(__x86_64__) || defined(_M_X64)
#define HAS_SSE
#include <xmmintrin.h>
#endif

#define CHECK(condition) ((condition) ? void() : fail(#condition, __LINE__))
#define OK(call) CHECK((call) == S_OK)

static void fail(const char *condition, int line) {
  std::fprintf(stderr, "engine.cpp:%d: %s\n", line, condition);
  std::_Exit(1);
}

template <class T> struct Ref {
  T *pointer = nullptr;
  Ref() = default;
  Ref(Ref &&other) : pointer(std::exchange(other.pointer, nullptr)) {}
  ~Ref() {
    if (pointer)
      pointer->Release();
  }
  T *operator->() const { return pointer; }
  operator T *() const { return pointer; }
  T **operator&() { return &pointer; }
  void **any() { return reinterpret_cast<void **>(&pointer); }
};

template <class T> static Ref<T> create(const GUID &kind) {
  Ref<T> object;
  OK(DxcCreateInstance(kind, __uuidof(T), object.any()));
  return object;
}

template <class T = IDxcBlob> static Ref<T> output(IDxcResult *result, DXC_OUT_KIND kind) {
  Ref<T> blob;
  OK(result->GetOutput(kind, __uuidof(T), blob.any(), nullptr));
  return blob;
}

static HRESULT status(IDxcOperationResult *result) {
  HRESULT code = E_INVALIDARG;
  OK(result->GetStatus(&code));
  return code;
}

static std::string bytes(IDxcBlob *blob) { return {static_cast<char *>(blob->GetBufferPointer()), blob->GetBufferSize()}; }
static DxcBuffer buffer(IDxcBlob *blob) { return {blob->GetBufferPointer(), blob->GetBufferSize(), DXC_CP_ACP}; }
static bool holds(IDxcBlob *blob, const char *text) { return bytes(blob).find(text) != std::string::npos; }

static const std::string PIXEL_SHADER = R"hlsl(
#include "lights.hlsli"
cbuffer Frame : register(b2, space1) { float4x4 view; float unused; Light lights[3]; };
Texture2D<float4> albedo;
SamplerState smooth;
[RootSignature("CBV(b2, space=1), DescriptorTable(SRV(t0)), StaticSampler(s0)")]
float4 main(float2 uv : TEXCOORD3) : SV_Target {
  return mul(view, albedo.Sample(smooth, uv)) * lights[1].power * GAIN;
})hlsl";

static const std::string LIBRARY = R"hlsl(
RWStructuredBuffer<float2> hits : register(u4);
export float twice(float x) { return 2 * x; }
[shader("raygeneration")] void trace() { hits[0] = 1; })hlsl";

// Serves headers from memory, one of them in wide characters.
struct Archive : IDxcIncludeHandler {
  Ref<IDxcUtils> utils = create<IDxcUtils>(CLSID_DxcUtils);
  std::atomic<int> references{1};

  HRESULT LoadSource(LPCWSTR name, IDxcBlob **source) override {
    static const std::string lights = "#include <detail/light.hlsli>\n";
    static const std::wstring light = L"struct Light { float3 direction; float2 cone; float power; }; // \u00e9\n";
    auto blob = reinterpret_cast<IDxcBlobEncoding **>(source);
    if (name == native(L"./shaders/lights.hlsli"))
      return utils->CreateBlobFromPinned(lights.data(), lights.size(), DXC_CP_UTF8, blob);
    if (name == native(L"./common/detail/light.hlsli"))
      return utils->CreateBlob(light.data(), light.size() * sizeof(wchar_t), DXC_CP_WIDE, blob);
    return E_FAIL;
  }
  HRESULT QueryInterface(REFIID, void **) override { return E_NOINTERFACE; }
  ULONG AddRef() override { return ++references; }
  ULONG Release() override { return --references; }
};

struct Engine {
  Ref<IDxcUtils> utils = create<IDxcUtils>(CLSID_DxcUtils);
  Ref<IDxcCompiler3> compiler = create<IDxcCompiler3>(CLSID_DxcCompiler);
  Archive archive;

  ~Engine() { CHECK(archive.references == 1); }

  Ref<IDxcResult> compile(const std::string &source, LPCWSTR profile, std::vector<LPCWSTR> words = {}, int gain = 2) {
    std::wstring value = std::to_wstring(gain);
    DxcDefine define{L"GAIN", value.c_str()};
    words.push_back(L"-Icommon");
    Ref<IDxcCompilerArgs> line;
    OK(utils->BuildArguments(L"shaders/lit.hlsl", nullptr, profile, words.data(), words.size(), &define, 1, &line));
    DxcBuffer text{source.c_str(), source.size() + 1, DXC_CP_UTF8};
    Ref<IDxcResult> result;
    OK(compiler->Compile(&text, line->GetArguments(), line->GetCount(), &archive, __uuidof(IDxcResult), result.any()));
    return result;
  }

  template <class T> Ref<T> reflect(IDxcBlob *blob) {
    Ref<T> reflection;
    DxcBuffer data = buffer(blob);
    OK(utils->CreateReflection(&data, __uuidof(T), reflection.any()));
    return reflection;
  }

  bool has_part(IDxcBlob *container, UINT32 part) {
    DxcBuffer data = buffer(container);
    void *start;
    UINT32 size;
    return utils->GetDxilContainerPart(&data, part, &start, &size) == S_OK;
  }
};

static void outputs(Engine &engine) {
  auto result = engine.compile(PIXEL_SHADER, L"ps_6_0");
  OK(status(result));
  CHECK(result->PrimaryOutput() == DXC_OUT_OBJECT && !result->HasOutput(DXC_OUT_PDB));
  CHECK(output<IDxcBlobUtf8>(result, DXC_OUT_ERRORS)->GetStringLength() == 0);
  CHECK(output(result, DXC_OUT_SHADER_HASH)->GetBufferSize() == 20);
  CHECK(holds(output(result, DXC_OUT_ROOT_SIGNATURE), "RTS0"));

  auto object = output(result, DXC_OUT_OBJECT);
  DxcBuffer data = buffer(object);
  Ref<IDxcResult> listing;
  OK(engine.compiler->Disassemble(&data, __uuidof(IDxcResult), listing.any()));
  CHECK(holds(output(listing, DXC_OUT_DISASSEMBLY), "@dx.op.sample.f32"));

  auto preprocessed = engine.compile(PIXEL_SHADER, L"ps_6_0", {L"-P"}, 77);
  CHECK(preprocessed->PrimaryOutput() == DXC_OUT_HLSL && holds(output(preprocessed, DXC_OUT_HLSL), "77"));
}

static void errors(Engine &engine) {
  auto wrong = engine.compile("\nfloat4 main() : SV_Target { return missing; }", L"ps_6_0");
  CHECK(status(wrong) == E_FAIL && holds(output(wrong, DXC_OUT_ERRORS), "shaders/lit.hlsl:2:36"));
  auto absent = engine.compile("#include \"absent.hlsli\"", L"ps_6_0");
  CHECK(status(absent) == E_FAIL && holds(output(absent, DXC_OUT_ERRORS), "absent.hlsli"));
  CHECK(status(engine.compile(PIXEL_SHADER, L"ps_6_0", {L"-no-such-option"})) == E_INVALIDARG);

  Ref<IDxcBlob> nothing;
  CHECK(DxcCreateInstance(CLSID_DxcOptimizer, __uuidof(IUnknown), nothing.any()) == HRESULT(0x80040154));
  CHECK(DxcCreateInstance(CLSID_DxcCompiler, __uuidof(IDxcBlob), nothing.any()) == E_NOINTERFACE && !nothing);
  DxcBuffer noise{PIXEL_SHADER.data(), PIXEL_SHADER.size(), DXC_CP_ACP};
  CHECK(engine.utils->CreateReflection(&noise, __uuidof(ID3D12ShaderReflection), nothing.any()) == E_INVALIDARG);
}

static void blobs(Engine &engine) {
  Ref<IDxcBlob> part;
  {
    Ref<IDxcBlobEncoding> whole;
    OK(engine.utils->CreateBlob("caf\xc3\xa9 noir", 10, DXC_CP_UTF8, &whole));
    OK(engine.utils->CreateBlobFromBlob(whole, 1, 4, &part));
  }
  CHECK(bytes(part) == "af\xc3\xa9");
  Ref<IDxcBlobEncoding> western;
  OK(engine.utils->CreateBlob("af\xe9", 3, 1252, &western));
  Ref<IDxcBlobWide> wide;
  OK(engine.utils->GetBlobAsWide(western, &wide));
  CHECK(wide->GetStringLength() == 3 && wide->GetStringPointer() == std::wstring(L"af\u00e9"));
  Ref<IDxcBlobUtf8> narrow;
  OK(engine.utils->GetBlobAsUtf8(wide, &narrow));
  CHECK(narrow->GetStringLength() == 4 && narrow->GetStringPointer() == std::string("af\xc3\xa9"));

  // In Shift-JIS, the comment's last byte is that of a backslash.
  std::string japanese = "float4 main() : SV_Target { // \x95\x5c\nreturn 1; }";
  DxcBuffer source{japanese.data(), japanese.size(), 932};
  LPCWSTR profile = L"-Tps_6_0";
  Ref<IDxcResult> result;
  OK(engine.compiler->Compile(&source, &profile, 1, nullptr, __uuidof(IDxcResult), result.any()));
  OK(status(result));

  Ref<IDxcIncludeHandler> disk;
  Ref<IDxcBlob> file, absent;
  OK(engine.utils->CreateDefaultIncludeHandler(&disk));
  OK(disk->LoadSource(L"" __FILE__, &file));
  CHECK(holds(file, "this very line") && disk->LoadSource(L"absent.hlsli", &absent) < 0 && !absent);
}

static void check_pixel_shader(ID3D12ShaderReflection *shader) {
  D3D12_SHADER_DESC whole;
  OK(shader->GetDesc(&whole));
  CHECK(whole.Version == 0x60 && whole.ConstantBuffers == 1 && whole.BoundResources == 3);
  D3D12_SIGNATURE_PARAMETER_DESC row;
  OK(shader->GetInputParameterDesc(0, &row));
  CHECK(row.SemanticName == std::string("TEXCOORD") && row.SemanticIndex == 3 && row.Mask == 3);
  OK(shader->GetOutputParameterDesc(0, &row));
  CHECK(row.SystemValueType == D3D_NAME_TARGET && shader->GetOutputParameterDesc(1, &row) == E_INVALIDARG);
  D3D12_SHADER_INPUT_BIND_DESC binding;
  OK(shader->GetResourceBindingDescByName("Frame", &binding));
  CHECK(binding.Type == D3D_SIT_CBUFFER && binding.BindPoint == 2 && binding.Space == 1);
  OK(shader->GetResourceBindingDescByName("albedo", &binding));
  CHECK(binding.Type == D3D_SIT_TEXTURE && binding.BindPoint == 0 && binding.uFlags == 12);

  auto frame = shader->GetConstantBufferByName("Frame");
  D3D12_SHADER_BUFFER_DESC contents;
  OK(frame->GetDesc(&contents));
  CHECK(contents.Variables == 3 && contents.Size == 176 && shader->GetConstantBufferByName("?")->GetDesc(&contents) == E_FAIL);
  D3D12_SHADER_VARIABLE_DESC variable;
  OK(frame->GetVariableByIndex(1)->GetDesc(&variable));
  CHECK(variable.StartOffset == 64 && variable.uFlags == 0);
  OK(frame->GetVariableByName("lights")->GetDesc(&variable));
  CHECK(variable.StartOffset == 80 && variable.Size == 92 && variable.uFlags == D3D_SVF_USED);
  D3D12_SHADER_TYPE_DESC type;
  OK(frame->GetVariableByIndex(0)->GetType()->GetDesc(&type));
  CHECK(type.Class == D3D_SVC_MATRIX_COLUMNS && type.Name == std::string("float4x4"));
  auto light = frame->GetVariableByIndex(2)->GetType();
  OK(light->GetDesc(&type));
  CHECK(type.Class == D3D_SVC_STRUCT && type.Elements == 3 && type.Columns == 6 && type.Name == std::string("Light"));
  OK(light->GetMemberTypeByName("power")->GetDesc(&type));
  CHECK(type.Offset == 24);
}

static void reflection(Engine &engine) {
  auto stripped = engine.compile(PIXEL_SHADER, L"ps_6_0", {L"-Qstrip_reflect"});
  CHECK(!engine.has_part(output(stripped, DXC_OUT_OBJECT), DXC_PART_REFLECTION_DATA));
  check_pixel_shader(engine.reflect<ID3D12ShaderReflection>(output(stripped, DXC_OUT_REFLECTION)));

  auto reader = create<IDxcContainerReflection>(CLSID_DxcContainerReflection);
  OK(reader->Load(output(engine.compile(PIXEL_SHADER, L"ps_6_0"), DXC_OUT_OBJECT)));
  UINT32 index;
  Ref<ID3D12ShaderReflection> shader;
  OK(reader->FindFirstPartKind(DXC_PART_DXIL, &index));
  OK(reader->GetPartReflection(index, __uuidof(ID3D12ShaderReflection), shader.any()));
  check_pixel_shader(shader);
  D3D12_SHADER_DESC whole;
  OK(shader->GetDesc(&whole));
  CHECK(whole.InstructionCount > 20);
}

static void library(Engine &engine) {
  auto library = engine.reflect<ID3D12LibraryReflection>(output(engine.compile(LIBRARY, L"lib_6_3"), DXC_OUT_REFLECTION));
  D3D12_LIBRARY_DESC whole;
  D3D12_FUNCTION_DESC function;
  D3D12_SHADER_INPUT_BIND_DESC binding;
  OK(library->GetDesc(&whole));
  CHECK(whole.FunctionCount == 2 && library->GetFunctionByIndex(2)->GetDesc(&function) == E_FAIL);
  OK(library->GetFunctionByIndex(0)->GetDesc(&function));
  CHECK(function.Name == std::string("\1?trace@@YAXXZ") && function.Version == 0x70063 && function.BoundResources == 1);
  OK(library->GetFunctionByIndex(0)->GetResourceBindingDesc(0, &binding));
  CHECK(binding.Type == D3D_SIT_UAV_RWSTRUCTURED && binding.BindPoint == 4 && binding.NumSamples == 8);
}

static void linking(Engine &engine) {
  auto shader = "float twice(float); [shader(\"pixel\")] float main(float x : X) : SV_Target { return twice(x); }";
  auto linker = create<IDxcLinker>(CLSID_DxcLinker);
  LPCWSTR names[] = {L"helpers", L"shader"};
  OK(linker->RegisterLibrary(names[0], output(engine.compile(LIBRARY, L"lib_6_3"), DXC_OUT_OBJECT)));
  OK(linker->RegisterLibrary(names[1], output(engine.compile(shader, L"lib_6_3"), DXC_OUT_OBJECT)));
  Ref<IDxcOperationResult> result;
  Ref<IDxcBlob> object;
  OK(linker->Link(L"main", L"ps_6_3", names, 2, nullptr, 0, &result));
  OK(status(result));
  OK(result->GetResult(&object));
  D3D12_SHADER_DESC whole;
  OK(engine.reflect<ID3D12ShaderReflection>(object)->GetDesc(&whole));
  CHECK(whole.Version == 0x63 && whole.InputParameters == 1 && whole.BoundResources == 0);
}

static void pdb(Engine &engine) {
  auto result = engine.compile(PIXEL_SHADER, L"ps_6_0", {L"-Zi"});
  Ref<IDxcBlob> pdb, hash, contents;
  Ref<IDxcBlobWide> name;
  OK(result->GetOutput(DXC_OUT_PDB, __uuidof(IDxcBlob), pdb.any(), &name));
  CHECK(holds(pdb, "Microsoft C/C++ MSF 7.00") && std::wstring(name->GetStringPointer()).substr(32) == L".pdb");
  OK(engine.utils->GetPDBContents(pdb, &hash, &contents));
  CHECK(bytes(hash) == bytes(output(result, DXC_OUT_SHADER_HASH)).substr(4));
  CHECK(engine.has_part(contents, DXC_PART_PDB) && !engine.has_part(output(result, DXC_OUT_OBJECT), DXC_PART_PDB));
  check_pixel_shader(engine.reflect<ID3D12ShaderReflection>(pdb));
}

static void signing(Engine &engine) {
  auto validator = create<IDxcValidator>(CLSID_DxcValidator);
  auto object = output(engine.compile(PIXEL_SHADER, L"ps_6_0", {L"-Vd"}), DXC_OUT_OBJECT);
  auto expected = bytes(output(engine.compile(PIXEL_SHADER, L"ps_6_0"), DXC_OUT_OBJECT));
  CHECK(bytes(object) != expected);
  Ref<IDxcOperationResult> accepted, edited, refused;
  OK(validator->Validate(object, DxcValidatorFlags_InPlaceEdit, &accepted));
  CHECK(status(accepted) == S_OK && bytes(object) == expected);

  auto builder = create<IDxcContainerBuilder>(CLSID_DxcContainerBuilder);
  Ref<IDxcBlob> stripped;
  OK(builder->Load(object));
  OK(builder->RemovePart(DXC_PART_REFLECTION_DATA));
  OK(builder->SerializeContainer(&edited));
  OK(edited->GetResult(&stripped));
  CHECK(bytes(stripped) == bytes(output(engine.compile(PIXEL_SHADER, L"ps_6_0", {L"-Qstrip_reflect"}), DXC_OUT_OBJECT)));

  static_cast<char *>(object->GetBufferPointer())[expected.find("SFI0") + 8] ^= 1;
  OK(validator->Validate(object, 0, &refused));
  CHECK(status(refused) < 0);
}

// Engines round otherwise, flush denormals and trap. None of that may reach a compile, or be lost by one.
static void floats(Engine &engine) {
  auto shader = "float4 main() : SV_Target { float tiny = 1e-30, three = 3, zero = 0;\n"
                "  return float4(0.7, 1 / three, float(1e-300l * 1e-10l * 1e300l * 1e10l) + tiny * 1e-10, exp2(three / zero)); }";
  auto compile = [&] { return bytes(output(engine.compile(shader, L"ps_6_0"), DXC_OUT_OBJECT)); };
  std::string expected = compile();
  CHECK(!expected.empty());
  for (int rounding : {FE_UPWARD, FE_TOWARDZERO}) {
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(rounding);
#ifdef HAS_SSE
    constexpr unsigned FLUSH_DENORMALS = 0x8040, MASKED_TRAPS = _MM_MASK_DIV_ZERO | _MM_MASK_INVALID | _MM_MASK_OVERFLOW;
    const unsigned modes = (_mm_getcsr() | FLUSH_DENORMALS) & ~MASKED_TRAPS;
    _mm_setcsr(modes);
    CHECK(compile() == expected && _mm_getcsr() == modes);
#else
    CHECK(compile() == expected);
#endif
    CHECK(std::fegetround() == rounding && !std::fetestexcept(FE_ALL_EXCEPT));
  }
}

static void threads(Engine &engine) {
  auto compile = [&](int gain) { return bytes(output(engine.compile(PIXEL_SHADER, L"ps_6_0", {}, gain), DXC_OUT_OBJECT)); };
  std::vector<std::string> objects(8 * 6);
  std::vector<std::thread> workers;
  for (size_t first = 0; first < 8; first++)
    workers.emplace_back([&, first] {
      for (size_t job = first; job < objects.size(); job += 8)
        objects[job] = compile(job);
    });
  for (auto &worker : workers)
    worker.join();
  for (size_t job = 0; job < objects.size(); job++)
    CHECK(objects[job] == compile(job) && (job == 0 || objects[job] != objects[job - 1]));
}

// Engines run their jobs on small stacks, and on Windows often on fibers.
static void small_stack(Engine &engine) {
  constexpr size_t SIZE = 256 << 10;
  static const auto job = [&] {
    std::string deep = "float4 main(float x : X) : SV_Target { return x";
    for (int term = 0; term < 2000; term++)
      deep += " + sin(x)";
    OK(status(engine.compile(deep + "; }", L"ps_6_0")));
    outputs(engine);
    signing(engine);
    pdb(engine);
  };
#ifdef _WIN32
  void *caller = ConvertThreadToFiber(nullptr);
  SwitchToFiber(CreateFiberEx(0, SIZE, 0, [](void *caller) { job(), SwitchToFiber(caller); }, caller));
#else
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, SIZE);
  pthread_t thread;
  CHECK(pthread_create(&thread, &attributes, [](void *) -> void * { return job(), nullptr; }, nullptr) == 0);
  pthread_join(thread, nullptr);
#endif
}

static int compiles = 0;

static long heap_in_use() {
#ifdef __GLIBC__
  return long(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
  fail("this heap can be measured", __LINE__);
  return 0;
#endif
}

// Each round makes two compiles with objects of its own. Nothing may stay of it, not even eight bytes.
static void leaks(Engine &) {
  auto bytes_after = [](int rounds) {
    for (int round = 0; round < rounds; round++) {
      Engine engine;
      auto result = engine.compile(PIXEL_SHADER, L"ps_6_0", {L"-Zi"}, round + 2);
      check_pixel_shader(engine.reflect<ID3D12ShaderReflection>(output(result, DXC_OUT_OBJECT)));
      CHECK(status(engine.compile("float4 main() : SV_Target { return missing; }", L"ps_6_0")) == E_FAIL);
    }
    return heap_in_use();
  };
  // The library remembers each new variant of the shader, within a bound that has tests of its own.
  bytes_after(compiles / 2);
  long before = bytes_after(4), growth = bytes_after(compiles / 2) - before;
  std::printf("the heap grew by %ld bytes in %d compiles\n", growth, compiles);
  CHECK(growth < 4 * compiles);
}

int main(int count, char **arguments) {
  const std::map<std::string, void (*)(Engine &)> scenarios{
      {"outputs", outputs}, {"errors", errors}, {"blobs", blobs},     {"reflection", reflection}, {"library", library},
      {"linking", linking}, {"pdb", pdb},       {"signing", signing}, {"threads", threads},       {"leaks", leaks},
      {"floats", floats},   {"small_stack", small_stack}};
  CHECK(count == 3);
  compiles = std::atoi(arguments[2]);
  Engine engine;
  scenarios.at(arguments[1])(engine);
}
