//! The calls of Windows that Rust's library lacks.

use std::arch::asm;
use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_ID_INFO, FILE_INFO_BY_HANDLE_CLASS, FileBasicInfo, FileIdInfo, GetFileInformationByHandleEx,
};
use windows_sys::Win32::System::Threading::{
    ConvertFiberToThread, ConvertThreadToFiber, CreateFiberEx, DeleteFiber, GetCurrentThreadStackLimits,
    IsThreadAFiber, SwitchToFiber,
};

/// Runs `job` with `needed` bytes of stack, on a new stack of `size` bytes if this one has less.
///
/// That memory is only reserved. The caller may be on a fiber of the host's.
pub fn with_stack<T>(needed: usize, size: usize, job: impl FnOnce() -> T) -> T {
    let mut lowest = 0;
    let mut highest = 0;
    unsafe { GetCurrentThreadStackLimits(&mut lowest, &mut highest) };
    let here = (&raw const lowest).addr();
    if (lowest..highest).contains(&here) && here - lowest >= needed {
        return job();
    }
    let mut job = Some(job);
    let mut outcome = None;
    on_new_fiber(size, &mut || outcome = job.take().map(|job| catch_unwind(AssertUnwindSafe(job))));
    outcome.expect("the fiber runs the job").unwrap_or_else(|panic| resume_unwind(panic))
}

/// `job` must not panic.
fn on_new_fiber(size: usize, job: &mut dyn FnMut()) {
    struct Task<'a> {
        job: &'a mut dyn FnMut(),
        caller: *mut c_void,
    }
    unsafe extern "system" fn enter(task: *mut c_void) {
        let task = unsafe { &mut *task.cast::<Task>() };
        (task.job)();
        unsafe { SwitchToFiber(task.caller) };
    }
    unsafe {
        let was_fiber = IsThreadAFiber() != 0;
        let caller = if was_fiber { current_fiber() } else { ConvertThreadToFiber(std::ptr::null()) };
        assert!(!caller.is_null(), "cannot leave this stack: {}", io::Error::last_os_error());
        let mut task = Task { job, caller };
        let fiber = CreateFiberEx(0, size, 0, Some(enter), (&raw mut task).cast());
        let error = io::Error::last_os_error();
        if !fiber.is_null() {
            SwitchToFiber(fiber);
            DeleteFiber(fiber);
        }
        if !was_fiber {
            ConvertFiberToThread();
        }
        assert!(!fiber.is_null(), "cannot make a stack: {error}");
    }
}

/// `GetCurrentFiber`, which is a macro that reads the thread's information block.
fn current_fiber() -> *mut c_void {
    let fiber;
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, gs:[0x20]", out(reg) fiber, options(nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("ldr {}, [x18, #0x20]", out(reg) fiber, options(nostack, preserves_flags));
    }
    fiber
}

/// The volume and number of a file, and the time of the last change to it or to its times.
///
/// A file system that keeps no such time gives none, or repeats that of the last write, which a program can set back.
pub fn identity_and_change_time(file: &File) -> Option<(u64, [u8; 16], i64)> {
    let id: FILE_ID_INFO = unsafe { information(file, FileIdInfo) }?;
    let basic: FILE_BASIC_INFO = unsafe { information(file, FileBasicInfo) }?;
    let is_kept = basic.ChangeTime != 0 && basic.ChangeTime != basic.LastWriteTime;
    is_kept.then_some((id.VolumeSerialNumber, id.FileId.Identifier, basic.ChangeTime))
}

/// `T` must be the struct that goes with `class`.
unsafe fn information<T: Default>(file: &File, class: FILE_INFO_BY_HANDLE_CLASS) -> Option<T> {
    let mut answer = T::default();
    let place = (&raw mut answer).cast();
    let has_answered =
        unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), class, place, size_of::<T>() as u32) };
    (has_answered != 0).then_some(answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: usize = 64 << 20;

    fn use_stack(bytes: usize) -> usize {
        let frame = std::hint::black_box([1u8; 1 << 16]);
        if bytes <= frame.len() { 0 } else { use_stack(bytes - frame.len()) + usize::from(frame[0]) }
    }

    #[test]
    fn a_fiber_can_start_another_and_a_panic_leaves_both() {
        let twice = |job: fn() -> usize| with_stack(SIZE, SIZE, || with_stack(SIZE, SIZE, job));
        assert_eq!(twice(|| use_stack(16 << 20)), 255);
        assert!(catch_unwind(|| twice(|| panic!("inside"))).is_err());
        assert_eq!(unsafe { IsThreadAFiber() }, 0);
    }
}
