//! What the files of a build say about where a name leads.

use super::{check, check_imports};
