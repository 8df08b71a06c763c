//! Parses the key `review` of `.ctx.yaml`. Unlike elsewhere in that file, an unknown key is an error, since a typo
//! would leave the review gate open.

use crate::codec::user_document::{Field, UnknownKeys, folded, near_miss};
use crate::git::path;
use crate::message::error::Result;

const KEYS: [&str; 3] = ["agent_claims", "signers", "code_owners"];

#[derive(Clone, PartialEq, Eq)]
pub struct ReviewSettings {
    /// Whether what an agent writes waits for approval, whatever its tier.
    pub holds_agent_claims: bool,
    /// The path of the allowed-signers file.
    pub signers: Option<String>,
    pub code_owners: bool,
}

impl ReviewSettings {
    /// Whether the text of a file could be meant to have any. It need not parse.
    pub(super) fn may_be_in(text: &str) -> bool {
        let letters = folded(text);
        KEYS.iter().chain(&["review"]).any(|key| letters.contains(&folded(key)))
    }

    pub(super) fn read(root: &Field<'_>) -> Result<Option<Self>> {
        let mut policy = None;
        for (key, field) in root.entries() {
            if folded(&key) == "review" {
                policy = Some(field);
            } else if is_setting(&key) {
                return Err(field.error(format!("`{key}` must be indented below `review`")));
            } else if field.entries().iter().any(|(inner, _)| is_setting(inner)) {
                return Err(
                    field.error(format!("the review policy is below `{key}`, and must be below `review`"))
                );
            }
        }
        policy.filter(|policy| !policy.is_blank()).map(|policy| Self::of_policy(&policy)).transpose()
    }

    fn of_policy(policy: &Field<'_>) -> Result<Self> {
        for (key, field) in policy.entries() {
            if !is_setting(&key) {
                let meant = near_miss(&key, &KEYS).map_or(KEYS.join("`, `"), str::to_owned);
                return Err(field.error(format!("`review` has no key `{key}`; it takes `{meant}`")));
            }
            if field.is_blank() {
                return Err(field.error(format!("`{key}` has no value")));
            }
        }
        let [agent_claims, signers, code_owners] = policy.fields(KEYS, UnknownKeys::Allowed)?;
        Ok(Self {
            holds_agent_claims: choice(agent_claims, &["review"], &["serve"])?,
            signers: signers.as_ref().map(path_in_tree).transpose()?,
            code_owners: choice(code_owners, &["true", "yes", "on"], &["false", "no", "off"])?,
        })
    }
}

fn is_setting(key: &str) -> bool {
    KEYS.iter().any(|known| folded(known) == folded(key))
}

/// Off if it is left out.
fn choice(field: Option<Field<'_>>, on: &[&str], off: &[&str]) -> Result<bool> {
    let Some(field) = field else { return Ok(false) };
    match field.text()?.to_lowercase().as_str() {
        word if on.contains(&word) => Ok(true),
        word if off.contains(&word) => Ok(false),
        word => Err(field.error(format!("`{word}` is neither `{}` nor `{}`", on[0], off[0]))),
    }
}

fn path_in_tree(field: &Field<'_>) -> Result<String> {
    let written = field.text()?.replace('\\', "/");
    let plain =
        path::follow("", &written).filter(|plain| !plain.is_empty() && !written.starts_with(['/', '~']));
    plain.ok_or_else(|| field.error("`signers` must be the path of a file in this repository, from its root"))
}
