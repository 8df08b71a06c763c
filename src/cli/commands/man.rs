use std::fs;
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use crate::cli::{Cli, output};
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote;

/// Print the man page, or install the man pages so that `git ctx --help` works
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx man --install")]
pub struct Args {
    /// Install a man page for each command in share/man next to the program's bin directory, or else in
    /// ~/.local/share/man
    #[arg(long)]
    install: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if !args.install {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command())
            .render(&mut page)
            .or_fail(|| "cannot generate the man page".to_owned())?;
        return output::print(&String::from_utf8_lossy(&page));
    }
    let mut failure = Error::failure("found no writable directory for man pages");
    for folder in folders() {
        match fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder)) {
            Ok(()) => {
                return output::print(&format!(
                    "Installed the man pages in {}.\n",
                    quote::code(&folder.display().to_string())
                ));
            }
            Err(cause) => failure = failure.because(format!("{}: {cause}", folder.display())),
        }
    }
    Err(failure.hint("write `git ctx man` to git-ctx.1 in a man1 directory of your MANPATH"))
}

/// `man` searches next to each directory of `PATH`.
fn folders() -> impl Iterator<Item = PathBuf> {
    let program = std::env::current_exe().ok();
    let prefix = program
        .as_deref()
        .and_then(Path::parent)
        .filter(|folder| folder.ends_with("bin") && is_on_path(folder))
        .and_then(Path::parent);
    let prefixes = [prefix.map(Path::to_owned), dirs::home_dir().map(|home| home.join(".local"))];
    prefixes.into_iter().flatten().map(|prefix| prefix.join("share").join("man").join("man1"))
}

/// npm, pipx and uv keep the program in a `bin` directory of their own, and put only a link to it on `PATH`.
fn is_on_path(folder: &Path) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|entry| dunce::canonicalize(entry).is_ok_and(|entry| entry == folder))
}
