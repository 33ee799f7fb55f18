// Keeps a compile and the process around it from harming each other.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*HlslcJob)(void *state);

// Runs a job in the default floating-point environment, and then puts the thread's own back.
void hlslc_with_default_floats(HlslcJob job, void *state);
// Runs a job, and gives null. If LLVM meets a fatal error, abandons the job and gives the reason, which stays until the
// thread's next such error.
const char *hlslc_catch_fatal_error(HlslcJob job, void *state);

#ifdef __cplusplus
}
#endif
