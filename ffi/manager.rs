//! Runs passes: LLVM's, and ours, which the shim wraps and can register at its extension points.

use std::any::Any;
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Once;

use llvm_sys::prelude::*;

use super::bindings::*;
use super::{Analyses, Function, Module};

/// What a pass did, and so which analyses still hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Change {
    None,
    /// Blocks and the edges between them are as they were.
    Instructions,
    Flow,
}

impl Change {
    pub fn when(self, changed: bool) -> Self {
        if changed { self } else { Self::None }
    }
}

/// Where registered passes run.
#[derive(Clone, Copy)]
pub enum ExtensionPoint {
    /// After every InstCombine.
    Peephole,
    /// Directly before every scalarizer.
    PreScalarizer,
}

impl ExtensionPoint {
    fn raw(self) -> HlslcPoint {
        match self {
            Self::Peephole => HlslcPointPeephole,
            Self::PreScalarizer => HlslcPointPreScalarizer,
        }
    }
}

/// One of the passes of LLVM that are linked, with its switches.
#[derive(Clone, Copy)]
pub struct LlvmPass {
    number: u32,
    switches: u32,
}

fn static_text(text: *const c_char) -> Option<&'static str> {
    // SAFETY: the shim gives null or a string literal.
    if text.is_null() { None } else { unsafe { CStr::from_ptr(text) }.to_str().ok() }
}

impl LlvmPass {
    pub fn names() -> impl Iterator<Item = &'static str> {
        (0..).map_while(|number| static_text(unsafe { hlslc_llvm_pass_name(number) }))
    }

    pub fn find(name: &str) -> Option<Self> {
        let number = Self::names().position(|known| known == name)? as u32;
        Some(Self { number, switches: unsafe { hlslc_llvm_pass_defaults(number) } })
    }

    /// Turns a switch on, or off if `no-` precedes its name.
    pub fn with(self, switch: &str) -> Option<Self> {
        let name = switch.strip_prefix("no-").unwrap_or(switch);
        let mut names = (0..).map_while(|bit| static_text(unsafe { hlslc_llvm_pass_switch(self.number, bit) }));
        let bit = 1 << names.position(|known| known == name)?;
        Some(Self { switches: if name == switch { self.switches | bit } else { self.switches & !bit }, ..self })
    }
}

/// The owner of our passes, which it knows by number.
pub trait Host<'m> {
    fn run(&self, pass: u32, function: Function<'m>, analyses: Analyses<'_>) -> Change;
    fn after_llvm_pass(&self, name: &'static str, changed: bool, function: Function<'m>);
}

/// What the shim hands back to the callbacks. A panic must not unwind through C++, so it waits here.
struct State<'a, 'm> {
    host: &'a dyn Host<'m>,
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

impl<'m> State<'_, 'm> {
    fn guard<T>(&self, call: impl FnOnce(&dyn Host<'m>) -> T) -> Option<T> {
        let outcome = self.panic.take().map_or_else(|| catch_unwind(AssertUnwindSafe(|| call(self.host))), Err);
        outcome.map_err(|panic| self.panic.set(Some(panic))).ok()
    }
}

unsafe extern "C" fn callback(
    state: *mut c_void,
    pass: c_uint,
    manager: *mut HlslcManager,
    function: LLVMValueRef,
) -> HlslcChange {
    // SAFETY: this is the address of the state that the manager keeps alive, and it is only ever shared.
    match unsafe { &*state.cast::<State>() }
        .guard(|host| host.run(pass, Function::new(function), Analyses::new(manager)))
    {
        Some(Change::None) => HlslcChangeNone,
        Some(Change::Instructions) => HlslcChangeInstructions,
        Some(Change::Flow) | None => HlslcChangeFlow,
    }
}

unsafe extern "C" fn observer(state: *mut c_void, pass: c_uint, changed: bool, function: LLVMValueRef) {
    let name = static_text(unsafe { hlslc_llvm_pass_name(pass) }).unwrap_or_default();
    // SAFETY: as in `callback`.
    unsafe { &*state.cast::<State>() }.guard(|host| host.after_llvm_pass(name, changed, Function::new(function)));
}

/// Runs passes on the functions of one module. Each `run` says whether the function changed.
pub struct PassManager<'a, 'm> {
    raw: *mut HlslcManager,
    /// Shared with the shim, which keeps its address.
    state: std::rc::Rc<State<'a, 'm>>,
}

impl<'a, 'm> PassManager<'a, 'm> {
    /// `options` are LLVM's own, which hold for the whole process, so only the first manager's count.
    pub fn new(module: &'m Module, host: &'a dyn Host<'m>, options: &[&CStr]) -> Self {
        static CONFIGURED: Once = Once::new();
        CONFIGURED.call_once(|| {
            let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
            // SAFETY: `Once` keeps every other compile waiting while the global options are written.
            unsafe { hlslc_set_options(options.as_ptr(), options.len() as i32) }
        });
        let state = std::rc::Rc::new(State { host, panic: Cell::new(None) });
        let address = std::rc::Rc::as_ptr(&state).cast_mut().cast();
        Self { raw: unsafe { hlslc_manager_create(module.raw(), Some(callback), Some(observer), address) }, state }
    }

    pub fn register(&self, point: ExtensionPoint, pass: u32) {
        unsafe { hlslc_register_callback(self.raw, point.raw(), pass) }
    }

    pub fn run_point(&self, point: ExtensionPoint, function: Function<'m>) {
        unsafe { hlslc_run_point(self.raw, point.raw(), function.0) };
        self.unless_panicked(());
    }

    pub fn run_ours(&self, pass: u32, function: Function<'m>) -> bool {
        self.unless_panicked(unsafe { hlslc_run_callback(self.raw, pass, function.0) })
    }

    pub fn run_llvm(&self, pass: LlvmPass, function: Function<'m>) -> bool {
        self.unless_panicked(unsafe { hlslc_run_llvm_pass(self.raw, pass.number, pass.switches, function.0) })
    }

    pub fn forget_analyses(&self, function: Function<'m>) {
        unsafe { hlslc_forget_analyses(self.raw, function.0) }
    }

    fn unless_panicked<T>(&self, result: T) -> T {
        self.state.panic.take().map_or(result, |panic| resume_unwind(panic))
    }
}

impl Drop for PassManager<'_, '_> {
    fn drop(&mut self) {
        unsafe { hlslc_manager_dispose(self.raw) }
    }
}
