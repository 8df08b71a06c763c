//! Reports the side effects of a request, such as network use.

use serde::Serialize;

/// What a request did besides reading local repositories. Running git itself does not count as executing a command.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Safety {
    pub model_called: bool,
    pub commands_executed: bool,
    pub network_used: bool,
    pub telemetry_sent: bool,
    pub hosted_service_used: bool,
}
