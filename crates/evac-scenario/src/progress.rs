//! Hearing how long work is getting on, and stopping it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::Error;

/// Work is counted in such parts, so that threads can add it up without a lock.
const PARTS: f64 = (1 << 20) as f64;

/// How far some work has got. Long calls report it to a closure, from any thread.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// In runs, cases or generations. A run counts by the share of its people who are out.
    pub done: f64,
    /// In the same unit, as far as it is known.
    pub total: u64,
}

/// What such a closure may return: nothing, or a [`ControlFlow`] whose `Break` cancels the work.
pub trait Proceed {
    /// Whether to go on.
    fn proceeds(self) -> bool;
}

impl Proceed for () {
    fn proceeds(self) -> bool {
        true
    }
}

impl Proceed for ControlFlow<()> {
    fn proceeds(self) -> bool {
        self.is_continue()
    }
}

/// Adds up the work of several threads for one closure.
pub struct Tracker<'a> {
    parts: AtomicU64,
    total: AtomicU64,
    is_cancelled: AtomicBool,
    report: Box<dyn Fn(Progress) -> bool + Sync + 'a>,
}

impl<'a> Tracker<'a> {
    /// With nothing done of `total`.
    pub fn new<P: Proceed>(total: u64, on_progress: impl Fn(Progress) -> P + Sync + 'a) -> Self {
        Self {
            parts: AtomicU64::new(0),
            total: AtomicU64::new(total),
            is_cancelled: AtomicBool::new(false),
            report: Box::new(move |progress| on_progress(progress).proceeds()),
        }
    }

    /// Reports so much more as done, which may be 0. Fails once the closure has cancelled.
    pub fn advance(&self, amount: f64) -> Result<(), Error> {
        let more = (amount * PARTS).round() as u64;
        let done = (self.parts.fetch_add(more, Relaxed) + more) as f64 / PARTS;
        let total = self.total.load(Relaxed).max(done.round() as u64);
        if self.is_cancelled() || !(self.report)(Progress { done, total }) {
            self.is_cancelled.store(true, Relaxed);
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Whether the closure has cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
