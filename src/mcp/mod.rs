//! The MCP front end: a read-only server over the operations of [`crate::api`], and the set-up of its clients.
//!
//! [`tools`] says what can be called, [`arguments`] checks a call, [`calls`] runs it, and [`reply`] and [`fit`] keep the
//! answer within its budget. Only [`handler`], [`stdio`] and [`http`] are async. [`client`] is the command line's way
//! to a service, and [`forwarded`] what the two say to each other.

mod arguments;
mod calls;
mod client;
mod fit;
mod forwarded;
mod handler;
pub mod http;
pub mod install;
mod message;
mod packet;
mod reply;
mod stdio;
mod tools;

pub use client::{Refusal, Service};
pub use forwarded::Request;
pub use handler::Server;
pub use stdio::serve;
