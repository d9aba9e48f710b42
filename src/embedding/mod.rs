//! What the Python package needs beyond the library. It is no part of the library's promise.

mod declarations;
mod reading;
mod running;
mod showing;

pub use crate::cli::status_of;
pub use crate::study::interruptibly;
pub use declarations::declarations;
pub use reading::read;
pub use running::{Request, run, work_done};
pub use showing::{Figure, Numbers, figure_names, html, numbers, table_names, text};
