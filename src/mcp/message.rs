//! The limits of one message, on either transport.

use rmcp::ErrorData;
use rmcp::model::RequestId;
use serde::Deserialize;
use serde_json::json;

use crate::bulk::AtMost;
use crate::quote;

/// Well above the longest task.
pub const MAX_MESSAGE_BYTES: usize = 8 << 20;

/// Each takes up to a kilobyte on its way to a tool.
const MAX_MESSAGE_VALUES: usize = 100_000;

/// Says why a message cannot be handed to the protocol.
pub fn check(message: &[u8]) -> Result<(), String> {
    if message.len() > MAX_MESSAGE_BYTES {
        return Err(too_long());
    }
    let measured = serde_json::from_slice::<AtMost<MAX_MESSAGE_VALUES>>(message);
    measured.map(drop).map_err(|cause| format!("the message cannot be read: {cause}"))
}

/// The error that answers such a message, under its id if that can be read.
pub fn refusal(message: &[u8], why: &str) -> String {
    #[derive(Deserialize)]
    struct Head {
        id: RequestId,
    }
    let mut reply = json!({"jsonrpc": "2.0", "error": ErrorData::invalid_request(why.to_owned(), None)});
    if let Ok(Head { id }) = serde_json::from_slice(message) {
        reply["id"] = json!(id);
    }
    reply.to_string()
}

pub fn too_long() -> String {
    format!("the message is over {}, the limit", quote::size(MAX_MESSAGE_BYTES))
}
