//! Signs with the user's SSH key, found and used as git does for a commit.

use std::fs;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Repository;
use crate::message::error::{Error, OrFail, Result};

/// One run of `ssh-keygen` signs at most this many texts, and asks for a passphrase once.
const BATCH_FILES: usize = 200;
const KEY_HINT: &str = "run `git config user.signingkey ~/.ssh/id_ed25519.pub` with your own key, or set ctx.signingKey if commits are signed with another";

enum Key {
    File(PathBuf),
    /// A public key, whose private half is in ssh-agent.
    Literal(String),
}

impl Repository {
    /// One armoured signature for each of `texts`.
    pub fn sign(&self, namespace: &str, texts: &[String]) -> Result<Vec<String>> {
        let unwritable = || "cannot write the temporary files for signing".to_owned();
        let folder = tempfile::tempdir().or_fail(unwritable)?;
        let write = |name: &str, text: &str| {
            let file = folder.path().join(name);
            fs::write(&file, text).or_fail(unwritable).map(|()| file)
        };
        let (key, agent_option) = match self.signing_key()? {
            Key::File(file) => (file, None),
            Key::Literal(text) => (write("key.pub", &text)?, Some("-U")),
        };
        let files = texts.iter().zip(0..).map(|(text, number)| write(&format!("record-{number}"), text));
        let files = files.collect::<Result<Vec<_>>>()?;
        // A replacement program, such as a password manager's, may accept only one file, since that is all git passes.
        let (program, batch) = match self.config("gpg.ssh.program") {
            Some(name) if name.starts_with('~') => {
                (self.config_path("gpg.ssh.program").unwrap_or_default(), 1)
            }
            Some(name) => (name.into(), 1),
            None => ("ssh-keygen".into(), BATCH_FILES),
        };
        for files in files.chunks(batch) {
            let mut command = Command::new(&program);
            command.args(["-Y", "sign", "-n", namespace, "-f"]).arg(&key).args(agent_option).args(files);
            run(&mut command, "cannot sign").map_err(|error| {
                error.or_hint(
                    "check that user.signingkey is a private key, or a public one that `ssh-add -L` lists",
                )
            })?;
        }
        let signature = |file: &PathBuf| {
            fs::read_to_string(file.with_extension("sig"))
                .or_fail(|| format!("{} wrote no signature", program.display()))
        };
        files.iter().map(signature).collect()
    }

    pub fn check_signing_key(&self) -> Result<()> {
        self.signing_key().map(drop)
    }

    fn signing_key(&self) -> Result<Key> {
        let literal = |text: &str| {
            let key = text.strip_prefix("key::").or(Some(text).filter(|text| text.starts_with("ssh-")));
            key.map(|key| Key::Literal(key.to_owned()))
        };
        let named = ["ctx.signingKey", "user.signingkey"]
            .into_iter()
            .find_map(|name| Some((name, self.config(name)?)));
        if let Some((name, value)) = named {
            let file = self.config_path(name).filter(|file| file.is_file()).map(Key::File);
            return literal(&value).or(file).ok_or_else(|| {
                Error::failure(format!(
                    "cannot sign: {name} is `{value}`, which is neither an SSH key nor a file"
                ))
                .hint(KEY_HINT)
            });
        }
        let no_key = || Error::failure("cannot sign: git has no SSH signing key").hint(KEY_HINT);
        let words =
            self.config("gpg.ssh.defaultKeyCommand").and_then(|line| shlex::split(&line)).unwrap_or_default();
        let (program, arguments) = words.split_first().ok_or_else(no_key)?;
        let listed =
            run(Command::new(program).args(arguments), "gpg.ssh.defaultKeyCommand returned no signing key")?;
        let first = listed.lines().next().filter(|line| !line.is_empty()).ok_or_else(no_key)?;
        Ok(literal(first).unwrap_or_else(|| Key::Literal(first.to_owned())))
    }
}

/// Returns the program's output. Without a terminal it gets no stdin, which may hold the answers to an interactive
/// review.
fn run(command: &mut Command, failure: &str) -> Result<String> {
    let name = Path::new(command.get_program()).display().to_string();
    let stdin = if std::io::stdin().is_terminal() { Stdio::inherit() } else { Stdio::null() };
    let output = command.stdin(stdin).output().map_err(|cause| {
        Error::failure(format!("{failure}: cannot start {name}"))
            .cause(&cause)
            .hint("install OpenSSH 8.2 or later, or correct git's gpg.ssh settings")
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
    Err(Error { causes: lines.map(|line| format!("{name}: {line}")).collect(), ..Error::failure(failure) })
}
