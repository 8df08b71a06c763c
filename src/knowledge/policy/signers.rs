//! Parses an allowed signers file, as git and `ssh-keygen -Y verify` do, and checks keys against it.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use ssh_key::certificate::CertType;
use ssh_key::public::KeyData;
use ssh_key::{HashAlg, PublicKey};

use crate::git::matches_wildcards;
use crate::knowledge::format::NAMESPACE;
use crate::message::error::{Error, Result};
use crate::message::quote::shorten;

const MAX_QUOTED_BYTES: usize = 40;

pub struct Signers {
    path: String,
    lines: Vec<Line>,
}

/// The principals that a key may sign for.
#[derive(Clone)]
pub struct Signer {
    /// One list of patterns for each line that has the key.
    principals: Vec<String>,
}

struct Line {
    principals: String,
    key: KeyData,
    options: Options,
}

#[derive(Default)]
struct Options {
    is_authority: bool,
    namespaces: Option<String>,
    valid_after: Option<Timestamp>,
    valid_before: Option<Timestamp>,
}

/// The line that lets a key sign for `principal`.
pub fn line_for(principal: &str, key: &KeyData) -> Option<String> {
    Some(format!("{principal} {}", PublicKey::from(without_certificate(key).clone()).to_openssh().ok()?))
}

fn without_certificate(key: &KeyData) -> &KeyData {
    key.certificate().map_or(key, |certificate| certificate.public_key())
}

impl Signers {
    /// `ssh-keygen` skips a malformed line. Here it is an error, since rejections signed with that key would stop
    /// counting.
    pub fn parse(path: &str, text: &str) -> Result<Self> {
        let numbered = text.lines().map(str::trim).zip(1..);
        let lines =
            numbered.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')).map(|(line, number)| {
                Line::parse(line).map_err(|flaw| Error::failure(format!("{path}, line {number}: {flaw}")))
            });
        Ok(Self { path: path.to_owned(), lines: lines.collect::<Result<_>>()? })
    }

    /// Uses the time that the record states, as git does for a commit.
    pub fn find(&self, key: &KeyData, time: &str) -> Result<Signer, String> {
        let (mut principals, mut refusal) = (Vec::new(), None);
        for line in self.lines.iter().filter(|line| line.has(key)) {
            match line.principals_at(key, time) {
                Ok(found) => principals.push(found),
                Err(reason) => refusal = Some(reason),
            }
        }
        if !principals.is_empty() {
            return Ok(Signer { principals });
        }
        Err(format!(
            "its key {} {} {}",
            without_certificate(key).fingerprint(HashAlg::Sha256),
            refusal.unwrap_or_else(|| "is not in".to_owned()),
            self.path
        ))
    }
}

impl Signer {
    pub fn name(&self) -> String {
        self.principals.join(",")
    }

    /// Hosts ignore the letter case of names and mail addresses.
    pub fn is(&self, name: &str) -> bool {
        self.principals.iter().any(|list| is_listed(&name.to_lowercase(), &list.to_lowercase()))
    }
}

impl Line {
    fn parse(line: &str) -> Result<Self, String> {
        let fields = split_outside_quotes(line, char::is_whitespace);
        let key_at = |at: usize| PublicKey::from_openssh(&fields.get(at..at + 2)?.join(" ")).ok();
        let (key, options) = match (key_at(1), key_at(2)) {
            (Some(key), _) => (key, Options::default()),
            (_, Some(key)) => (key, Options::parse(fields[1])?),
            _ if key_at(0).is_some() => return Err("an email address must come before the key".to_owned()),
            _ => return Err("expected an email address, any options, and a complete public key".to_owned()),
        };
        Ok(Self { principals: fields[0].trim_matches('"').to_owned(), key: key.key_data().clone(), options })
    }

    fn has(&self, key: &KeyData) -> bool {
        match key.certificate().filter(|_| self.options.is_authority) {
            Some(certificate) => *certificate.signature_key() == self.key,
            None => !self.options.is_authority && *key == self.key,
        }
    }

