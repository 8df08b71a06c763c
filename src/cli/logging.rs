//! Sets up logging to stderr, for `-v` and `CTX_LOG`.

use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::Uptime;
use tracing_subscriber::prelude::*;

const VARIABLE: &str = "CTX_LOG";

/// `verbosity` counts the `-v` flags, which win over the variable.
pub fn start(verbosity: u8) {
    let own = |level: LevelFilter| Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let setting = std::env::var(VARIABLE).unwrap_or_default();
    let targets = match (verbosity, setting.trim()) {
        (0, "" | "0" | "false") => return,
        (0, "1" | "true") | (1, _) => own(Level::DEBUG.into()),
        (0, setting) => match (setting.parse().map(own), setting.parse()) {
            (Ok(targets), _) => targets,
            (_, Ok(targets)) if setting.contains('=') => targets,
            _ => {
                return eprintln!(
                    "git ctx: {VARIABLE} is ignored; set it to a level such as debug, or to TARGET=LEVEL"
                );
            }
        },
        _ => own(Level::TRACE.into()),
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_timer(Uptime::default())
        .with_span_events(FmtSpan::CLOSE);
    tracing_subscriber::registry().with(lines).with(targets).init();
}
