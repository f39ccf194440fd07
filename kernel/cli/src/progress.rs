//! Progress bars. They are drawn on standard error, only on a terminal, and vanish when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// `None` where the size is not known, as on standard input.
pub fn bytes(total: Option<u64>) -> ProgressBar {
    match total {
        Some(_) => bar(total, "{bar:40} {bytes} of {total_bytes}, {eta} left"),
        None => bar(total, "{spinner} {bytes}"),
    }
}

pub fn facts(doing: &'static str) -> impl Fn(i64, i64) + Sync {
    let bar = bar(None, "{msg} {bar:40} {human_pos} of {human_len} facts, {eta} left").with_message(doing);
    move |done, total| {
        bar.set_length(total.unsigned_abs());
        bar.set_position(done.unsigned_abs());
    }
}

fn bar(total: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style).with_finish(ProgressFinish::AndClear)
}
