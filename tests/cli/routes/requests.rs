//! HTTP calls, and the handlers that they reach.

use crate::graph::check_uses;
