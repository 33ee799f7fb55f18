//! Spreads work over threads, as many as `-j` and the job server of make, Ninja or cargo allow.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{io, thread};

use jobserver::{Acquired, Client, HelperThread};

use super::Build;
use crate::driver::compile::STACK_SIZE;
use crate::ffi::Allocator;

static JOB_SERVER: OnceLock<Option<Client>> = OnceLock::new();

/// Must come before any file is opened, since the environment names the server by the numbers of open files.
pub(super) fn join_job_server() {
    JOB_SERVER.get_or_init(crate::ffi::job_server::inherited);
}

/// The tokens that the threads after the first wait for. The first runs on the token that started the process.
struct Tokens {
    count: usize,
    /// Asks the server. It is dropped before the channel, which then gives back the tokens that came too late.
    _asker: HelperThread,
    /// Each waiting thread gets one answer: a token, or `None` once there is no more work.
    sender: Sender<Option<Acquired>>,
    answers: Mutex<Receiver<Option<Acquired>>>,
}

impl Tokens {
    fn request(server: &Client, count: usize) -> io::Result<Self> {
        let (sender, answers) = mpsc::channel();
        let pass_on = sender.clone();
        let asker = server.clone().into_helper_thread(move |token| drop(pass_on.send(token.ok())))?;
        (0..count).for_each(|_| asker.request_token());
        Ok(Self { count, sender, answers: Mutex::new(answers), _asker: asker })
    }

    fn wait(&self) -> Option<Acquired> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner).recv().ok()?
    }

    fn stop_waiting(&self) {
        (0..self.count).for_each(|_| drop(self.sender.send(None)));
    }
}

impl Build {
    /// The results, in the order of the items.
    pub(super) fn in_parallel<T: Sync, R: Send>(
        &self,
        items: &[T],
        run: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>, String> {
        let threads = self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
        // Neighbours in a list are often twins, of which the second would only wait for the first. So consecutive turns
        // go to different stretches of the list.
        let stretch = items.len().div_ceil(threads);
        let mut order: Vec<usize> = (0..items.len()).collect();
        order.sort_by_key(|index| index % stretch);
        let next = AtomicUsize::new(0);
        let work = || -> Vec<(usize, R)> {
            let turns = std::iter::from_fn(|| order.get(next.fetch_add(1, Ordering::Relaxed)));
            turns.map(|&index| (index, run(&items[index]))).collect()
        };
        let mut results =
            on_threads(threads.min(items.len()), work).map_err(|error| format!("cannot start a thread: {error}"))?;
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// Runs `work` on one thread, and on each further one up to `count` that can be had before the first has finished.
fn on_threads<R: Send>(count: usize, work: impl Fn() -> Vec<R> + Sync) -> io::Result<Vec<R>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let server = JOB_SERVER.get().and_then(Option::as_ref).filter(|_| count > 1);
    let tokens = server.map(|server| Tokens::request(server, count - 1)).transpose()?;
    let work = || Allocator::recycling(&work);
    let work_with_token = || match &tokens {
        Some(tokens) => tokens.wait().map(|_token| work()).unwrap_or_default(),
        None => work(),
    };
    thread::scope(|scope| {
        let builder = || thread::Builder::new().stack_size(STACK_SIZE);
        let first = builder().spawn_scoped(scope, work)?;
        let others: Vec<_> = (1..count).map_while(|_| builder().spawn_scoped(scope, work_with_token).ok()).collect();
        let first = first.join();
        tokens.iter().for_each(Tokens::stop_waiting);
        let ended = std::iter::once(first).chain(others.into_iter().map(|other| other.join()));
        Ok(ended.flat_map(|results| results.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect())
    })
}
