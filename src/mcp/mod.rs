//! The MCP front end: a read-only server over the operations of [`crate::api`].
//!
//! [`tools`] lists the tools, and [`schema`] derives each tool's arguments from its request. [`arguments`] validates a
//! call, [`calls`] runs it, and [`reply`] and [`truncate`] keep the response within its budget. [`project`] finds the
//! repository. Only that module, [`handler`], [`stdio`] and [`http`] are async.

mod arguments;
mod calls;
mod handler;
pub mod http;
mod message;
mod packet;
mod project;
mod reply;
mod schema;
mod stdio;
mod tools;
mod truncate;

pub use handler::Server;
pub use project::Project;
pub use stdio::serve;
pub use tools::Toolset;