    /// The error is a phrase that goes between the key and the path of the file.
    fn principals_at(&self, key: &KeyData, time: &str) -> Result<String, String> {
        let Options { namespaces, valid_after, valid_before, .. } = &self.options;
        if namespaces.as_ref().is_some_and(|list| !is_listed(NAMESPACE, list)) {
            return Err(format!("lacks the namespace {NAMESPACE} in"));
        }
        let time: Timestamp = time
            .parse()
            .map_err(|_| "signed a record without a valid time, so it cannot be checked against")?;
        if valid_after.is_some_and(|first| time < first) || valid_before.is_some_and(|last| time > last) {
            return Err(format!("was not valid at {time}, according to"));
        }
        let Some(certificate) = key.certificate() else { return Ok(self.principals.clone()) };
        let validity = certificate.valid_after()..certificate.valid_before();
        let is_valid = certificate.cert_type() == CertType::User
            && u64::try_from(time.as_second()).is_ok_and(|second| validity.contains(&second));
        // A certificate's principals are names, and must not come to be read as patterns.
        let is_allowed =
            |name: &&String| is_listed(name, &self.principals) && !name.contains(['*', '?', ',']);
        let names =
            Vec::from_iter(certificate.valid_principals().iter().filter(is_allowed).map(String::as_str));
        if !is_valid || names.is_empty() {
            return Err(format!("had no certificate that was valid at {time} for a name in"));
        }
        Ok(names.join(","))
    }
}

impl Options {
    fn parse(text: &str) -> Result<Self, String> {
        let mut options = Self::default();
        for option in split_outside_quotes(text, |character| character == ',') {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let quoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
            let quoted = || quoted.ok_or_else(|| format!("the value of `{name}` must be in double quotes"));
            let is_repeated = match name.to_ascii_lowercase().as_str() {
                "cert-authority" if value.is_empty() => std::mem::replace(&mut options.is_authority, true),
                "namespaces" => options.namespaces.replace(quoted()?.to_owned()).is_some(),
                "valid-after" => options.valid_after.replace(timestamp(quoted()?)?).is_some(),
                "valid-before" => options.valid_before.replace(timestamp(quoted()?)?).is_some(),
                _ => return Err(format!("`{}` is not a known option", shorten(name, MAX_QUOTED_BYTES))),
            };
            if is_repeated {
                return Err(format!("`{name}` is given twice"));
            }
        }
        if options.valid_after.zip(options.valid_before).is_some_and(|(first, last)| last <= first) {
            return Err("`valid-before` is not later than `valid-after`".to_owned());
        }
        Ok(options)
    }
}

/// OpenSSH reads a time without `Z` in the machine's time zone. Here it is UTC, so that all clones agree.
fn timestamp(text: &str) -> Result<Timestamp, String> {
    let digits = text.trim_end_matches(['Z', 'z']).trim_end_matches("UTC");
    let parsed = [8, 12, 14]
        .contains(&digits.len())
        .then(|| DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}")));
    parsed.and_then(|parsed| Offset::UTC.to_timestamp(parsed.ok()?).ok()).ok_or_else(|| {
        format!("`{}` is not a time of the form YYYYMMDD or YYYYMMDDHHMMSS", shorten(text, MAX_QUOTED_BYTES))
    })
}

/// Matches an OpenSSH pattern list: comma-separated, with `*`, `?`, and `!` to exclude a name.
fn is_listed(name: &str, list: &str) -> bool {
    let matches = |pattern: &str| matches_wildcards(pattern, name);
    let (excluded, included): (Vec<_>, Vec<_>) =
        list.split(',').partition(|pattern| pattern.starts_with('!'));
    included.into_iter().any(matches) && !excluded.into_iter().any(|pattern| matches(&pattern[1..]))
}

fn split_outside_quotes(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut is_quoted = false;
    let parts = text.split(|character| {
        is_quoted ^= character == '"';
        !is_quoted && is_separator(character)
    });
    parts.filter(|part| !part.is_empty()).collect()
}
