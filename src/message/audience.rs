//! Who reads a hint. The same step is a flag or a command on the command line, and an argument or a tool over MCP.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    CommandLine,
    /// A client of all the tools, or of the core ones.
    Tools,
    CoreTools,
}

impl Audience {
    /// Each is at the position of its own number.
    pub(super) const ALL: [Self; 3] = [Self::CommandLine, Self::Tools, Self::CoreTools];

    /// For text that suits both toolsets.
    pub fn pick<T>(self, on_command_line: T, for_tools: T) -> T {
        if self == Self::CommandLine { on_command_line } else { for_tools }
    }

    pub fn pick_each<T>(self, on_command_line: T, for_all_tools: T, for_core_tools: T) -> T {
        self.pick(on_command_line, if self == Self::Tools { for_all_tools } else { for_core_tools })
    }
}
