//! Templates, with the code that renders them and the code that they use.

use super::check;
