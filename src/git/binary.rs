//! The only place that starts the git binary, for the things that gix cannot do.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Instant;

use super::credentials::without_credentials;
use crate::message::error::{Error, Result};

pub const SERVICE_TOKEN_VARIABLE: &str = "CTX_SERVICE_TOKEN";

/// One run of git in a repository.
pub struct Call {
    command: Command,
    input: Vec<u8>,
    deadline: Option<Instant>,
}

/// What git printed on stdout if it succeeded, or else on stderr.
pub type Reply = std::result::Result<Vec<u8>, String>;

/// Whether git and SSH may ask for a password.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompts {
    OnTerminal,
    Never,
}

/// These tie git to the repository of a hook or an alias that started this process.
const REPOSITORY_VARIABLES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
];

/// No remote, helper or hook has a use for the token.
fn git() -> Command {
    let mut command = Command::new("git");
    command.env_remove(SERVICE_TOKEN_VARIABLE);
    command
}

impl Call {
    pub fn new(git_dir: &Path, work_dir: Option<&Path>, arguments: &[&str]) -> Self {
        let mut command = git();
        command.args(["--no-optional-locks", "--literal-pathspecs", "--git-dir"]).arg(git_dir);
        if let Some(work_dir) = work_dir {
            command.arg("--work-tree").arg(work_dir);
        }
        // In a partial clone git would otherwise go to the network for an object that it lacks.
        command.args(arguments).env("GIT_NO_LAZY_FETCH", "1");
        Self { command, input: Vec::new(), deadline: None }
    }

    /// For a call that needs no repository, and sees the one that git itself finds.
    pub fn without_repository(arguments: &[&str]) -> Self {
        let mut command = git();
        command.args(arguments);
        Self { command, input: Vec::new(), deadline: None }
    }

    pub fn within(mut self, directory: &Path) -> Self {
        self.command.current_dir(directory);
        self
    }

    pub fn without_env(mut self, name: &str) -> Self {
        self.command.env_remove(name);
        self
    }

    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    /// For a call in a repository that is not the user's.
    pub fn in_other_repository(mut self) -> Self {
        for name in REPOSITORY_VARIABLES {
            self.command.env_remove(name);
        }
        self
    }

    /// Settings for this call alone. They may contain secrets, which other users could see if they were passed as
    /// arguments.
    pub fn config(self, settings: &[(&str, &str)]) -> Self {
        let inherited =
            std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        let counted = self.env("GIT_CONFIG_COUNT", &(inherited + settings.len()).to_string());
        settings.iter().zip(inherited..).fold(counted, |call, ((key, value), number)| {
            call.env(&format!("GIT_CONFIG_KEY_{number}"), key)
                .env(&format!("GIT_CONFIG_VALUE_{number}"), value)
        })
    }

    /// For a call that goes to the network. Where nobody could answer, git and SSH fail instead of asking.
    pub fn prompts(mut self, prompts: Prompts) -> Self {
        if prompts == Prompts::Never || (!std::io::stderr().is_terminal() && !std::io::stdin().is_terminal())
        {
            self.command.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
            if std::env::var_os("SSH_ASKPASS").is_none() {
                self.command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
            }
        }
        self
    }

    /// Stops git at that time, with the helpers that it has started. They then have no terminal to prompt on.
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// The outer error means that git did not run at all.
    pub fn reply(self) -> Result<Reply> {
        let output = self.output()?;
        Ok(match output.status.success() {
            true => Ok(output.stdout),
            false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
        })
    }

    pub fn output(mut self) -> Result<Output> {
        let unstarted = |cause: std::io::Error| {
            Error::failure("cannot start git").cause(&cause).hint("install git and put it on PATH")
        };
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let arguments =
            self.command.get_args().map(|argument| without_credentials(&argument.to_string_lossy()));
        let _step =
            tracing::debug_span!("git", arguments = ?arguments.collect::<Vec<_>>().join(" ")).entered();
        #[cfg(unix)]
        if self.deadline.is_some() {
            std::os::unix::process::CommandExt::process_group(&mut self.command, 0);
        }
        let mut child = self.command.spawn().map_err(unstarted)?;
        let stdin = child.stdin.take().filter(|_| !self.input.is_empty());
        let output = std::thread::scope(|scope| {
            if let Some(mut stdin) = stdin {
                // If git stops reading, its exit status says why.
                scope.spawn(move || stdin.write_all(&self.input));
            }
            let (_running, ended) = mpsc::channel::<()>();
            if let Some(deadline) = self.deadline {
                let process = child.id();
                scope.spawn(move || {
                    let left = deadline.saturating_duration_since(Instant::now());
                    if ended.recv_timeout(left) == Err(mpsc::RecvTimeoutError::Timeout) {
                        stop_group(process);
                    }
                });
            }
            child.wait_with_output()
        });
        output.map_err(unstarted)
    }

    /// Git's output as trimmed text. If it fails, `failure` is the error's message.
    pub fn text(self, failure: &str) -> Result<String> {
        let output = self.reply()?.map_err(|said| refusal(failure, &said))?;
        Ok(String::from_utf8_lossy(&output).trim().to_owned())
    }
}

/// Git removes its locks on this signal.
#[cfg(unix)]
fn stop_group(leader: u32) {
    if let Some(group) = rustix::process::Pid::from_raw(leader.cast_signed()) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::TERM);
    }
}

#[cfg(not(unix))]
fn stop_group(leader: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}

/// An error whose causes are git's own messages.
pub fn refusal(message: &str, said: &str) -> Error {
    let mut lines = Vec::from_iter(said.lines().map(str::trim).filter(|line| !line.is_empty()));
    // Output that shows only one cause shows the first.
    lines.sort_by_key(|line| line.starts_with("warning:"));
    let causes = lines.iter().map(|line| format!("git: {}", line.trim_start_matches("git: ")));
    Error { causes: causes.collect(), ..Error::failure(message) }
}

/// For an error that a lock file causes.
pub fn left_lock(error: Error, lock: &Path) -> Error {
    error.hint(format!("if no other git is running, remove `{}`", lock.display()))
}

/// The keys and values that were given to `git -c`. Git passes them on in its own format, so git is asked to parse it.
pub fn command_line_settings() -> &'static [(String, String)] {
    static SETTINGS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        if std::env::var_os("GIT_CONFIG_PARAMETERS").is_none() {
            return Vec::new();
        }
        // gix reads the numbered variables itself.
        let list = Call::without_repository(&["config", "--list", "--null", "--show-scope"])
            .without_env("GIT_CONFIG_COUNT");
        let listed = list.reply().ok().and_then(Reply::ok).unwrap_or_default();
        let listed = String::from_utf8_lossy(&listed);
        let fields: Vec<&str> = listed.split_terminator('\0').collect();
        let given = fields.chunks_exact(2).filter(|pair| pair[0] == "command");
        let settings = given.map(|pair| pair[1].split_once('\n').unwrap_or((pair[1], "true")));
        settings.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
    });
    &SETTINGS
}

/// Such as `2.47.1.windows.1`.
pub fn version() -> Result<String> {
    let said = Call::without_repository(&["version"]).text("cannot get git's version")?;
    Ok(said.trim_start_matches("git version ").to_owned())
}

/// The shell that git runs an editor or a pager with. On Windows it comes with git, and need not be on `PATH`.
pub fn shell() -> Command {
    Command::new(gix::path::env::shell())
}
