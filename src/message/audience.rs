//! Who reads a hint. The same step is a flag or a command on the command line, and an argument or a tool over MCP.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    CommandLine,
    Tools,
}

impl Audience {
    pub fn pick<T>(self, on_command_line: T, for_tools: T) -> T {
        if self == Self::Tools { for_tools } else { on_command_line }
    }
}
