//! Limits on a search for the routes and tests that reach a node.

pub struct SearchLimits {
    /// How many calls a test may be away from what it tests, and how many if hardly any is that near.
    pub depth: u32,
    pub farthest: u32,
    /// How many symbols of each level have their own callers looked up, and in how many files each.
    pub followed: usize,
    pub files: usize,
    /// With this many tests found, those further away add nothing.
    pub enough: usize,
}

impl SearchLimits {
    pub const THOROUGH: Self = Self { depth: 3, farthest: 8, followed: 40, files: usize::MAX, enough: 50 };
}
