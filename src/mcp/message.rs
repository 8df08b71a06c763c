//! Enforces the size limits of one MCP message, on either transport.

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, RequestId};
use serde::Deserialize;
use serde_json::json;

use crate::codec::size_limits::ValueCounter;
use crate::message::quote;

/// Well above the longest task.
pub const MAX_MESSAGE_BYTES: usize = 8 << 20;

/// Each takes up to a kilobyte on its way to a tool.
const MAX_MESSAGE_VALUES: usize = 100_000;

/// For a message that cannot be passed on, the error is the response to send.
pub fn check(message: &[u8]) -> Result<(), String> {
    if message.len() > MAX_MESSAGE_BYTES {
        return Err(refusal(message, ErrorData::invalid_request(too_long(), None)));
    }
    let measured = serde_json::from_slice::<ValueCounter<MAX_MESSAGE_VALUES>>(message);
    measured.and_then(|_| serde_json::from_slice::<ClientJsonRpcMessage>(message)).map(drop).map_err(
        |cause| {
            let code = if cause.is_data() { ErrorCode::INVALID_REQUEST } else { ErrorCode::PARSE_ERROR };
            refusal(message, ErrorData::new(code, format!("the message cannot be read: {cause}"), None))
        },
    )
}

/// It has the message's id if that can be read, and else null.
fn refusal(message: &[u8], error: ErrorData) -> String {
    #[derive(Deserialize)]
    struct Head {
        id: RequestId,
    }
    let id = serde_json::from_slice(message).ok().map(|Head { id }| id);
    json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
}

pub fn too_long() -> String {
    format!("the message exceeds the limit of {}", quote::size(MAX_MESSAGE_BYTES))
}
