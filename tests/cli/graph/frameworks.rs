//! What frameworks wire together without a plain call.

use super::check;
