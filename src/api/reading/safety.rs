//! What a request did beside reading.

use serde::Serialize;

/// What a request did beside reading this machine's repositories. Git itself does not count as a command.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Safety {
    pub model_called: bool,
    pub commands_executed: bool,
    pub network_used: bool,
    pub telemetry_sent: bool,
    pub hosted_service_used: bool,
}
