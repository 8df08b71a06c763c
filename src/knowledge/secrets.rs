//! Scans text for access tokens and private keys, to keep them out of the shared, permanent knowledge history.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::message::error::{Error, Result};

/// Each pattern has text that a match must contain, so most writes compile no pattern. Tokens are recognised by their
/// issuers' prefixes and never by looking random, since commit ids and hashes look random too.
static SECRETS: [(&str, &[&str], LazyLock<Regex>); 11] = {
    macro_rules! secrets {
        ($($name:literal $clues:tt $pattern:literal,)*) => {
            [$(($name, &$clues, LazyLock::new(|| Regex::new(concat!("(?-u)", $pattern)).expect("the pattern is valid")))),*]
        };
    }
    secrets! {
        "a private key" ["PRIVATE KEY"] r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----",
        "a GitHub token" ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"] r"\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})",
        "a GitLab token" ["glpat-", "glrt-", "gldt-"] r"\bgl(pat|rt|dt)-[\w-]{20,}",
        "an AWS access key" ["AKIA", "ASIA"] r"\bA[KS]IA[A-Z0-9]{16}\b",
        "a Slack token" ["xox", "hooks.slack.com"] r"\bxox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
        "a Stripe key" ["k_live_"] r"\b[sr]k_live_[A-Za-z0-9]{16,}",
        "a Google API key" ["AIza"] r"\bAIza[\w-]{35}",
        "an API key" ["sk-"] r"\bsk-((ant|proj|svcacct)-[\w-]{24,}|[A-Za-z0-9]{32,})",
        "a registry token" ["npm_", "pypi-", "hf_"] r"\b(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z0-9]{34})",
        "a signed web token" ["eyJ"] r"\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}",
        "a URL with a password" ["://"] r"://[\w.%-]+:[\w.%+=~!-]{12,}@",
    }
};

/// Whether a write looks for secrets.
#[derive(Clone, Copy)]
pub struct SecretScanner {
    pub allows_secrets: bool,
}

impl SecretScanner {
    /// `what` names the text. The error never repeats the secret.
    pub fn check(self, what: &str, text: &str) -> Result<()> {
        let suspects = SECRETS
            .iter()
            .filter(|(_, clues, _)| !self.allows_secrets && clues.iter().any(|clue| text.contains(clue)));
        let mut found =
            suspects.filter_map(|(name, _, pattern)| Some((name, pattern.find(text.as_bytes())?.start())));
        let Some((name, at)) = found.next() else { return Ok(()) };
        let line = text.as_bytes()[..at].iter().filter(|&&byte| byte == b'\n').count() + 1;
        Err(Error::failure(format!("{what} contains what looks like {name}, on line {line} of that text, and nothing was written"))
            .hint("knowledge is shared and keeps its history: remove the secret, or add --allow-secrets if it is not one"))
    }
}
