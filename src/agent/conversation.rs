//! Stores the state of one agent conversation: the notices that hooks have sent, and the files that were edited. The
//! state is one small file in the git directory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::codec::hex;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
/// Limits the tracked edited files, since every hook reads them again. Older ones are read from `HEAD` instead.
const MAX_EDITED: usize = 200;

pub struct Conversation(File);

#[derive(Default, Serialize, Deserialize)]
pub struct ConversationState {
    /// Oldest first.
    pub edited: Vec<String>,
    /// For each agent, the digests of the notices that it has received.
    told: BTreeMap<String, BTreeSet<String>>,
    /// For each edited file, the digests of the alerts that its latest edit caused.
    alarms: BTreeMap<String, BTreeSet<String>>,
}

impl Conversation {
    /// A conversation without an id is not stored. Either way, this fails if `folder` cannot be written.
    pub fn open(folder: &Path, client: &str, id: Option<&str>) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let named = |id| {
            File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(folder.join(digest(&format!("{client} {id}"))))
        };
        id.map_or_else(|| tempfile::tempfile_in(folder), named).map(Self)
    }

    /// Locks the file during the update, since a client runs several hooks at once. A corrupt file is reset.
    pub fn update<T>(&mut self, change: impl FnOnce(&mut ConversationState) -> T) -> io::Result<T> {
        let file = &mut self.0;
        file.lock()?;
        file.rewind()?;
        let mut memory: ConversationState =
            serde_json::from_reader(io::BufReader::new(&*file)).unwrap_or_default();
        let outcome = change(&mut memory);
        file.set_len(0)?;
        file.rewind()?;
        io::Write::write_all(file, &serde_json::to_vec(&memory)?)?;
        file.unlock().map(|()| outcome)
    }
}

impl ConversationState {
    pub fn note_edits(&mut self, paths: &[String]) {
        self.edited.retain(|known| !paths.contains(known));
        self.edited.extend_from_slice(paths);
        self.edited.drain(..self.edited.len().saturating_sub(MAX_EDITED));
    }

    /// If the agent has not received the first of `keys`, records all of them and returns true.
    pub fn tell(&mut self, agent: &str, keys: &[String]) -> bool {
        let told = self.told.entry(agent.to_owned()).or_default();
        let is_news = keys.first().is_some_and(|first| !told.contains(&digest(first)));
        told.extend(keys.iter().filter(|_| is_news).map(|key| digest(key)));
        is_news
    }

    /// Forgets the alerts that an edit of these files has fixed, so that they are sent again if they come back.
    pub fn note_alarms<'k>(&mut self, paths: &[String], keys: impl Iterator<Item = &'k String>) {
        let raised = BTreeSet::from_iter(keys.map(|key| digest(key)));
        for path in paths {
            let ended = &self.alarms.insert(path.clone(), raised.clone()).unwrap_or_default() - &raised;
            self.told.values_mut().for_each(|told| told.retain(|key| !ended.contains(key)));
        }
    }

    pub fn forget(&mut self, agent: &str) {
        self.told.remove(agent);
    }
}

pub fn remove_old(folder: &Path) {
    let is_old = |entry: &fs::DirEntry| {
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|used| used.elapsed().ok());
        age.is_some_and(|age| age > KEPT_FOR)
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_old) {
        let _ = fs::remove_file(entry.path());
    }
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..12])
}
