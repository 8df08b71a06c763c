//! Reads the acceptance criteria that come with a task.

use crate::codec::user_document::{Field, UnknownKeys, UserDocument, near_miss};
use crate::extract::text::{one_line, tidy};
use crate::message::error::Result;
use crate::message::quote;
use crate::message::warning::{Code, Warning};

/// Each criterion and each proof is ranked on its own.
const MAX_CRITERIA: usize = 200;
const MAX_PROOFS: usize = 20;
const MAX_TEXT_BYTES: usize = 4000;
const MAX_ID_BYTES: usize = 80;
const CRITERION_KEYS: [&str; 3] = ["id", "text", "requiredProof|requiredProofs"];

#[derive(Default)]
pub struct Requirements {
    pub criteria: Vec<Criterion>,
    /// About keys that look misspelled, or about there being no criteria.
    pub warning: Option<Warning>,
}

pub struct Criterion {
    pub id: String,
    pub text: String,
    pub required_proof: Vec<String>,
}

impl Requirements {
    /// Takes YAML or JSON. `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let form = UserDocument::parse(name, text)?;
        let (root, key) = (form.root(), "acceptanceCriteria");
        let list = match root.is_list() {
            true => root,
            false => match root.fields([key], UnknownKeys::Allowed)? {
                [Some(list)] => list,
                [None] if root.entries().is_empty() || root.has(key) => {
                    return Ok(Self::without_criteria(name));
                }
                [None] => root.needs(key, None)?,
            },
        };
        let items = list.items();
        if items.is_empty() {
            return Ok(Self::without_criteria(name));
        }
        if items.len() > MAX_CRITERIA {
            return Err(
                list.error(format!("it has {} criteria, but the limit is {MAX_CRITERIA}", items.len()))
            );
        }
        let mut criteria: Vec<Criterion> = Vec::new();
        for item in &items {
            let criterion = Criterion::read(item)?;
            if !criterion.id.is_empty() && criteria.iter().any(|known| known.id == criterion.id) {
                return Err(item.error(format!("the id `{}` is used twice", criterion.id)));
            }
            criteria.push(criterion);
        }
        for position in 0..criteria.len() {
            let mut ids = (position + 1..).map(|number| format!("AC-{number}"));
            if criteria[position].id.is_empty() {
                criteria[position].id =
                    ids.find(|id| criteria.iter().all(|known| known.id != *id)).unwrap_or_default();
            }
        }
        Ok(Self { criteria, warning: form.warning() })
    }

    /// A script that generates the file from a ticket leaves it empty if the ticket has no criteria.
    fn without_criteria(name: &str) -> Self {
        let warning = Code::NoCriteria
            .with_message(format!("{} has no criteria.", quote::code(name.trim_matches('`'))));
        Self { criteria: Vec::new(), warning: Some(warning) }
    }
}

impl Criterion {
    /// Its id is empty if it has none.
    fn read(item: &Field<'_>) -> Result<Self> {
        let has_keys = item.entries().iter().any(|(key, _)| near_miss(key, &CRITERION_KEYS).is_some());
        if !has_keys && item.entries().len() <= 1 {
            return Ok(Self {
                id: String::new(),
                text: sentence(item, MAX_TEXT_BYTES)?,
                required_proof: Vec::new(),
            });
        }
        let [id, text, proof] = item.fields(CRITERION_KEYS, UnknownKeys::Allowed)?;
        let proofs: Vec<Field<'_>> = proof.iter().flat_map(Field::items).collect();
        if proofs.len() > MAX_PROOFS {
            return Err(item.error(format!("a criterion may require at most {MAX_PROOFS} proofs")));
        }
        Ok(Self {
            id: id.map(|id| sentence(&id, MAX_ID_BYTES)).transpose()?.unwrap_or_default(),
            text: sentence(&item.needs("text", text)?, MAX_TEXT_BYTES)?,
            required_proof: proofs
                .iter()
                .map(|proof| sentence(proof, MAX_TEXT_BYTES))
                .collect::<Result<_>>()?,
        })
    }
}

/// To YAML, a sentence with a colon is a key and a value. Its author meant a sentence.
fn sentence(field: &Field<'_>, max_bytes: usize) -> Result<String> {
    let text = match &field.entries()[..] {
        [(start, rest)] => format!("{start}: {}", rest.text()?),
        _ => field.text()?,
    };
    if text.len() > max_bytes {
        return Err(field.error(format!("this text exceeds the limit of {max_bytes} bytes")));
    }
    Ok(one_line(&tidy(&text)))
}
