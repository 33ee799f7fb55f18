// What concerns the whole process or thread: fatal errors, the floating-point environment and the C library's version.
#include "process.h"

#include <llvm/Support/ErrorHandling.h>

#include <cfenv>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#if defined(__MINGW32__) && defined(__x86_64__)
#include <xmmintrin.h>
#endif

#ifdef __GLIBC__
#include <unistd.h>

// LLVM's only need of glibc 2.36. With this, it runs on 2.34.
extern "C" uint32_t arc4random() noexcept {
  uint32_t number;
  if (getentropy(&number, sizeof number) != 0)
    llvm::report_fatal_error("the system gives no random numbers");
  return number;
}
#endif

namespace {

thread_local std::jmp_buf *way_out;
// Of a fixed size, since the error may be that there is no memory.
thread_local char fatal_reason[512];

// LLVM ends the process if this returns, and is built without exceptions.
void on_fatal_error(void *, const char *reason, bool) {
  std::snprintf(fatal_reason, sizeof fatal_reason, "%s", reason);
  if (way_out)
    std::longjmp(*way_out, 1);
  std::fprintf(stderr, "LLVM ERROR: %s\n", reason);
}

void on_no_memory(void *, const char *reason, bool) {
  on_fatal_error(nullptr, reason, false);
  std::abort();
}

} // namespace

void hlslc_with_default_floats(HlslcJob job, void *state) {
  std::fenv_t own;
  std::fegetenv(&own);
#if defined(__MINGW32__) && defined(__x86_64__)
  // MinGW's functions look after the x87 unit, and lose the modes of SSE, which does all the work.
  const unsigned own_modes = _mm_getcsr();
  std::fesetenv(FE_DFL_ENV);
  _mm_setcsr(_MM_MASK_MASK);
  job(state);
  std::fesetenv(&own);
  _mm_setcsr(own_modes);
#else
  std::fesetenv(FE_DFL_ENV);
  job(state);
  std::fesetenv(&own);
#endif
}

const char *hlslc_catch_fatal_error(HlslcJob job, void *state) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_fatal_error_handler(on_fatal_error);
    llvm::install_bad_alloc_error_handler(on_no_memory);
  });
  std::jmp_buf here;
  std::jmp_buf *const outer = way_out;
  if (setjmp(here)) {
    way_out = outer;
    return fatal_reason;
  }
#ifdef _WIN64
  // Otherwise Windows would run destructors on the way, over LLVM's broken state.
  reinterpret_cast<_JUMP_BUFFER *>(&here)->Frame = 0;
#endif
  way_out = &here;
  job(state);
  way_out = outer;
  return nullptr;
}
