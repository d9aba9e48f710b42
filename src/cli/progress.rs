//! A progress bar, on a terminal only, once the work has taken a second.

use crate::study::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Bar {
    bar: ProgressBar,
    /// The thread that reveals the bar, which ends when the sender is dropped.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Bar {
    pub(super) fn new(is_wanted: bool) -> Self {
        let bar = ProgressBar::hidden();
        let timer = (is_wanted && std::io::stderr().is_terminal()).then(|| {
            let ((sender, receiver), bar) = (channel(), bar.clone());
            let reveal = move || {
                if receiver.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    bar.set_style(
                        ProgressStyle::with_template("{spinner} {msg} {wide_bar} {pos}/{len}")
                            .unwrap_or_else(|_| ProgressStyle::default_bar()),
                    );
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.enable_steady_tick(Duration::from_millis(100));
                }
            };
            (sender, std::thread::spawn(reveal))
        });
        Self { bar, timer }
    }

    /// For a task that cannot be counted.
    pub(super) fn wait(&self, task: &str) {
        self.begin(task, 1);
    }
}

impl Progress for Bar {
    fn begin(&self, task: &str, units: usize) {
        self.bar.set_message(task.to_string());
        self.bar.set_length(units as u64);
        self.bar.set_position(0);
    }

    fn advance(&self) {
        self.bar.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.timer.take() {
            drop(sender);
            let _ = thread.join();
        }
        self.bar.finish_and_clear();
    }
}
