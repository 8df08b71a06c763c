//! Writes a review policy, and the user's line of the signers file, into the working tree.

use clap::Args;

use super::PinnedRepo;
use super::proposals::write_in_work_tree;
use crate::extract::config::{CONFIG_FILE, review_settings};
use crate::knowledge::format::{NAMESPACE, Signature};
use crate::knowledge::policy::line_for;
use crate::message::error::{Error, OrFail, Result};

const SIGNERS_FILE: &str = ".ctx/allowed_signers";

#[derive(Clone, Copy, Args)]
pub struct PolicyArgs {
    /// Add a review policy to .ctx.yaml, under which everything that an agent writes needs approval
    #[arg(long)]
    pub policy: bool,
    /// Like --policy, but also require signed decisions, and add your SSH signing key to the allowed signers
    #[arg(long)]
    pub signers: bool,
}

impl PolicyArgs {
    pub fn is_asked(self) -> bool {
        self.policy || self.signers
    }
}

/// Returns the files that it changed. It only ever adds lines.
pub(super) fn write(repo: &PinnedRepo<'_>, adopt: PolicyArgs) -> Result<Vec<String>> {
    if !adopt.is_asked() {
        return Ok(Vec::new());
    }
    let (mut config, mut changes) = (on_disk(repo, CONFIG_FILE)?, Vec::new());
    let before = config.clone();
    if review_settings(&config)?.is_none() {
        config = with_lines(config, ["review:", "  agent_claims: review"]);
    }
    if adopt.signers
        && review_settings(&config).is_ok_and(|settings| settings.is_some_and(|own| own.signers.is_none()))
    {
        config = with_signers(&config);
    }
    let settings =
        review_settings(&config).ok().flatten().filter(|own| !adopt.signers || own.signers.is_some());
    let settings = settings.ok_or_else(|| {
        Error::failure(format!(
            "the policy cannot be added to {CONFIG_FILE} automatically, and nothing was written"
        ))
        .hint(format!(
            "add the key `review`, and below it `agent_claims: review` or `signers: {SIGNERS_FILE}`"
        ))
    })?;
    changes.extend((config != before).then(|| (CONFIG_FILE.to_owned(), config)));
    if let Some(file) = settings.signers.filter(|_| adopt.signers) {
        let (allowed, line) = (on_disk(repo, &file)?, own_line(repo)?);
        if !allowed.lines().any(|known| known.starts_with(&line)) {
            changes.push((file, with_lines(allowed, [line.as_str()])));
        }
    }
    changes.iter().try_for_each(|(file, text)| write_in_work_tree(repo, file, text))?;
    Ok(changes.into_iter().map(|(file, _)| file).collect())
}

/// Empty if there is no such file.
fn on_disk(repo: &PinnedRepo<'_>, file: &str) -> Result<String> {
    match repo.repository.work_dir().map(|root| root.join(file)).filter(|full| full.exists()) {
        Some(full) => std::fs::read_to_string(full).or_fail(|| format!("cannot read {file}")),
        None => Ok(String::new()),
    }
}

fn with_lines<'l>(text: String, lines: impl IntoIterator<Item = &'l str>) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let text = if text.is_empty() || text.ends_with('\n') { text } else { text + ending };
    lines.into_iter().fold(text, |text, line| text + line + ending)
}

/// Adds the key `signers` after the first setting of the policy, indented as that is.
fn with_signers(config: &str) -> String {
    let lines = Vec::from_iter(config.split_inclusive('\n'));
    let is_setting =
        |line: &&str| line.starts_with([' ', '\t']) && line.trim_start().starts_with(char::is_alphabetic);
    let start =
        lines.iter().position(|line| line.to_lowercase().starts_with("review:")).unwrap_or(lines.len());
    let Some(first) = lines[start..].iter().position(is_setting).map(|at| start + at) else {
        return config.to_owned();
    };
    let indent = &lines[first][..lines[first].len() - lines[first].trim_start().len()];
    with_lines(lines[..=first].concat(), [format!("{indent}signers: {SIGNERS_FILE}").as_str()])
        + &lines[first + 1..].concat()
}

/// A signature contains the public key however the private key is stored, and shows that signing works.
fn own_line(repo: &PinnedRepo<'_>) -> Result<String> {
    let identity = repo.repository.identity()?.name;
    let address = identity.rsplit('<').next().unwrap_or_default().trim_end_matches('>');
    let signed = repo.repository.sign(NAMESPACE, &["git-ctx probe 1\n".to_owned()])?;
    let key = signed.first().and_then(|armored| Signature::new(armored).key());
    key.and_then(|key| line_for(address, &key))
        .ok_or_else(|| Error::failure("the signing program gave no SSH signature"))
}
