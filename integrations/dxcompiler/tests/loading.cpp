// Loads the library under two names, as hosts that want a dxil library do, and unloads both while their objects live.
#include "host.h"

int main(int, char **words) {
  for (int round = 0; round < 2; round++) {
    void *signer = open_library(words[2]), *compiler = open_library(words[1]);
    auto enter = [](void *library) {
      create_instance = reinterpret_cast<DxcCreateInstanceProc>(find_symbol(library, "DxcCreateInstance"));
    };
    enter(compiler);
    Blob object = output(compile("float4 main() : SV_Target { return 1; }", {L"-T", L"ps_6_0", L"-Vd"}));
    enter(signer);
    Result verdict;
    create<IDxcValidator>(CLSID_DxcValidator)->Validate(object, DxcValidatorFlags_InPlaceEdit, &verdict);
    close_library(compiler);
    close_library(signer);
    say(bytes(object).substr(0, 4), status(verdict) + (bytes(object).substr(4, 16) == std::string(16, 0) ? "" : " signed"));
  }
}
