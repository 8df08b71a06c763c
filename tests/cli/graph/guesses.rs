//! What a call on a value of unknown type is taken for.

use super::check;
