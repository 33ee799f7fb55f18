//! Keeps a compile and the process around it from harming each other. That process may be a game or an editor.

use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::bindings::*;

/// Lets `shim` run `job`, and takes a panic around the C++ frames. The result is `None` if the job was abandoned.
fn through_shim<T>(job: impl FnOnce() -> T, shim: impl FnOnce(HlslcJob, *mut c_void)) -> Option<T> {
    unsafe extern "C" fn enter(state: *mut c_void) {
        // SAFETY: this is `run` below, which outlives the shim's call and is not used meanwhile.
        unsafe { (*state.cast::<&mut dyn FnMut()>())() }
    }
    let mut job = Some(job);
    let mut outcome = None;
    let mut run: &mut dyn FnMut() = &mut || outcome = job.take().map(|job| catch_unwind(AssertUnwindSafe(job)));
    shim(Some(enter), (&raw mut run).cast());
    outcome.map(|outcome| outcome.unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Runs `job` with rounding to nearest, with denormals and without traps. Engines often choose otherwise, which would
/// change the constants that are parsed and folded.
pub fn with_default_floats<T>(job: impl FnOnce() -> T) -> T {
    let result = through_shim(job, |job, state| unsafe { hlslc_with_default_floats(job, state) });
    result.expect("the shim runs the job")
}

/// Runs `job`, and turns a fatal error of LLVM's, which would end the process, into a panic.
///
/// The frames of `job` are then left without their destructors. So its memory leaks, and it must hold no lock or other
/// guard while it calls LLVM.
pub fn catch_fatal_error<T>(job: impl FnOnce() -> T) -> T {
    try_fatal_error(job).unwrap_or_else(|reason| panic!("LLVM failed: {reason}"))
}

/// The same, but gives LLVM's reason.
pub fn try_fatal_error<T>(job: impl FnOnce() -> T) -> Result<T, String> {
    let mut reason = std::ptr::null();
    // SAFETY: if the job was abandoned, the shim gives a text that lasts until this thread's next fatal error.
    through_shim(job, |job, state| reason = unsafe { hlslc_catch_fatal_error(job, state) })
        .ok_or_else(|| unsafe { CStr::from_ptr(reason) }.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ffi::OwnedModule;

    #[test]
    fn a_fatal_error_becomes_a_panic_and_llvm_works_on() {
        let fail = || unsafe { llvm_sys::core::LLVMSetDataLayout(OwnedModule::new("a").raw(), c"nonsense".as_ptr()) };
        for _ in 0..2 {
            let panic = catch_unwind(|| catch_fatal_error(fail)).unwrap_err();
            assert!(panic.downcast_ref::<String>().unwrap().starts_with("LLVM failed: "));
            assert!(catch_fatal_error(|| OwnedModule::new("b").to_string()).contains("target datalayout"));
        }
    }
}
